"""The Textual app."""

import os

# Textual reads it on import. At its usual 60, a key that follows a plot's frame waits 17 ms.
os.environ.setdefault("TEXTUAL_FPS", "240")
