"""Child processes for a test to starve, race or kill."""

import multiprocessing
import sys
from contextlib import contextmanager

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits on a process")

# Forking from a server that has imported RefDesk saves each child most of a second.
_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT = multiprocessing.get_context("forkserver" if _CAN_FORK else "spawn")
if _CAN_FORK:
    _CONTEXT.set_forkserver_preload(["refdesk.cli.play", "refdesk.cli.roster", "pytest"])


@contextmanager
def child(work, *arguments):
    """Runs `work(pipe, *arguments)`, and gives the pipe's other end. Leaving kills it outright."""
    ours, theirs = _CONTEXT.Pipe()
    process = _CONTEXT.Process(target=work, args=(theirs, *arguments))
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.kill()
        process.join()


def last_words(pipe):
    """Whatever a child that has ended had sent, and was not yet heard."""
    try:
        while True:
            yield pipe.recv()
    except (EOFError, ConnectionError):
        return
