import os

import pytest

import support

# Workers take files in this order, and then the others, so that none ends on a long one alone.
LONGEST_FIRST = ["lint", "vm", "matrix", "bisect", "causes", "install", "twins", "abi", "ssh",
                 "codegen", "evidence", "stand_in", "runtimes", "debug"]

# A NetBSD guest in the cache would otherwise change that target's route under the tests.
os.environ["BRINGUP_KEEP_ROUTES"] = "1"


@pytest.fixture(scope="session")
def bringup():
    return support.bringup


@pytest.fixture(scope="session")
def run_cells(tmp_path_factory):
    """`bringup run ARGUMENTS` into a folder of its own."""
    def run(*arguments, **options):
        folder = tmp_path_factory.mktemp("run")
        return support.Run(support.bringup("run", "-o", folder, *arguments, **options), folder)
    return run


@pytest.fixture
def run_tree(tmp_path, run_cells):
    """Writes {name: text} as the user's own cases/, and runs just those."""
    def run(cases, *arguments, target="host", **options):
        support.write_tree(tmp_path / "cases", cases)
        return run_cells("cases", "-t", target, *arguments, cwd=tmp_path, **options)
    return run


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    ranks = {f"test_{name}.py": rank for rank, name in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.path.name, len(ranks)))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        def count(*kinds):
            return sum(len(reporter.stats.get(kind, [])) for kind in kinds)
        print(f"{count('passed')} passed, {count('failed', 'error', 'skipped')} failed")
