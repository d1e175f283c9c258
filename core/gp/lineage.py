"""How a tree came to be."""

from msgspec import Struct, field


class Lineage(Struct, frozen=True):
    """Nodes are counted from 0, in the order that they are written."""

    generation: int
    operators: list[str]
    parents: list[str] = field(default_factory=list)  # dad, then mum if she had a part
