import os

import pytest

import support

# Workers take files in this order, and then the others, so that none ends on a long one alone.
LONGEST_FIRST = ["debian13", "mutation", "origins", "own_suites", "planted",
                 "lint", "vm", "matrix", "experiments", "nights",
                 "bisect", "causes", "install", "twins", "abi", "ssh",
                 "codegen", "evidence", "stand_in", "runtimes", "debug"]


# What `make test` could not install harmlessly is in the cache, and a user's PATH has no sbin.
os.environ["PATH"] += f":/usr/sbin:{support.CACHE}/unpacked/commands"


def pytest_configure(config):
    """A NetBSD guest would change that target's route, so the tests get a cache of links to all
    else."""
    guests = list(support.CACHE.glob("guests/netbsd-*"))
    if not guests or config.option.markexpr == "netbsd":
        return
    view = support.CACHE / "without-netbsd"
    (view / "bringup/guests").mkdir(parents=True, exist_ok=True)
    for path in *support.CACHE.iterdir(), *support.CACHE.glob("guests/*"):
        link = view / "bringup" / path.relative_to(support.CACHE)
        if path != view and path not in guests and not os.path.lexists(link):
            link.symlink_to(path)
    os.environ["XDG_CACHE_HOME"] = str(view)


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
