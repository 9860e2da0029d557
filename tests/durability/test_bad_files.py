"""A folder or a file that won't do gets a clear message, and nothing is harmed."""

import sqlite3
from contextlib import closing

import pytest

from durability import chores
from durability.children import child, on_linux
from durability.hazards import work_without_privileges
from playing import CASES


@on_linux
@pytest.mark.parametrize("protected", ["folder", "file"])
def test_a_read_only_league_is_said_to_be_so(protected, path, original):
    (path.parent if protected == "folder" else path).chmod(0o555)
    with child(work_without_privileges, chores.entries, path) as pipe:
        done, message = pipe.recv()
    assert done == 0
    assert f"{path} can't be used: the file or its folder is read-only" in message
    assert path.read_bytes() == original.read_bytes()


@on_linux
def test_a_league_is_not_made_in_a_read_only_folder(path):
    path.unlink()
    path.parent.chmod(0o555)
    with child(work_without_privileges, chores.entries, path) as pipe:
        _, message = pipe.recv()
    assert "its folder can't be opened for writing" in message
    assert list(path.parent.iterdir()) == []


def cut_to(size):
    return lambda path: path.write_bytes(path.read_bytes()[:size])


def altered(pragma):
    def alter(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute(f"PRAGMA {pragma}")

    return alter


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        pytest.param(cut_to(40), "is not a RefDesk league", id="cut in its header"),
        pytest.param(cut_to(100), "the file is damaged", id="cut after its header"),
        pytest.param(cut_to(30_000), "the file is damaged", id="cut in the middle"),
        pytest.param(cut_to(-4096), "the file is damaged", id="a page short"),
        pytest.param(lambda path: path.write_text("Dear Dov"), "is not a RefDesk", id="a letter"),
        pytest.param(altered("application_id = 7"), "is not a RefDesk", id="another program's"),
        pytest.param(altered("user_version = 99"), "Update RefDesk", id="from a newer version"),
    ],
)
def test_a_file_that_cant_be_read_is_named_and_left_as_it_is(spoil, message, path, cli):
    spoil(path)
    before = path.read_bytes()
    status, _, complaint = cli("play", CASES / "power-level-duel.yaml", "--league", path)
    assert status == 2
    assert str(path) in complaint and message in complaint
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: before}
