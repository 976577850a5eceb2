"""The audit names each broken rule where it is broken, and is silent on correct code."""

import os
import re
import shutil
import subprocess

import pytest
from support import ROOT, set_up, write_tree

FIXTURES = ROOT / "tests/fixtures/audit"
COHERENT = ["host", "s390x"]
FLUSHING = ["arm-hf", "arm64", "ppc", "ppc64", "ppc64le", "aix-ppc", "riscv64", "mipsel"]
TARGETS = FLUSHING + COHERENT
MODES = ["sound", "register", "real", "stack", "unflushed", "patched", "builtin", "builtin-patched",
         "below"]


@pytest.fixture(scope="module")
def audited(run_cells, tmp_path_factory):
    cases = {f"cases/{mode}.test": f"RUN: %cc -w %S/Inputs/jit.c -o %t && %run %t {mode}\n"
             for mode in MODES}
    for name, cpu, argument in (("private", "aarch64", ""), ("private", "aarch64", "careless"),
                                ("toc", "ppc64le", ""), ("jit", "{{ppc.*}}", "condition"),
                                ("jit", "{{ppc64.*}}", "vector")):
        cases[f"cases/{argument or name}.test"] = (
            f"REQUIRES: cpu={cpu}\nRUN: %cc -w %S/Inputs/{name}.c -o %t && %run %t {argument}\n")
    tree = write_tree(tmp_path_factory.mktemp("audit"), cases)
    shutil.copytree(FIXTURES, tree / "cases/Inputs")
    set_up(*TARGETS, "-r", "c")
    run = run_cells("cases", "-t", ",".join(TARGETS), "--audit", cwd=tree)
    return {(cell["case"].removesuffix(".test"), cell["target"]): cell for cell in run.cells}


def assert_breach(cell, cause, pattern):
    assert cell["status"] == "FAIL", cell
    assert (cell["cause"]["id"], cell["cause"]["certainty"]) == (cause, "proven")
    assert re.search(pattern, " ".join(cell["cause"]["evidence"])), cell["cause"]


@pytest.mark.parametrize("target", TARGETS)
def test_signals_longjmp_and_threads_break_no_rule(audited, target):
    for mode in "sound", "builtin":
        assert audited[mode, target]["status"] == "PASS", audited[mode, target]


@pytest.mark.parametrize("target", TARGETS)
def test_a_spoilt_register(audited, target):
    assert_breach(audited["register", target], "callee-saved-clobbered",
                  r"`\w+ (r10|x26|r16|s8|\$22|%r8|%r13)\b.*when \.?enter\+")
    if target != "host":
        assert_breach(audited["real", target], "callee-saved-clobbered",
                      r"`\S+ (d9|f16|fs1|\$f22|%f9), ")


@pytest.mark.parametrize("target", ["ppc", "ppc64", "ppc64le", "aix-ppc"])
def test_powerpcs_conditions_and_vectors(audited, target):
    assert_breach(audited["condition", target], "callee-saved-clobbered", "changed cr3")
    if "64" in target:
        assert_breach(audited["vector", target], "callee-saved-clobbered", r"v21, .*changed v21")


@pytest.mark.parametrize("target", TARGETS)
def test_a_load_from_below_the_stack_pointer(audited, target):
    assert_breach(audited["below", target], "below-stack-pointer",
                  r"`(l|mov)\w* .*generated code read .* (8|136|400) bytes below")


@pytest.mark.parametrize("target", COHERENT)
def test_some_cpus_need_no_flush(audited, target):
    assert audited["patched", target]["status"] == "PASS"


@pytest.mark.parametrize("target", FLUSHING)
def test_a_missing_flush(audited, target):
    for mode in "unflushed", "patched":
        assert_breach(audited[mode, target], "cache-not-flushed", "`.*` at 0x.* in generated code")


def test_gccs_builtin_does_not_flush_rewritten_code_on_powerpc(audited):
    assert_breach(audited["builtin-patched", "ppc64le"], "cache-not-flushed", "`blr`")
    assert audited["builtin-patched", "arm64"]["status"] == "PASS"


@pytest.mark.parametrize("target", ["arm-hf", "arm64", "ppc", "host"])
def test_a_misaligned_stack(audited, target):
    assert_breach(audited["stack", target], "stack-misaligned", r"`(b|call)\w+.*entered helper")


def test_a_changed_toc(audited):
    assert_breach(audited["toc", "ppc64le"], "toc-not-restored", "`addi r2, r2, 8` at switch_toc")


def test_private_conventions_are_left_alone(audited):
    assert audited["private", "arm64"]["status"] == "PASS", audited["private", "arm64"]
    assert_breach(audited["careless", "arm64"], "callee-saved-clobbered", "at careless")


SPOILING = ["deep", "frameless", "in-memory", "late-return", "other-stack", "forked-child",
            "child deep"]


@pytest.fixture(scope="module")
def stubs(run_cells, tmp_path_factory):
    build = f"RUN: %cc -w {FIXTURES}/stubs.c -o %t\n"
    cases = {mode: f"{build}RUN: %run %t {mode}\n"
             for mode in [*SPOILING, "sound", "child sound", "no-descriptors"]}
    cases["log-cut"] = f"{build}RUN: %run %t deep && truncate -s 20 ../audit/*\n"
    # Nothing shows that a static program starts others, so it does not get proot.
    cases["unfollowed"] = f"RUN: %cc -w -static -s {FIXTURES}/stubs.c -o %t && %run %t exec\n"
    files = {f"cases/{mode.replace(' ', '_')}.test": text for mode, text in cases.items()}
    tree = write_tree(tmp_path_factory.mktemp("stubs"), files)
    run = run_cells("cases", "-t", "arm-hf", "--audit", cwd=tree)
    return {mode: run[f"{mode.replace(' ', '_')}.test"] for mode in cases}


@pytest.mark.parametrize("mode", SPOILING)
def test_it_keeps_track_of_a_call(stubs, mode):
    assert_breach(stubs[mode], "callee-saved-clobbered", "changed r4")


@pytest.mark.parametrize("mode", ["sound", "child sound"])
def test_calls_that_never_return_break_no_rule(stubs, mode):
    assert stubs[mode]["status"] == "PASS", stubs[mode]


@pytest.mark.parametrize("mode", ["no-descriptors", "log-cut", "unfollowed"])
def test_losing_track_is_no_pass(stubs, mode):
    assert stubs[mode]["status"] == "UNRESOLVED", stubs[mode]
    assert "could not watch all of it" in stubs[mode]["reason"]


def test_monos_excuse_does_not_cover_that_instruction_elsewhere(run_tree):
    library = ('static double zeros[16];\nvoid spoil(void) {\n'
               '__asm__ volatile("mov r12, %0\\n vldmia r12, {d0-d15}" ::"r"(zeros) : "r12"); }\n'
               'void (*volatile pointer)(void) = spoil;\n'
               'double keep(double x) { pointer(); return x; }\n')
    case = ("// RUN: %cc %shared %S/Inputs/a.c -o liba%so && %compile && %exec\n"
            'class P { [System.Runtime.InteropServices.DllImport("a")]\n'
            "static extern double keep(double x); static void Main() { keep(1.5); } }\n")
    cell = run_tree({"a.cs": case, "Inputs/a.c": library}, "--audit", target="arm-hf")["a.cs"]
    assert_breach(cell, "callee-saved-clobbered", "`vldmia r12, .* at spoil")


@pytest.mark.full
def test_it_is_silent_on_luajit_and_mono(run_cells):
    run = run_cells("cases/invoke/traces.lua", "cases/invoke/ffi-callback.lua",
                    "cases/boot/hello.cs", "-t", "arm-hf", "--audit")
    assert {cell["status"] for cell in run.cells} == {"PASS"}, run.stdout


def test_it_is_silent_on_a_runtime_with_its_own_convention(run_cells):
    set_up("arm-hf", "arm64", "-r", "go")
    run = run_cells("gc/stack-growth.go", "-t", "arm-hf,arm64", "-r", "go", "--audit")
    assert {cell["status"] for cell in run.cells} == {"PASS"}, run.stdout


def test_it_says_where_it_cannot_look(run_tree):
    run = run_tree({"a.c": "int main(void) { return 0; }\n"}, "--audit", target="netbsd-x86")
    assert run.statuses() == {"a.c": "UNRESOLVED"}
    assert "the audit needs qemu-user" in run["a.c"]["reason"]


def test_exec_and_the_sweeps_take_the_flag(bringup, tmp_path):
    subprocess.run(["aarch64-linux-gnu-gcc", "-w", "-g", "-O1", FIXTURES / "jit.c", "-o", "jit"],
                   cwd=tmp_path, check=True, timeout=60)
    done = bringup("exec", "--audit", "--", "./jit", "patched", cwd=tmp_path)
    assert done.returncode == 1 and "[cache-not-flushed]" in done.stderr
    assert bringup("exec", "--audit", "--", "./jit", "sound", cwd=tmp_path).returncode == 0
    done = bringup("abi", "-t", "arm64", "--count", "3", "--audit", "-o", "out", cwd=tmp_path)
    assert done.returncode == 0 and '"abi/audit"' in (tmp_path / "out/results.json").read_text()


@pytest.mark.full
def test_setup_unpacks_a_qemu_where_the_machines_takes_no_plugins(bringup, tmp_path):
    subprocess.run([ROOT / "scripts/install-packages", "qemu-user-static"], check=True, timeout=900)
    write_tree(tmp_path, {"cases/a.test": f"RUN: %cc -w {FIXTURES}/jit.c -o %t && %run %t real\n"})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/qemu-aarch64").symlink_to("/usr/bin/qemu-aarch64-static")
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}",
                                "XDG_CACHE_HOME": str(tmp_path / "cache")}
    run = ["run", "cases", "-t", "arm64", "--audit"]
    assert "could not be audited" in bringup(*run, cwd=tmp_path, env=environment).stdout
    bringup("setup", "arm64", "-r", "c", cwd=tmp_path, env=environment)
    assert "[callee-saved-clobbered]" in bringup(*run, cwd=tmp_path, env=environment).stdout


@pytest.mark.full
def test_setup_fails_if_the_plugin_cannot_be_made(bringup, tmp_path):
    write_tree(tmp_path, {"bin/cc": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "bin/cc").chmod(0o755)
    process = bringup("setup", "arm64", "-r", "c", env=os.environ | {
        "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert process.returncode == 1 and "arm64 has no audit" in process.stderr
