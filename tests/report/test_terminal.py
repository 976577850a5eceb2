"""What a person sees."""

import os
import pty
import re
import subprocess

from support import PROGRAM, write_tree

CASES = {"one/good.test": "RUN: true", "two/bad.test": "RUN: printf 'oops\\033[2J\\377'; false"}


def on_a_terminal(folder, command=("run", "cases"), **variables):
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"], **variables}
    subprocess.run([PROGRAM, *command, "-t", "host"], cwd=folder, stdout=theirs,
                   env=environment, timeout=60)
    os.close(theirs)
    screen = b""
    with open(ours, "rb", buffering=0) as terminal:
        while b"results are in" not in screen:
            screen += terminal.read(65536)
    return screen.decode()


def test_terminal(tmp_path):
    write_tree(tmp_path / "cases", CASES)
    screen = on_a_terminal(tmp_path)
    assert "/2 cells" in screen and "(native)" in screen
    assert "\033[32m✓1" in screen and "\033[1;31m✗1" in screen
    plain = on_a_terminal(tmp_path, NO_COLOR="1")
    assert "✗1" in plain and "\033" not in plain.replace("\033[K", "")
    assert (tmp_path / "reports/latest/results.json").exists()


def test_the_progress_line_names_what_runs_and_counts_what_has_failed(tmp_path):
    waits = f"RUN: until grep -q FAIL {tmp_path}/out/journal.jsonl; do sleep 0.1; done; sleep 1.2"
    write_tree(tmp_path / "cases", {"slow.test": waits, "bad.test": "RUN: false"})
    screen = on_a_terminal(tmp_path, ("run", "cases", "-j2", "--no-explain", "-o", "out"))
    assert re.search(r"\r1/2 cells, 1 failed, \d+ s: host slow.test \[c\]\033", screen)


def test_a_sweep_says_what_it_is_doing(tmp_path):
    screen = on_a_terminal(tmp_path, ("codegen", "-r", "c", "--kind", "switch"))
    assert re.search(r"\r\d+ programs, 0 failed, \d+ s: sweeping c on host\033", screen)


def test_pipe_and_repeat_command(run_tree, tmp_path):
    run = run_tree(CASES)
    assert run.stdout.isascii() and "\033" not in run.stdout
    assert "PASS  host (native)  one/good.test  [c]\n" in run.stdout
    assert "output    oops\\x1b[2J\\xff" in run.stdout
    again = subprocess.run(run["two/bad.test"]["repeat"], shell=True, cwd=tmp_path, text=True,
                           capture_output=True, timeout=60)
    assert again.returncode == 1 and "1 cell: 1 FAIL" in again.stdout


def test_a_missing_tool_is_named_and_the_others_run(run_tree, bringup, tmp_path):
    write_tree(tmp_path, {"targets/mine/target.ini": "like = arm-hf\ncc = no-such-gcc\n"})
    run = run_tree({"a.test": "RUN: true"}, target="mine,host")
    assert [cell["status"] for cell in run.cells] == ["PASS", "UNSUPPORTED"]
    assert "mine did not run c: not installed: no-such-gcc; run `bringup setup mine" in run.stdout
    doctor = bringup("doctor", "mine", "-r", "c", cwd=tmp_path)
    assert doctor.returncode == 1 and "no-such-gcc" in doctor.stdout


def test_doctor_list_help_and_version(bringup):
    doctor = bringup("doctor", "arm-hf")
    assert doctor.returncode == 0 and "boot/hello.cs PASS" in doctor.stdout
    listing = bringup("list").stdout
    assert all(word in listing for word in ("aix-ppc", "stand-in", "mono", "invoke/raw-entry.c"))
    assert "doctor" in bringup("--help").stdout and "--timeout" in bringup("run", "-h").stdout
    assert bringup("--version").stdout.startswith("bringup 0.")


def test_the_next_step_tests_the_same_build(run_cells):
    run = run_cells("codegen/switch.test", "-t", "host", "-r", "c", "--cflags", "-O2 -w")
    assert " codegen -t host -r c --minutes 5 --cflags '-O2 -w'\n" in run.stdout


def test_the_summary_leads_with_the_next_step(run_tree):
    run = run_tree({
        "boot/a.test": "RUN: false", "gc/b.test": "NEEDS: boot/a.test\nRUN: true",
        "data/c.test": "TRAIT: it is odd\nREASON: allow for that\nRUN: false",
        "data/d.test": "XFAIL: *\nREASON: it drops a carry\nRUN: false",
        "data/e.test": "TRAIT: it is even\nRUN: true"})
    for text in run.stdout, (run.folder / "matrix.md").read_text():
        assert "c passes 1, fails boot/a.test, has 1 blocked" in text
        assert "1 bug in c, 1 trait" in text and "it is odd: allow for that" in text
        assert "c: it drops a carry" in text and "it is even" not in text
    assert f"next:  {run['boot/a.test']['repeat']}\n" in run.stdout


def test_kinds_look_different_and_what_does_not_apply_is_left_out(tmp_path):
    write_tree(tmp_path / "cases", {
        "one/trait.test": "TRAIT: it is odd\nRUN: false", "one/bug.test": "XFAIL: *\nRUN: false",
        "one/qemu.test": "XFAIL: *\nEMULATOR-BUG: qemu=7\nRUN: false",
        "one/elsewhere.test": "REQUIRES: os=aix\nRUN: true"})
    screen = on_a_terminal(tmp_path, NO_COLOR="1")
    assert "host c  ◇1 ▲1 ≈1\r\n" in screen and "✗" not in screen
