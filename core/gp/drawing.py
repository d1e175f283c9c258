"""A tree for people to read: as a drawing, and as a formula."""

from evolab.core.gp.tree import Tree, fold, is_number

_SUM, _PRODUCT, _ATOM = range(3)  # how tightly a formula holds together


def draw_tree(tree: Tree) -> str:
    """A node a line. A function of leaves alone shares its line with them."""

    def lines(token: str, *children: tuple[list[str], bool]) -> tuple[list[str], bool]:
        if all(leaf for _, leaf in children):
            return [" ".join((token, *(child[0] for child, _ in children)))], not children
        drawn = [token]
        for place, (child, _) in enumerate(children, 1):
            branch, trunk = ("└ ", "  ") if place == len(children) else ("├ ", "│ ")
            drawn += [branch + child[0], *(trunk + line for line in child[1:])]
        return drawn, False

    return "\n".join(fold(tree, lines)[0])


def formula(tree: Tree) -> str:
    """The tree in ordinary notation, in which `x / 0` is still 1."""
    return fold(tree, _infix)[0]


def _infix(token: str, *arguments: tuple[str, int]) -> tuple[str, int]:
    def within(argument: tuple[str, int], binding: int) -> str:
        text, own = argument
        return text if own >= binding else f"({text})"

    if not arguments and is_number(token):
        # Folded constants end in rounding noise, as in 1.2079360000000001.
        return f"{float(token):.15g}", _PRODUCT if token.startswith("-") else _ATOM
    if not arguments:
        return token, _ATOM
    a, b = arguments[:2]
    match token:
        case "+" if b[0].startswith("-"):
            return f"{a[0]} - {b[0][1:]}", _SUM
        case "+":
            return f"{a[0]} + {b[0]}", _SUM
        case "-" if b[0].startswith("-") and b[1] > _SUM:
            return f"{a[0]} + {b[0][1:]}", _SUM
        case "-":
            return f"{a[0]} - {within(b, _PRODUCT)}", _SUM
        case "*":
            # `a * (b / 0)` is not `a * b / 0` when `x / 0` is 1.
            plain = not b[0].startswith("-") and " / " not in b[0]
            return f"{within(a, _PRODUCT)} * {within(b, _PRODUCT if plain else _ATOM)}", _PRODUCT
        case "/":
            return f"{within(a, _ATOM)} / {within(b, _ATOM)}", _PRODUCT
        case "if":
            return f"({b[0]} if {a[0]} > 0 else {arguments[2][0]})", _ATOM
    return f"{token}({a[0]}, {b[0]})", _ATOM
