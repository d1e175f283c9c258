"""The two themes. The plots' colours, `display.PALETTE`, stand out on both."""

from textual.theme import Theme

DARK = Theme(
    name="evolab-dark",
    dark=True,
    primary="#56b4e9",
    secondary="#3fbf9a",
    accent="#e6a23c",
    foreground="#dde3ea",
    background="#11161c",
    surface="#19212a",
    panel="#26313d",
    success="#3fbf9a",
    warning="#e6a23c",
    error="#f0785a",
    variables={"border-blurred": "#3a4858", "text-muted": "#93a1b0"},
)

LIGHT = Theme(
    name="evolab-light",
    dark=False,
    primary="#0067a3",
    secondary="#007a5a",
    accent="#a85d00",
    foreground="#1d2630",
    background="#fbfaf7",
    surface="#f0eee8",
    panel="#dfdfd9",
    success="#007a5a",
    warning="#a85d00",
    error="#b93a12",
    variables={"border-blurred": "#b4b9bd", "text-muted": "#59636e"},
)
