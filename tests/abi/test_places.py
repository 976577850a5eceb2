"""Where a finding of `abi` says that a value was looked for, and where it was."""

import shlex
import shutil

import pytest
from support import ROOT, Run, bringup, set_up, write_tree

SOFT_FLOAT = shlex.quote('-DCONVENTION=__attribute__((pcs("aapcs")))')


def places_of(run):
    return [cell["places"] for cell in run.cells if "places" in cell]


@pytest.mark.full
def test_a_double_in_the_wrong_bank(tmp_path):
    run = Run(bringup("abi", "-t", "arm-hf", "--count", 3, "--native-cflags", SOFT_FLOAT, "-o",
                      tmp_path), tmp_path)
    said = places_of(run)
    assert said == ["the runtime took result from d0"], run.stdout


FULL = pytest.mark.full


@pytest.mark.parametrize("target, first, second", [
    ("host", "rdi", "rsi"), pytest.param("arm-hf", "r0", "r1", marks=FULL),
    pytest.param("arm64", "x0", "x1", marks=FULL), pytest.param("ppc64", "r3", "r4", marks=FULL),
    pytest.param("ppc64le", "r3", "r4", marks=FULL), pytest.param("ppc", "r3", "r4", marks=FULL),
    pytest.param("s390x", "r2", "r3", marks=FULL), pytest.param("mipsel", "$4", "$5", marks=FULL),
    pytest.param("riscv64", "x10", "x11", marks=FULL),
    pytest.param("linux-x86", "the stack at +0", "the stack at +4", marks=FULL)])
@pytest.mark.parametrize("direction", ["call", "callback"])
def test_a_runtime_that_is_one_argument_out(tmp_path, direction, target, first, second):
    """The runtime's side has a parameter too many in front, so each value is one place late."""
    set_up(target, "-r", "c")
    shutil.copytree(ROOT / "runtimes/c/abi", tmp_path / "runtimes/planted/abi")
    path = tmp_path / "runtimes/planted/abi/language.ini"
    text = path.read_text()
    if direction == "call":
        text = text.replace("f${number}(${prototype});", "f${number}();")
        text = text.replace("f${number}(${parameters,name})", "f${number}(77, ${parameters,name})")
        wanted = f"C reads a0 from {first}, and the runtime had it in {second}"
    else:
        text = text.replace("f${number}(${prototype})\\n", "f${number}(int x, ${prototype})\\n")
        text = text.replace("call${number}(f${number})", "call${number}((void *)f${number})")
        wanted = f"C passed a0 in {first}, and the runtime took it from {second}"
    path.write_text(text)
    write_tree(tmp_path, {"runtimes/planted/runtime.ini":
                          "[runtime]\nlike = c\nabi = abi\nextensions = .c\n"})
    run = Run(bringup("abi", "-t", target, "-r", "planted", "--count", 1, "-o", "out",
                      cwd=tmp_path), tmp_path / "out")
    assert [each.split(" and in ")[0] for each in places_of(run)] == [wanted], run.stdout
    assert f"places    {wanted}" in run.stdout
    assert wanted in (tmp_path / "out/matrix.html").read_text()
