"""Every path and line of a patch that Git wrote is read back as it was."""

import pytest

from flyorch.journal.diffs import files_in, with_moves
from flyorch.server.result_patches import MOST_ROWS, rows_of
from flyorch.tasks.files import File
from flyorch.tasks.git import make_patch


def patch_of(old, new):
    return make_patch(
        {path: old.get(path) for path in old | new}, {path: new.get(path) for path in old | new}
    )


@pytest.mark.parametrize(
    "path", ["a b/c b/d.py", "mön.py", 'say "hi".txt', "tab\there", "back\\slash", "new\nline"]
)
def test_any_path_is_read(path):
    (file,) = files_in(patch_of({}, {path: File(b"one\n")}))
    assert (file.path, file.kind, file.count("+"), file.remark) == (path, "added", 1, "")


def test_lines_that_look_like_a_patch_stay_lines():
    old, new = b"keep\n-- a/x\n", b"keep\n++ b/y\n@@ -7 +7 @@\ndiff --git a/z b/z\rdiff --git a/z b/z"
    (file,) = files_in(patch_of({"f": File(old)}, {"f": File(new)}))
    assert [row[1:] for row in file.rows[1:-1]] == [(1, 1), (2, None), (None, 2), (None, 3), (None, 4)]
    assert (file.kind, file.count("+"), file.count("-")) == ("changed", 3, 1)


def test_what_no_line_shows_is_said():
    old = {"gone": File(b"x\n"), "run": File(b"x\n")}
    new = {"run": File(b"x\n", "executable"), "link": File(b"/etc", "link"), "logo": File(b"\0\1")}
    assert {file.path: (file.kind, file.remark) for file in files_in(patch_of(old, new))} == {
        "gone": ("deleted", ""),
        "link": ("added", "It is now a symbolic link."),
        "logo": ("added", "It is binary, so no lines are shown."),
        "run": ("changed", "It is now an executable file."),
    }


def test_a_reader_sees_hidden_characters_and_changed_line_ends():
    old = {"mixed": File(b"a\nb\n"), "windows": File(b"a\r\n")}
    new = {"mixed": File("a\r\nb\u202e\n".encode()), "windows": File(b"b\r\n")}
    mixed, windows = ([row.text for row in rows[1:]] for rows in rows_of(patch_of(old, new)).files)
    assert (mixed, windows) == (["-a", "-b", "+a<U+000D>", "+b<U+202E>"], ["-a", "+b"])


def test_bytes_that_are_not_utf_8_can_be_told_apart():
    (rows,) = rows_of(patch_of({"f": File(b"caf\xe9\n")}, {"f": File(b"caf\xe8\n")})).files
    assert [row.text for row in rows[1:]] == [r"-caf\xe9", r"+caf\xe8"]


def test_a_moved_file_shows_only_its_edits():
    long = b"".join(b"line %d\n" % number for number in range(1, 100))
    old = {"a": File(long), "same": File(b"x\n"), "end": File(b"y\nz\n"), "link": File(b"LICENSE\n")}
    new = {"b": File(long.replace(b"line 50", b"evil")), "copy": File(b"x\n"), "twin": File(b"x\n")}
    new |= {"ends": File(b"y\nz"), "link": File(b"/etc", "link")}
    files = with_moves(patch_of(old, new))
    assert [(file.path, file.kind, file.count("+"), file.count("-"), file.remark) for file in files] == [
        ("b", "moved", 1, 1, "It was a."),
        ("copy", "moved", 0, 0, "It was same, with the same lines."),
        ("ends", "moved", 1, 1, "It was end."),
        ("link", "deleted", 0, 1, ""),
        ("link", "added", 1, 0, "It is now a symbolic link."),
        ("twin", "added", 1, 0, ""),
    ]
    assert ("+evil", None, 50) in files[0].rows


def test_a_huge_file_does_not_crowd_out_the_others():
    files = {"a.lock": File(b"x\n" * MOST_ROWS), "fix.py": File(b"fixed\n")}
    assert [len(rows) for rows in rows_of(patch_of({}, files)).files] == [0, 2]
