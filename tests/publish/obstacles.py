"""Real obstacles to writing in a folder. Each lasts for one `with` block, and stops root too."""

import ctypes
from contextlib import contextmanager

import pytest

_CAPABILITIES_V3 = 0x20080522
_EFFECTIVE = (0, 3)
"""Which of the kernel's six words hold the capabilities in force."""
_ROOM = 1000


@contextmanager
def full_disk(_folder):
    """The system lets no file grow past a size, so a write fails part of the way through."""
    import resource

    usual, ceiling = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (_ROOM, ceiling))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (usual, ceiling))


def read_only(folder):
    return _with_mode(folder, 0o555)


def forbidden(folder):
    return _with_mode(folder, 0o000)


@contextmanager
def _with_mode(folder, mode):
    """Root ignores permissions only by its capabilities, so this thread sets them aside."""
    system = ctypes.CDLL(None)
    header = (ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0)
    usual = (ctypes.c_uint32 * 6)()
    assert system.capget(header, usual) == 0
    lowered = type(usual)(*(0 if place in _EFFECTIVE else word for place, word in enumerate(usual)))
    assert system.capset(header, lowered) == 0
    folder.chmod(mode)
    try:
        yield
    finally:
        folder.chmod(0o755)
        assert system.capset(header, usual) == 0


each_obstacle = pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        (full_disk, "File too large"),
        (read_only, "Permission denied"),
        (forbidden, "Permission denied"),
    ],
)
