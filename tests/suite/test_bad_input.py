"""Bad input gets file, line and a remedy; ordinary files as people save them just work."""

import pytest
from support import write_tree

TARGET = "[target]\nos = linux\ncpu = x86_64\nroute = native\ncc = cc\n"


@pytest.mark.parametrize("text, message", [
    ("// RUN : true", "1:4: 'RUN :' is not a directive; did you mean 'RUN:'?"),
    ("// RUN %cc %s", "1:4: 'RUN' is not a directive"),
    ("// run: %cc %s", "1:4: 'run:' is not a directive"),
    ("// RUN: true\n// REQUIRE: tls", "'REQUIRE:' is not a directive; did you mean 'REQUIRES:'"),
    ("// RUN: true\n// FAILS_WITH: x", "did you mean 'FAILS-WITH:'?"),
    ("// RUN: true\n// XFAIL: a &&", "2:4: in XFAIL: expected a feature"),
    ("// RUN: true\n// REQUIRES: " + "(" * 5000, "nesting"),
    ("// RUN: true\n// TIMEOUT: soon", "2:4: TIMEOUT: needs a number of seconds"),
    ("// RUN: true\n// FAILS-WITH: x", "belongs below an XFAIL:"),
    ("// RUN: true\n// XFAIL: *\n// FAILS-WITH: (", "3:4: FAILS-WITH: needs a POSIX"),
    ("// RUN: true \\", "1:4: this RUN: ends with '\\'"),
    ("// RUN: echo %{rot}", "1:1: unknown substitution '%{rot}'; did you mean '%{root}'?"),
    ("// NEEDS: boot/outptu.c", "1:1: NEEDS: there is no case 'boot/outptu.c'; did you mean"),
    ("// NEEDS: bad.c", "cycle: bad.c -> bad.c"),
])
def test_bad_case_does_not_stop_the_others(run_tree, text, message):
    run = run_tree({"bad.c": text + "\n", "good.test": "RUN: true\n"})
    assert run.statuses() == {"bad.c": "UNRESOLVED", "good.test": "PASS"}
    assert run["bad.c"]["reason"].startswith("cases/bad.c:")
    assert message in run["bad.c"]["reason"] and message in run.stdout
    assert run.returncode == 3


def test_cycle_is_spelt_out(run_tree):
    run = run_tree({"a.test": "NEEDS: b.test\nRUN: true", "b.test": "RUN: true\nNEEDS: a.test"})
    assert set(run.statuses().values()) == {"UNRESOLVED"}
    assert "cases/b.test:2:1: NEEDS: makes a cycle: a.test -> b.test -> a.test" in run.stdout


def test_prose_and_code_are_not_directives(run_tree):
    run = run_tree({"a.c": "// Needs: nothing at all\n// Reason: none\n// FAIL: never\n"
                           "enum { RUN, TIMEOUT };\n"
                           "int main(void) { switch (0) { case RUN: case TIMEOUT: return 0; } }\n",
                    "b.test": "RUN: echo x | FileCheck --check-prefix=RUNS %s\nRUNS: x\n"})
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


@pytest.mark.parametrize("text, message", [
    (TARGET + "emulater = x\n", ":6:1: unknown key 'emulater'; did you mean 'emulator'?"),
    (TARGET + "[qemu]\n", ":6:1: unknown section 'qemu'; did you mean 'qemu-user'?"),
    (TARGET + "cc = gcc\n", ":6:1: 'cc' is already set on line 5"),
    (TARGET + "timeout-scale = slow\n", ":6:1: 'timeout-scale' needs a number"),
    (TARGET + "just words\n", ":6:1: expected 'key = value'"),
    (TARGET + "cflags = %{tripel}\n", ":6: unknown substitution '%{tripel}'"),
    (TARGET + "cflags = %{libs}\nlibs = %{cflags}\n", "in terms of itself"),
    (TARGET + "emitter = none.h\n", ":6: there is no 'none.h'"),
    ("like = mine\n", ":1:1: there is no other 'mine'"),
    ("os = linux\ncpu = arm\n", "needs the key 'cc'"),
    (TARGET.encode("utf-16"), "save it as UTF-8"),
])
def test_bad_target(bringup, tmp_path, text, message):
    write_tree(tmp_path, {"targets/mine/target.ini": text, "cases/a.test": "RUN: true"})
    process = bringup("run", "cases", "-t", "mine", cwd=tmp_path)
    assert process.returncode == 2
    assert "targets/mine/target.ini:" in process.stderr and message in process.stderr
    assert bringup("run", "cases", "-t", "host", cwd=tmp_path).returncode == 0


def test_files_as_people_save_them(run_tree, tmp_path):
    ini = "\ufeff[Target]\nLike\t=\thost\n\tTimeout_Scale = 2\nCFLAGS = -DA=1 \\\n -DB=2\n"
    write_tree(tmp_path, {"targets/mine/target.ini": ini.replace("\n", "\r\n")})
    case = "\ufeff//\tRUN:\t%cc %s -o %t \\\n// RUN: && %run %t\nint main() { return B-2*A; }\n"
    run = run_tree({"a.c": case.replace("\n", "\r\n")}, target="mine")
    assert run.statuses() == {"a.c": "PASS"}, run.stdout


@pytest.mark.parametrize("arguments, message", [
    ("run -t armhf", "unknown target 'armhf'; did you mean 'arm-hf'?"),
    ("run -r mnoo", "did you mean 'mono'?"),
    ("run -r mono:jti", "did you mean 'jit'?"),
    ("run --timout 3", "did you mean '--timeout'?"),
    ("run -j 0", "--jobs needs a whole number"),
    ("run -t", "--target needs a value"),
    ("run -t host --route stand-in", "target host has no stand-in route"),
    ("run invoke/raw-entyr.c", "did you mean 'invoke/raw-entry.c'?"),
    ("run cases/boot/output.c -r mono", "no case is selected"),
    ("rnu", "did you mean 'run'?"),
])
def test_bad_usage(bringup, arguments, message):
    process = bringup(*arguments.split())
    assert (process.returncode, message in process.stderr) == (2, True), process.stderr


def test_undeclared_feature(run_tree, bringup, tmp_path):
    run = run_tree({"a.test": "RUN: true\nUNSUPPORTED: os=hpux, cpu=mips, cpu=riscv32\n"})
    assert run.statuses() == {"a.test": "PASS"} and run.returncode == 0
    assert "cases/a.test:2:1: nothing declares the feature 'os=hpux'" in run.stderr
    strict = bringup("run", "cases", "-t", "host", "--strict", cwd=tmp_path)
    assert strict.returncode == 2 and "os=hpux" in strict.stderr


def test_a_near_miss_of_a_feature(run_tree):
    slips = {"os=aiks": "os=aix", "big-endain": "big-endian", "Big_Endian": "big-endian",
             "cpu=amr": "cpu=arm", "system-linxu": "system-linux", "rout=ssh": "route=ssh",
             "debian=bookwrom": "debian=bookworm", "linux": "os=linux"}
    run = run_tree({f"{slip}.test": f"RUN: false\nREQUIRES: {slip}\n" for slip in slips})
    assert run.returncode == 3 and set(run.statuses().values()) == {"UNRESOLVED"}
    for slip, meant in slips.items():
        complaint = f":2:1: nothing declares the feature '{slip}'; did you mean '{meant}'?"
        assert complaint in run[f"{slip}.test"]["reason"]


@pytest.mark.parametrize("command", ["run a.test -t host", "merge first", "report first",
                                     "abi -t host -r c --count 2"])
def test_only_its_own_files_are_replaced(bringup, tmp_path, command):
    bystanders = ["notes.txt", "abi/a.c", "cases/a.c", "cases/abi/a.c", "reproducers/a.c"]
    write_tree(tmp_path, {"a.test": "RUN: true", "clash/junit.xml": "mine",
                          **{f"out/{name}": "mine" for name in bystanders}})
    bringup("run", "a.test", "-t", "host", "-o", "first", cwd=tmp_path)
    refused = bringup(*command.split(), "-o", "clash", cwd=tmp_path)
    assert refused.returncode == 2 and "bringup did not write this" in refused.stderr
    assert (tmp_path / "clash/junit.xml").read_text() == "mine"
    for _ in range(2):
        assert bringup(*command.split(), "-o", "out", cwd=tmp_path).returncode == 0
        bystanders.append("cells/added-later")
        write_tree(tmp_path, {"out/cells/added-later": "mine"})
    assert all((tmp_path / "out" / name).read_text() == "mine" for name in bystanders)
