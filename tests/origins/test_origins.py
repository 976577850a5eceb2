"""Generated code is traced to the source that emitted it."""

import json
import pathlib

import planted_origins
import pytest
from support import IS_DEBIAN_12, Run, set_up, write_tree

FIXTURES = pathlib.Path(__file__).parent / "fixtures"
QUICK = {"targets/%s/local.ini": "[target]\nexperiment-runs = 1\n"}
OTHER_CPUS = "arm64 ppc ppc64le mipsel riscv64 sparc64 linux-x86".split()
# Floors for the first few mistakes of the seed whose rates docs/figures.md has.
SEED, FIRST, NEAR = 11091, 0.5, 0.6


def marked_line(name):
    return next(number for number, line in enumerate((FIXTURES / name).read_text().splitlines(), 1)
                if line.endswith(" here"))


def places(cell):
    return [(origin["function"], pathlib.Path(origin["file"]).name, origin["line"])
            for origin in cell["origins"]]


@pytest.fixture
def run_fixture(run_tree, tmp_path):
    def run(name, target, *arguments):
        set_up(target, "-r", "c")
        write_tree(tmp_path, {path % target: text for path, text in QUICK.items()})
        return run_tree({name: (FIXTURES / name).read_text()}, *arguments, target=target)
    return run


@pytest.mark.parametrize("target", ["host", "arm-hf", "ppc64", "s390x", *(
    pytest.param(each, marks=pytest.mark.full) for each in OTHER_CPUS)])
def test_a_crash_in_code_that_was_copied(run_fixture, target):
    run = run_fixture("copied.c", target)
    cell = run["copied.c"]
    functions = [function for function, _, _ in places(cell)]
    # Some emitters have the opcode in a function that emit_load calls.
    assert functions[0].endswith("_load") and {"emit_load", "emit_constant"} <= set(functions)
    if functions[0] == "emit_load":
        assert ("compile_field", "copied.c", marked_line("copied.c")) in places(cell), run.stdout
    faulted, = (line for line in cell["evidence"]["emitted"] if line.startswith("=>"))
    assert functions[0] in faulted and faulted in run.stdout
    assert sum(line.startswith("=>") for line in cell["evidence"]["source"]) == 1


def test_without_debugging_information_there_are_functions(run_fixture):
    cell = run_fixture("copied.c", "arm-hf", "--cflags", "-g0 -fno-inline")["copied.c"]
    assert places(cell)[0][::2] == ("emit_load", 0)
    assert "build it with -g" in " ".join(cell["evidence"]["remarks"])


@pytest.mark.parametrize("how", ["remapped", "moved over itself"])
def test_code_that_moves_keeps_its_origin(run_fixture, how):
    run = run_fixture("moved.c", "arm64", "--cflags", f"\"-DHOW='{how[0]}'\"")
    assert places(run["moved.c"])[0][0] == "compile_load", run.stdout


def test_a_breach_of_the_audit(run_fixture):
    run = run_fixture("spoils.c", "arm64", "--audit")
    assert run["spoils.c"]["cause"]["id"] == "callee-saved-clobbered"
    assert places(run["spoils.c"])[0] == ("compile_counter", "spoils.c", marked_line("spoils.c"))


def sweep(bringup, folder, *arguments):
    run = Run(bringup(*arguments, "-o", folder), folder)
    return [cell for cell in run.cells if "reproducer" in cell]


def of_debian_12(test):
    """The fault is one of that release's runtimes."""
    return test if IS_DEBIAN_12 else None


@of_debian_12
def test_monos_wrong_product(bringup, tmp_path):
    cell, = sweep(bringup, tmp_path, "codegen", "-t", "host", "-r", "mono", "--kind", "arithmetic")
    assert ("mono_strength_reduction_ins", "local-propagation.c", 356) in places(cell)[:3]
    shift, = (line for line in cell["evidence"]["emitted"] if "shl" in line)
    assert "mono_arch_output_basic_block mini-amd64.c:" in shift
    assert "long_shl_imm" in pathlib.Path(cell["ir"]).read_text()


@of_debian_12
def test_luajits_ir_has_the_traces(bringup, tmp_path):
    cell, *_ = sweep(bringup, tmp_path, "codegen", "-t", "host", "-r", "luajit", "--kind=convert")
    assert " CONV " in pathlib.Path(cell["ir"]).read_text()


def test_a_stripped_runtime_says_how_to_get_lines(bringup, tmp_path):
    cell, *_ = sweep(bringup, tmp_path, "abi", "-t", "arm-hf", "-r", "luajit", "--count", "12")
    assert cell["origins"][0]["line"] == 0 and "luajit" in cell["origins"][0]["file"]
    assert "build it with -g" in " ".join(cell["evidence"]["remarks"])


def test_origins_are_stored(run_fixture, bringup, tmp_path):
    run = run_fixture("copied.c", "host")
    assert bringup("merge", run.folder, "-o", tmp_path / "again").returncode == 1
    again, = json.loads((tmp_path / "again/results.json").read_text())["cells"]
    assert again["origins"] == run["copied.c"]["origins"]


@pytest.mark.full
def test_the_known_faults_of_mono_on_ppc64(bringup, tmp_path):
    set_up("ppc64", "-r", "mono:pthread-keys")
    flags = "-t", "ppc64", "-r", "mono:pthread-keys"
    cells = [*sweep(bringup, tmp_path / "codegen", "codegen", *flags),
             *sweep(bringup, tmp_path / "abi", "abi", *flags, "--count", "40")]
    for start, function in [("a0 * -2147483648L", "mono_strength_reduction_ins"),
                            ("checked(a0 * ", "mono_arch_output_basic_block"),
                            ("F0_sum(1.0f", "mono_arch_emit_prolog"),
                            ("void f(double a0", "mono_arch_emit_prolog")]:
        cell = next(cell for cell in cells if cell["reason"].startswith(start))
        assert function in [name for name, _, _ in places(cell)[:3]], cell["reason"]
        assert cell["evidence"]["emitted"]


@pytest.mark.full
def test_planted_mistakes_are_traced(tmp_path_factory):
    ranks = [rank for name, make in planted_origins.SUBJECTS.items()
             for rank in planted_origins.measure(make(), tmp_path_factory.mktemp(name), SEED, 3)]
    first, near = (sum(0 < (rank or 0) <= most for rank in ranks) / len(ranks) for most in (1, 3))
    assert first >= FIRST and near >= NEAR, ranks
