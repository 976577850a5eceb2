"""`bringup abi`: what it must find, what it must not, and what it leaves behind."""

import hashlib
import json
import re
import shlex
import signal
import subprocess

import pytest
from support import PROGRAM, ROOT, Run, bringup, set_up, wait_until

SOFT_FLOAT = shlex.quote('-DCONVENTION=__attribute__((pcs("aapcs")))')
RUNNING_TARGETS = ["aix-ppc", "arm-hf", "arm64", "host", "linux-x86", "mipsel", "musl", "ppc",
                   "ppc64", "ppc64le", "riscv64", "s390x", "sparc64"]
# C's side flushes after each value, so this strikes inside the functions that it names.
TRAPS = """#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
static int trap(const char *function)
{
    if (!strcmp(function, "f3"))
        raise(SIGSEGV);
    while (!strcmp(function, "call10"))
        pause();
    return fflush(stdout);
}
#define fflush(stream) trap(__func__)
"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    def run(target, runtime, *arguments):
        folder = tmp_path_factory.mktemp("abi") / "it's é"
        return Run(bringup("abi", "-t", target, "-r", runtime, "-o", folder, *arguments), folder)
    return run


def planted(folder, header):
    path = folder / "planted.h"
    path.write_text(header)
    return "--native-cflags", shlex.join(["-include", str(path)])


def failures(run):
    """The first failure of each finding."""
    return [cell for cell in run.cells if cell["status"] == "FAIL" and "like" not in cell]


def parts(run):
    return [cell for cell in run.cells if "file" in cell]


def assert_clean(run):
    assert run.returncode == 0, run.stdout + run.stderr
    assert {cell["status"] for cell in run.cells} == {"PASS"}


@pytest.fixture(scope="module")
def control(sweep):
    return sweep("arm-hf", "c")


@pytest.fixture(scope="module")
def soft_float(sweep):
    return sweep("arm-hf", "c", "--count", 4, "--native-cflags", SOFT_FLOAT)


def test_control_finds_nothing(control):
    assert_clean(control)
    assert len(parts(control)) > 550


@pytest.mark.full
@pytest.mark.parametrize("target", RUNNING_TARGETS)
def test_control_finds_nothing_on_any_target(sweep, target):
    set_up(target, "-r", "c")
    run = sweep(target, "c")
    assert run.returncode == 0, run.stdout + run.stderr
    # Two targets have no shim, and say so.
    assert [(cell["case"], cell["status"]) for cell in run.cells if cell["status"] != "PASS"] == (
        [("abi/convention", "UNSUPPORTED")] if target in ("aix-ppc", "sparc64") else [])


@pytest.mark.parametrize("runtime", ["c:clang", "c:libffi", "luajit:interp", "mono",
                                     "mono:interp"])
def test_every_language_carries_every_scalar(sweep, runtime):
    run = sweep("host", runtime, "--count", 13, "-j", 1)
    assert_clean(run)
    assert len({cell["signature"] for cell in parts(run)}) == 13


@pytest.mark.full
@pytest.mark.parametrize("runtime, route", [("c:libffi", "qemu-user"), ("c", "vm")])
def test_sweep_with_what_setup_fetches(sweep, runtime, route):
    set_up("arm-hf", "-r", runtime, "--route", route)
    run = sweep("arm-hf", runtime, "--route", route, "--count", 11)
    assert_clean(run)
    assert {cell["route"] for cell in run.cells} == {route}


def test_seed_fixes_the_signatures(control, sweep):
    signatures = [cell["signature"] for cell in parts(control)]
    assert hashlib.sha256("\n".join(signatures).encode()).hexdigest()[:16] == "98d9a84173888b45"
    other = sweep("host", "c", "--seed", 2)
    changed = {cell["signature"] for cell in parts(other)} - set(signatures)
    assert 0 < len(changed) < len(set(signatures)) / 2, "only the random ones are to change"


def test_soft_float_callee_is_found_and_shrunk(soft_float):
    assert soft_float.returncode == 1
    assert failures(soft_float)
    for cell in failures(soft_float):
        assert re.fullmatch(r"void f\((float|double) a0\)|(float|double) f\(void\)",
                            cell["signature"])
        assert "a17" in cell["original"]
    followers = [cell for cell in soft_float.cells if "like" in cell]
    assert sum(cell["count"] for cell in failures(soft_float)) == 4
    assert len(failures(soft_float)) + len(followers) == 4
    assert all(cell["status"] == "FAIL" for cell in followers)


def test_reproducer_fails_with_the_values_of_the_report(soft_float, run_cells):
    cell = failures(soft_float)[0]
    path, expected = re.search(r": (\S+): expected (\S+), received", cell["reason"]).groups()
    again, = run_cells(cell["reproducer"], "-t", "arm-hf").cells
    assert again["status"] == "FAIL"
    assert f"CHECK: {path} = {expected}" in again["output"]


def test_narrow_integer_that_is_not_widened_is_found(sweep, tmp_path):
    """C's side takes the upper bits for zeros, where the ABI fills them with the sign."""
    flags = planted(tmp_path, "#include <stdint.h>\n#define int8_t uint8_t\n")
    run = sweep("arm-hf", "c:O2", "--count", 7, *flags)
    assert failures(run)
    for cell in failures(run):
        assert cell["signature"] in ("void f(int8_t a0)", "int8_t f(void)")
        assert re.search(r"expected -3, received (253|4294967293)", cell["reason"])


@pytest.mark.parametrize("target", ["host", pytest.param("arm-hf", marks=pytest.mark.full),
                                    pytest.param("aix-ppc", marks=pytest.mark.full)])
def test_crash_and_hang_are_charged_to_their_signatures(sweep, tmp_path, target):
    run = sweep(target, "c", "--count", 8, "-j", 1, "--no-shrink", *planted(tmp_path, TRAPS))
    crash, hang = (cell for cell in run.cells if cell["status"] in ("FAIL", "TIMEOUT"))
    assert sum("signature" in cell for cell in run.cells) == 17
    assert crash["case"].startswith("abi-call/0001") and "SIGSEGV" in crash["reason"]
    assert hang["case"].startswith("abi-callback/0004") and hang["status"] == "TIMEOUT"


def test_interrupted_sweep_keeps_what_it_found(tmp_path):
    command = [PROGRAM, "abi", "-t", "arm-hf", "--count", "60", "-o", tmp_path,
               "--native-cflags", SOFT_FLOAT]
    journal = tmp_path / "journal.jsonl"
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: journal.exists() and '"PASS"' in journal.read_text())
        finally:
            process.send_signal(signal.SIGTERM)
    cells = json.loads((tmp_path / "results.json").read_text())["cells"]
    assert process.returncode == -signal.SIGTERM
    assert {"PASS", "FAIL"} <= {cell["status"] for cell in cells}
    assert sum("signature" in cell for cell in cells) == 128
    assert "abi/sweep" not in {cell["case"] for cell in cells}


@pytest.mark.parametrize("arguments", [
    pytest.param(("--count", 35), id="first-signatures"),
    pytest.param((), id="defaults", marks=pytest.mark.full),
])
def test_mono_on_arm_misplaces_all_float_structs(sweep, arguments):
    run = sweep("arm-hf", "mono", *arguments)
    small = [cell for cell in failures(run) if " a3" not in cell["signature"]]
    assert any(re.search(r"struct {( (float|double) m\d;)+ } a", cell["signature"])
               for cell in small), run.stdout


@pytest.mark.parametrize("arguments, says", [
    ((), "give a target"),
    (("-t", "host", "--seed", "x"), "--seed needs a whole number"),
    (("-t", "host", "-r", "perl"), "cannot write programs for perl"),
    (("-t", "netbsd-x86"), "runs nothing on the build-only route"),
])
def test_bad_usage_is_explained(arguments, says):
    process = bringup("abi", *arguments)
    assert process.returncode == 2 and says in process.stderr


def test_the_rarer_types_can_fail(sweep, tmp_path):
    flag, header = planted(tmp_path, """#include <bringup/abi.h>
#define int32_t int
#define packed unused
#define aligned(size) unused
#define __int128 long
#define long_real_text(real) "0"
""")
    run = sweep("host", "c", flag, header + " -funsigned-bitfields -mlong-double-64 -w",
                "--count", 213, "--no-shrink")
    wrong = " ".join(cell["signature"] for cell in parts(run) if cell["status"] == "FAIL")
    assert all(kind in wrong for kind in ("long double", "__int128", ":7;", "packed", "(16)"))


def test_callbacks_nest_and_follow_a_switch_of_coroutine(sweep):
    run = sweep("host", "luajit", "--count", 130, "--no-shrink")
    seen = {(cell["case"].split("/")[0], cell["status"]) for cell in parts(run)}
    assert ("abi-nested", "PASS") in seen and ("abi-nested", "FAIL") not in seen
    assert ("abi-resumed", "FAIL") in seen  # this LuaJIT forgets which coroutine is running
