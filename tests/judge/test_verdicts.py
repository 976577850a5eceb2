"""What each kind of case comes to: statuses, reasons, the ladder and the exit status."""

import pytest
from support import Run, bringup, write_tree

CRASH = "int main(void) { return *(volatile int *)8; }\n"


@pytest.mark.parametrize("text, status, reason, exit_status", [
    ("RUN: true", "PASS", None, 0),
    ("RUN: true\nRUN: false | true\nRUN: true", "FAIL", "RUN at line 2 failed", 1),
    ("RUN: cd /\nRUN: test $PWD = /", "PASS", None, 0),
    ("RUN: test a \\\nRUN: = a", "PASS", None, 0),
    ("RUN: true\nEND.\nRUN: false", "PASS", None, 0),
    ("RUN: test %(line+1) = 2", "PASS", None, 0),
    ("RUN: false\nXFAIL: *\nREASON: it is so", "XFAIL", "it is so", 0),
    ("RUN: true\nXFAIL: route={{nat.*}} && !os=aix", "XPASS", "expected to fail", 1),
    ("RUN: echo boom; false\nXFAIL: *\nFAILS-WITH: ^bo+m$", "XFAIL", "line 1", 0),
    ("RUN: echo bang; false\nXFAIL: *\nFAILS-WITH: boom", "FAIL", "/boom/", 1),
    ("RUN: false\nREQUIRES: tls, os=aix", "UNSUPPORTED", "requires os=aix", 0),
    ("RUN: false\nUNSUPPORTED: os=aix, runtime=c\nREASON: no", "UNSUPPORTED", "no", 0),
    ("RUN: false\nREQUIRES: hook=context_toc", "UNSUPPORTED", "write context_toc() in", 0),
    ("RUN: sleep 60\nTIMEOUT: 0.2\nXFAIL: *", "TIMEOUT", "0.2 s", 1),
    ("RUN: test -e ../tried || ! touch ../tried\nALLOW_RETRIES: 1", "FLAKYPASS", "try 2", 0),
    ("RUN: false\nALLOW_RETRIES: 2", "FAIL", "line 1", 1),
    ("RUN: not %run sh -c 'echo unsupported no luck >>$BRINGUP_NOTES; exit 1'",
     "UNSUPPORTED", "no luck", 0),
    ("RUN: not %run -e\nXFAIL: *", "UNRESOLVED", "NAME=VALUE", 3),
    ("RUN: %run ./absent", "FAIL", "exit status 127", 1),
    ("RUN: yes", "FAIL", "MiB of output", 1),
    ("RUN: test -z \"$PYTEST_CURRENT_TEST\" && test \"$HOME\" = %T", "PASS", None, 0),
])
def test_verdict(run_tree, text, status, reason, exit_status):
    run = run_tree({"x/a.test": text + "\n"})
    cell = run["x/a.test"]
    assert (cell["status"], run.returncode) == (status, exit_status), run.stdout
    assert reason in cell["reason"] if reason else "reason" not in cell
    assert len(cell.get("output", "")) < 70000


def test_feature_flag(run_tree):
    run = run_tree({"a.test": "REQUIRES: mine\nRUN: true\n"}, "--feature", "mine", "--strict")
    assert run.statuses() == {"a.test": "PASS"}


def test_signals_stay_signals(run_tree):
    run = run_tree({"dies.c": CRASH,
                    "expected.c": "// RUN: %compile && not --crash %exec\n" + CRASH,
                    "not-an-exit.c": "// RUN: %compile && not %exec\n" + CRASH},
                   target="host,arm-hf")
    for target in "host", "arm-hf":
        assert run["dies.c", target]["reason"].startswith("SIGSEGV")
        assert run["expected.c", target]["status"] == "PASS"
        assert run["not-an-exit.c", target]["status"] == "FAIL"
    assert not list(run.folder.rglob("*core*"))


def test_plain_programs(run_tree):
    hello = '#include <stdio.h>\nint main(void) { puts("DRY RUN: hi"); return 0; }\n'
    run = run_tree({"right.c": hello, "right.ok": "DRY RUN: hi\r\n", "bare.c": hello,
                    "wrong.c": hello, "wrong.c.expected": "bye\n",
                    "status.c": "int main(void) { return 3; }\n", "status.reference_output":
                    "exit 3\n", "broken.c": "int main(void) { nonsense }\n"})
    assert run.statuses() == {"right.c": "PASS", "bare.c": "PASS", "wrong.c": "FAIL",
                              "status.c": "PASS", "broken.c": "FAIL"}
    assert "-bye\n+DRY RUN: hi" in run["wrong.c"]["output"]


def test_compile_and_exec_take_their_arguments_or_not(run_tree):
    program = ('#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) '
               '{ return n != 2 || *v[1] != \'x\' || !getenv("LD_X"); }\n')
    run = run_tree({"bare.c": "// RUN: %compile && %exec -e LD_X=1 x\n" + program,
                    "full.c": "// RUN: %compile %s -o %t.b && %exec -e LD_X=1 %t.b x\n" + program},
                   target="arm-hf")
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


def test_ladder(run_tree):
    rungs = {"fails": "RUN: false", "xfails": "RUN: false\nXFAIL: *", "bad": "RUN :",
             "absent": "RUN: true\nREQUIRES: os=aix", "xpasses": "RUN: true\nXFAIL: *"}
    cases = {f"{name}.test": text for name, text in rungs.items()}
    cases.update({f"on-{name}.test": f"NEEDS: {name}.test\nRUN: true" for name in rungs})
    cases["top.test"] = "NEEDS: on-absent.test, on-fails.test\nRUN: true"
    run = run_tree(cases)
    assert [run[f"on-{name}.test"]["status"] for name in rungs] == [
        "BLOCKED", "BLOCKED", "UNRESOLVED", "UNSUPPORTED", "PASS"]
    assert run["top.test"]["status"] == "BLOCKED"
    assert run["top.test"]["reason"].startswith("needs fails.test, which is FAIL")


def test_prerequisites_are_pulled_in(run_cells):
    run = run_cells("cases/boot/hello.cs", "-t", "host", "-r", "mono")
    assert run.statuses() == dict.fromkeys(
        ["boot/exit-status.c", "boot/output.c", "boot/start.cs", "boot/compile.cs", "boot/call.cs",
         "boot/hello.cs"], "PASS")


def test_users_tree_comes_first(run_cells, tmp_path):
    write_tree(tmp_path, {
        "cases/boot/exit-status.c": "// RUN: test %{mine} = 'a b'\n",
        "targets/host/target.ini": "like = host\ndefine-mine = 'a b'\n", "deep/er/.keep": ""})
    run = run_cells("boot/exit-status.c", "-t", "host", cwd=tmp_path / "deep/er")
    assert run.statuses() == {"boot/exit-status.c": "PASS"}
    assert run.cells[0]["source"] == str(tmp_path / "cases/boot/exit-status.c")


def test_any_path_is_safe(tmp_path):
    folder = tmp_path / "it's a \"café\" $HOME `id` %s"
    write_tree(folder, {"a b.c": "// RUN: %cc %s -o %t && %run %t\n"
                                 "// RUN: test -f \"%s\" -a -f '%s' -a -d \"$(echo %S)\"\n"
                                 "// RUN: %compile && %exec\nint main(void) { return 0; }\n"})
    process = bringup("run", folder, "-t", "host,arm-hf,aix-ppc", "-o", folder / "out put")
    assert [cell["status"] for cell in Run(process, folder / "out put").cells] == ["PASS"] * 3


def test_a_trait_is_never_red_for_its_answer(run_tree):
    trait = "TRAIT: it differs\nREASON: do this\n"
    run = run_tree({"holds.test": trait + "RUN: true", "differs.test": trait + "RUN: false",
                    "crashes.c": "// TRAIT: it differs\nint main(void) { __builtin_trap(); }",
                    "other.test": trait + "FAILS-WITH: odd\nRUN: echo even; false",
                    "second.test": trait + "FAILS-WITH: odd\nTRAIT: two\nFAILS-WITH: even\n"
                    "RUN: echo even; false"}, "--no-explain")
    assert run.statuses() == {"holds.test": "PASS", "differs.test": "XFAIL", "crashes.c": "FAIL",
                              "other.test": "FAIL", "second.test": "XFAIL"}
    assert run["differs.test"]["reason"].endswith("it differs; do this")
