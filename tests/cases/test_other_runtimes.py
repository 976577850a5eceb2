"""Runtimes outside the default matrix: a user's own, OpenJDK and CPython."""

import shutil

import pytest
from support import ROOT, Run, bringup, set_up, write_tree


def sweep(tmp_path, *arguments):
    return Run(bringup(*arguments, "-o", "out", cwd=tmp_path), tmp_path / "out")


@pytest.mark.parametrize("command, old, new", [
    (["abi", "--count", 150], "argument = ${values+decimal}", "argument = -${values+decimal}"),
    (["codegen", "--kind", "arithmetic"], "($1 ^ $2)", "($1 | $2)")])
def test_ruby_joins_a_sweep_from_the_users_tree(tmp_path, command, old, new):
    shutil.copytree(ROOT / "tests/fixtures/ruby", tmp_path / "runtimes/ruby")
    run = sweep(tmp_path, *command, "-r", "ruby", "-t", "host")
    assert run.returncode == 0 and list(run.statuses().values()).count("PASS") > 0, run.stdout
    language = tmp_path / "runtimes/ruby" / command[0] / "language.ini"
    language.write_text(language.read_text().replace(old, new))
    run = sweep(tmp_path, *command, "-r", "ruby", "-t", "host", "--no-shrink")
    assert run.returncode == 1 and "expected" in run.stdout


def test_two_runtimes_share_an_extension(run_tree, tmp_path):
    write_tree(tmp_path, {"runtimes/puc/runtime.ini": "extensions = .lua\nexec = false\n"})
    for runtime, status in ("puc", "FAIL"), ("luajit", "PASS"):
        cell = run_tree({"a.lua": "print(1)\n"}, "-r", runtime)["a.lua"]
        assert (cell["runtime"], cell["status"]) == (runtime, status)


def test_doctor_lists_what_a_new_runtime_lacks(tmp_path):
    assert bringup("new", "runtime", "ruby", "--extension", "rb", cwd=tmp_path).returncode == 0
    write_tree(tmp_path, {"cases/boot/hello-ruby.rb": "", "cases/boot/hello-ruby.ok": ""})
    said = bringup("doctor", "host", "-r", "ruby", cwd=tmp_path).stdout
    assert all(word in said for word in ("abi", "codegen", "invoke", "gc", "signal", "profiler"))


@pytest.mark.parametrize("target", ["host", pytest.param("arm-hf", marks=pytest.mark.full),
                                    pytest.param("arm64", marks=pytest.mark.full)])
@pytest.mark.parametrize("runtime", ["cpython", "openjdk"])
def test_each_family_passes(run_cells, runtime, target):
    set_up(target, "-r", runtime)
    families = ["invoke", "gc", "signal", "profiler"]
    run = run_cells(*families, "abi/convention.test", "codegen/divide.test",
                    "codegen/switch.test", "-t", target, "-r", runtime, timeout=1800)
    assert run.returncode == 0, run.stdout
    assert {cell["case"].split("/")[0] for cell in run.cells if cell["status"] == "PASS"} >= {
        *families, "codegen"}
