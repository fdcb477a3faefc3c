"""Private files, which are salted, and which the runs of a group share through a pool."""

from flyorch.journal.store import PRIVATE, Store


def test_only_a_pool_gives_equal_private_files_one_name(tmp_path):
    first, second, alone = (Store(tmp_path / name) for name in ("first", "second", "alone"))
    first.pool = second.pool = tmp_path
    name = first.put_private("output", b"the same")
    assert second.put_private("output", iter([b"the ", b"same"])) == name
    assert first.put_private("output", b"the same") == name
    assert (first.root / name).samefile(second.root / name) and second.read(name) == b"the same"
    assert list((second.root / PRIVATE).iterdir()) == [second.root / name]
    assert (
        len({name, alone.put_private("output", b"the same"), alone.put_private("output", b"the same")}) == 3
    )
