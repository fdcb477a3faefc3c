"""What a call changed is found and put back, on real files."""

import os
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flyorch.errors import FlyorchError
from flyorch.server import copies as copying
from flyorch.server.copies import Copies, decode_changes, encode_changes, list_within_limits
from flyorch.server.undo import describe_changes, undo
from flyorch.tasks.files import File, clear_way, write_file


def contents(root):
    def one(path):
        mode = path.lstat().st_mode
        return mode, path.readlink() if path.is_symlink() else stat.S_ISREG(mode) and path.read_bytes()

    paths = (Path(top, name) for top, folders, files in os.walk(root) for name in folders + files)
    return {path: one(path) for path in paths}


class Shop:
    def __init__(self, folder):
        self.root = folder / "shop"
        self.root.mkdir()
        self.copies = Copies(self.root, folder / "copies")

    def do(self, script):
        subprocess.run(["sh", "-ec", script], cwd=self.root, check=True)

    def call(self, act):
        self.copies.take("a-send", list_within_limits(self.root))
        act() if callable(act) else self.do(act)
        return decode_changes(encode_changes(self.copies.keep_changes()[0]))


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


PATHS = st.lists(st.sampled_from(["a", "b", "\udcff\n"]), min_size=1, max_size=3).map("/".join)
FILES = [None, "folder", File(b"1"), File(b"2"), File(b"1", "executable"), File(b"../a/", "link")]
EDITS = st.lists(st.tuples(PATHS, st.sampled_from(FILES)), max_size=6)


def make(root, edits):
    for path, file in edits:
        if file == "folder":
            clear_way(root, path)
            (root / path).mkdir(0o750)
        else:
            write_file(root, path, file)


@settings(deadline=None, derandomize=True)
@given(EDITS, EDITS, EDITS)
def test_any_two_calls_are_undone_exactly(start, first, second):
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder))
        make(shop.root, start)
        calls = [(contents(shop.root), shop.call(lambda: make(shop.root, one))) for one in (first, second)]  # noqa: B023
        for before, changes in reversed(calls):
            assert undo(shop.copies, changes, spares_changed=False) == 0
            assert contents(shop.root) == before


@settings(deadline=None, derandomize=True)
@given(EDITS, EDITS, PATHS, st.booleans())
def test_no_undo_loses_a_file_that_the_user_has_written_since(start, edits, path, spares_changed):
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder))
        make(shop.root, start)
        changes = shop.call(lambda: make(shop.root, edits))
        write_file(shop.root, path, File(b"mine"))
        before = contents(shop.root)
        try:
            undo(shop.copies, changes, spares_changed)
        except FlyorchError:
            assert not spares_changed and contents(shop.root) == before
        assert (shop.root / path).read_bytes() == b"mine"


def test_changes_are_listed_with_their_kind_and_a_private_file_stays_private(shop):
    shop.do("mkdir .git old; echo 1 | tee kept touched edited old/gone; chmod 600 edited")
    changes = shop.call("touch touched .git/index; rm -r old edited; echo 2 >edited; mkdir empty")
    assert [(one.path, one.kind) for one in describe_changes(changes)] == [
        ("edited", "changed"),
        ("empty/", "added"),
        ("old/gone", "deleted"),
    ]
    undo(shop.copies, changes, spares_changed=False)
    assert (shop.root / "edited").stat().st_mode & 0o777 == 0o600


def test_nothing_is_put_back_through_a_link_that_has_taken_a_folders_place(shop, tmp_path):
    shop.do("mkdir src ../elsewhere; echo 1 >src/a")
    changes = shop.call("rm src/a")
    shop.do("rmdir src; ln -s ../elsewhere src")
    with pytest.raises(FlyorchError, match=r"changed since: src\."):
        undo(shop.copies, changes, spares_changed=False)
    assert undo(shop.copies, changes, spares_changed=True) == 1
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_read_only_folders_are_put_back_and_stay_read_only(shop):
    shop.do("mkdir kept; echo 1 >kept/a; chmod 555 kept")
    before = contents(shop.root)
    changes = shop.call("chmod u+w kept; mv kept/a kept/b; mkdir -p made/in; chmod -R a-w kept made")
    undo(shop.copies, changes, spares_changed=False)
    assert contents(shop.root) == before


def test_a_damaged_copy_undoes_nothing(shop):
    shop.do("echo 1 >a")
    changes = shop.call("echo 2 >a; echo 3 >b")
    next(shop.copies.replaced.iterdir()).write_text("")
    before = contents(shop.root)
    with pytest.raises(FlyorchError, match="copy of a is missing or damaged"):
        undo(shop.copies, changes, spares_changed=False)
    assert contents(shop.root) == before


def test_an_unchanged_file_is_copied_once_and_an_outdated_copy_goes(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "COARSEST_CLOCK_SECONDS", -1)
    shop.do("echo 1 >kept; echo 2 >mine")
    shop.call("true")
    first = {path.stat().st_ino: path.read_text() for path in (tmp_path / "copies/latest").iterdir()}
    shop.do("echo 33 >mine")
    assert shop.call("true") == {}
    second = {path.stat().st_ino: path.read_text() for path in (tmp_path / "copies/latest").iterdir()}
    assert sorted(second.values()) == ["1\n", "33\n"]
    assert [text for _, text in first.items() & second.items()] == ["1\n"]
