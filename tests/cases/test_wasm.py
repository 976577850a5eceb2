"""WebAssembly: each engine's compilers, the proof of which one ran, and an engine of the user's."""

import re
import subprocess

import pytest
from support import ROOT, Run, bringup, set_up, write_tree
from test_abi import assert_clean, failures, parts
from test_codegen import misspelt

SAMPLE = "shapes,exceptions,calls,memory,vector,vector-pressure,random-vector"


def sweep(folder, runtime, *flags, target="host"):
    set_up(target, "-r", runtime)
    return Run(bringup("codegen", "-t", target, "-r", runtime, *flags, "-o", "out", cwd=folder,
                       timeout=3000), folder / "out")


def test_both_of_nodes_compilers_run_by_default(run_cells):
    set_up("host", "-r", "wasm")
    run = run_cells("boot", "signal", "-t", "host", "-r", "wasm")
    assert {(cell["runtime"], cell["status"]) for cell in run.cells} == {
        ("wasm", "PASS"), ("wasm:liftoff", "PASS")}


@pytest.mark.parametrize("runtime", [
    "wasm:liftoff", pytest.param("wasm:spidermonkey", marks=pytest.mark.full),
    pytest.param("wasm:spidermonkey-baseline", marks=pytest.mark.full)])
def test_the_shipped_language_is_right(tmp_path, runtime):
    run = sweep(tmp_path, runtime, "--kind", SAMPLE, "--regime", "none", "--count", 40)
    # SpiderMonkey 102 takes -0 for the greater zero.
    excused = ("codegen-vector/maximum-f32x4",) if "spidermonkey" in runtime else ()
    others = [cell for cell in parts(run) if not cell["case"].startswith(excused)]
    assert {cell["status"] for cell in others} == {"PASS"} and len(others) > 1500
    if not excused:
        assert_clean(run)


def test_another_compiler_than_the_one_asked_for_gives_no_pass(tmp_path, run_cells):
    """V8 gives the functions in this mask to TurboFan, like those that Liftoff cannot take."""
    write_tree(tmp_path, {"runtimes/wasm/local.ini": "[variant liftoff]\noptions = %{options} "
                          "--wasm-tier-mask-for-testing=2147483647\n"})
    run = sweep(tmp_path, "wasm:liftoff", "--kind", "switch", "--regime", "none")
    refused = [cell for cell in parts(run) if cell["status"] == "UNSUPPORTED"]
    assert 20 < len(refused) < len(parts(run))
    assert all("compiled by TurboFan, not by Liftoff" in cell["reason"] for cell in refused)
    cell = run_cells("boot/hello.wat", "-t", "host", "-r", "wasm:liftoff", cwd=tmp_path).cells[0]
    assert cell["status"] == "UNSUPPORTED" and "not by Liftoff" in cell["reason"]


def test_every_function_is_asked_about_and_a_failure_stands(run_tree):
    module = ';; RUN: %compile && %exec {}\n(module (func (export "{}") (call 1)) (func))'
    set_up("host", "-r", "wasm")
    cells = run_tree({"inner.wat": module.format("--wasm-tier-mask-for-testing=2", "_start"),
                      "misspelt.wat": module.format("", "_strat")},
                     "-r", "wasm:liftoff", "--no-explain")
    assert cells["inner.wat"]["reason"].startswith("function number 1 was compiled by TurboFan")
    assert cells["misspelt.wat"]["status"] == "FAIL"


def test_a_missing_trap_is_a_finding(tmp_path):
    misspelt(tmp_path, "wasm", "convert-checked.real.i32 = (i32.trunc_",
             "convert-checked.real.i32 = (i32.trunc_sat_")
    run = sweep(tmp_path, "wasm:liftoff", "--kind", "overflow", "--regime", "none")
    assert failures(run) and {cell["expected"] for cell in failures(run)} == {"an exception"}
    again = bringup("run", failures(run)[0]["reproducer"], "-t", "host", "--no-explain",
                    cwd=tmp_path)
    assert again.returncode == 1


def test_an_engine_without_vectors_refuses_them(tmp_path):
    write_tree(tmp_path, {"runtimes/wasm/local.ini": "[variant liftoff]\noptions = %{options} "
                          "--no-enable-sse4-1 --no-enable-ssse3\n"})
    run = sweep(tmp_path, "wasm:liftoff", "--kind", "vector-pressure", "--regime", "none")
    assert run.returncode == 3
    assert {cell["reason"] for cell in parts(run)} == {"the engine has no vectors on this CPU"}


@pytest.mark.full
def test_the_manuals_lines_add_an_engine(tmp_path):
    """Debian 12 has no wasmtime, so Wasmer, which has Cranelift too, takes its place."""
    subprocess.run(["micromamba", "create", "-yqp", tmp_path / "own", "--override-channels", "-c",
                    "conda-forge", "wasmer"], check=True, timeout=1800)
    manual = (ROOT / "docs/runtimes.md").read_text()
    lines = re.search(r"```ini\n(\[variant wasmtime\].*?)```", manual, re.S)[1]
    lines = lines.replace("wasmtime", "wasmer").replace("features = tail-calls\n", "")
    write_tree(tmp_path, {"runtimes/wasm/local.ini": lines})
    flags = "-t", "host", "-r", "wasm:wasmer", "--runtime-root", "wasm=own"
    assert bringup("run", "boot", "signal", *flags, cwd=tmp_path).returncode == 0
    assert bringup("codegen", "--kind", "shapes,vector,calls", *flags, cwd=tmp_path).returncode == 0
