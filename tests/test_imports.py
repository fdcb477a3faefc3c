"""import-linter holds the layers. It sees packages as wholes, so circles of modules are looked for here."""

import graphlib

import grimp
import pytest


def circle_in(package):
    """An import counts wherever it stands: in a function, or under TYPE_CHECKING."""
    graph = grimp.build_graph(package, cache_dir=None)
    importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
    try:
        graphlib.TopologicalSorter(importers).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


@pytest.mark.parametrize("package", ["flyorch", "flyneural", "flyrig"])
def test_no_modules_import_each_other_in_a_circle(package):
    circle = circle_in(package)
    assert not circle, " imports ".join(circle)


def test_a_circle_is_found_however_its_imports_are_hidden(tmp_path, monkeypatch):
    (package := tmp_path / "circular").mkdir()
    (package / "__init__.py").touch()
    (package / "first.py").write_text("def later():\n    from circular import second\n")
    (package / "second.py").write_text("if TYPE_CHECKING:\n    from circular.first import later\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert set(circle_in("circular")) == {"circular.first", "circular.second"}
