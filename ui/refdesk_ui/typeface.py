"""The window's typeface, FiraGO, which the PDFs use too."""

from collections.abc import Callable
from functools import cache


@cache
def faces() -> tuple[bytes, ...]:
    """Regular and bold. Unpacking them is slow, and needs neither Qt nor the interpreter's lock."""
    from pymupdf_fonts import fontbuffers

    unpackers: list[Callable[[], bytes]] = [fontbuffers["figo"], fontbuffers["figbo"]]
    return tuple(unpack() for unpack in unpackers)
