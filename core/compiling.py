"""Whether Numba is at work. Apart from `jit`, so that a display can ask without loading NumPy."""

under_way: list[object] = []  # `jit` keeps it


def is_compiling() -> bool:
    return bool(under_way)
