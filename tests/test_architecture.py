"""What import-linter's contracts in pyproject.toml do not see."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_way_of_others():
    """Unlike the contracts, this follows imports through a package's `__init__` too."""
    graph = grimp.build_graph("simstats", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "simstats.cli.app" in imports["simstats.cli"]  # made inside a function
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the modules
