"""128-bit vectors. The C control holds the oracle against a compiler, in both byte orders."""

import pytest
from support import Run, bringup
from test_abi import assert_clean, failures, parts
from test_codegen import misspelt


def sweep(folder, target, kinds, *flags):
    return Run(bringup("codegen", "-t", target, "--kind", kinds, *flags, "-o", "out", cwd=folder,
                       timeout=1800), folder / "out")


@pytest.mark.parametrize("target", ["ppc64", *(pytest.param(name, marks=pytest.mark.full)
                                               for name in ("host", "arm-hf", "aix-ppc"))])
def test_the_control_finds_nothing(tmp_path, target):
    run = sweep(tmp_path, target, "vector,random-vector", "--count", 20)
    assert_clean(run)
    assert len(parts(run)) > 900


@pytest.mark.full
def test_a_random_program_shrinks_to_the_wrong_operation(tmp_path):
    misspelt(tmp_path, "c", "shr-masked.integer-vector = ($1 >> ($2 & (${type.size} - 1)))",
             "shr-masked.integer-vector = ($1 >> ($2 & (${type.size} - 1)))\n"
             "shuffle.u8x16 = ({ (void)$2; $1; })")
    cell = failures(sweep(tmp_path, "host", "random-vector", "--count", 8))[0]
    assert "shuffle.u8x16" in cell["fault"] and len(cell["fault"].split()) <= 3


def test_a_language_without_them_says_so(tmp_path):
    run = sweep(tmp_path, "host", "vector", "-r", "luajit")
    assert run.returncode == 3
    assert "no programs of the kind vector" in run["codegen/sweep"]["reason"]
