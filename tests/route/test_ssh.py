"""The ssh route, against a real sshd."""

import os
import shutil
import signal
import subprocess

import pytest
from sshd import Sshd
from support import PROGRAM, ROOT, is_alive, wait_until, write_tree

ON_HOST = {"targets/host/local.ini": "[ssh]\ncc-on-host = yes\n"}
CRASH = "int main(void) { return *(volatile int *)8; }\n"


@pytest.fixture
def box(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("box")) as server:
        yield server


@pytest.mark.parametrize("settings", [{}, ON_HOST], ids=["cross", "on-host"])
def test_the_ladder_is_the_same_as_here(run_cells, box, tmp_path, settings):
    selection = ["boot", "profiler", "invoke", "-t", "host", "-r", "c"]
    there = run_cells(*selection, *box.flags, cwd=write_tree(tmp_path, settings))
    assert there.statuses() == run_cells(*selection).statuses(), there.stdout
    assert {cell["route"] for cell in there.cells} == {"ssh"}
    assert there.results["run"]["lanes"][0]["uname"].startswith("Linux")
    assert len(box.connections()) == 1 and box.is_clean()


def test_files_streams_and_endings(run_tree, box):
    run = run_tree({
        "there.test": f"RUN: %run sh -c 'pwd >where; case $PWD in {box.scratch}/*) ;; "
                      "*) exit 1;; esac'\nRUN: test -s where",
        "paths.test": "RUN: test \"$(%run echo -L%t %s)\" = \"-L%t %s\"",
        "streams.test": "RUN: head -c 3000000 /dev/urandom >in\n"
                        "RUN: %run cat <in | %run sh -c 'cat; echo err >&2' >out 2>err\n"
                        "RUN: cmp in out && test $(cat err) = err",
        "files.test": "RUN: mkdir d && echo 1 >d/a && echo 2 >gone && ln -s d/a link\n"
                      "RUN: %run sh -c 'cat link %S/Inputs/x >d/b; echo 9 >d/a;rm gone;ln -s d l'\n"
                      "RUN: test \"$(cat l/a d/b | xargs)\" = '9 1 3' -a ! -e gone\n"
                      "RUN: rm d/b && echo 8 >d/a && %run sh -c 'test ! -e d/b && grep 8 d/a'",
        "Inputs/x": "3\n",
        "variables.test": "RUN: env A=1 %run -e B=2 sh -c 'test $A$B$SSH_CLIENT = 12'",
        "status.test": "RUN: %run sh -c 'exit 139'", "signal.c": CRASH,
        "noted.c": '#include <bringup/case.h>\nint main(void) { unsupported("no"); }\n',
        "slow.test": "RUN: %run sleep 600\nTIMEOUT: 0.5",
    }, *box.flags, "-j", 4)
    reasons = {cell["case"]: cell.get("reason") for cell in run.cells if cell["status"] != "PASS"}
    assert reasons.pop("signal.c").startswith("SIGSEGV")
    assert reasons == {"status.test": "RUN at line 1 failed (exit status 139)", "noted.c": "no",
                       "slow.test": "still running after 0.5 s"}, run.stdout


@pytest.mark.parametrize("shell", ["ksh", "csh", "busybox"])
def test_sparse_hosts(run_tree, tmp_path_factory, shell):
    folder, tools = tmp_path_factory.mktemp("box"), tmp_path_factory.mktemp("bin")
    for tool in "cat", "mkdir", "chmod", "rm":
        (tools / tool).symlink_to(shutil.which("busybox"))
    (tools / "sh").symlink_to(shutil.which("ksh" if shell == "ksh" else "busybox"))
    login_shell = shutil.which(shell) + (" sh" if shell == "busybox" else "")
    login = (f"printf 'Welcome!\\nNo newline here'; echo noise >&2\n"
             f'PATH={tools} exec {login_shell} -c "$SSH_ORIGINAL_COMMAND"')
    with Sshd(folder, login) as box:
        run = run_tree({"a.c": '#include <stdio.h>\nint main(void) { puts("hi"); }\n',
                        "a.ok": "hi\n"}, *box.flags)
        assert run.statuses() == {"a.c": "PASS"}, run.stdout
        assert box.is_clean()


def test_any_command_that_gives_a_shell(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "[ssh]\nshell = env -i busybox sh\n"})
    run = run_tree({"a.c": "int main(void) { return 0; }\n"})
    assert (run.cells[0]["status"], run.cells[0]["route"]) == ("PASS", "ssh")


@pytest.mark.parametrize("target", ["netbsd-x86", "aix-ppc", "arm-hf"])
def test_a_host_must_be_what_the_target_says(run_cells, box, target):
    run = run_cells("boot", "-r", "c", "-t", target, *box.flags, "--host", f"{target}=box")
    assert run.returncode == 3 and "PASS" not in run.statuses().values()
    assert f"it is linux on x86_64, and {target} needs" in run["boot/exit-status.c"]["reason"]
    assert box.is_clean()


def test_host_keys_are_checked(run_tree, box):
    (box.folder / "known_hosts").write_text("box " + (box.folder / "user.pub").read_text())
    run = run_tree({"a.test": "RUN: not %run true\nXFAIL: *"}, *box.flags)
    assert run.returncode == 3 and "Host key verification failed" in run.cells[0]["reason"]
    assert not box.connections()


def cutter(box, tmp_path, how="KILL"):
    """A command that cuts the link that it runs over, and then waits to be killed."""
    return (f"echo $$ >>{tmp_path}/pids; kill -{how} $(tail -n 1 {box.folder}/connections); "
            "exec sleep 600")


def left_nothing(box, tmp_path):
    pids = [int(pid) for pid in (tmp_path / "pids").read_text().split()]
    wait_until(lambda: box.is_clean() and not any(map(is_alive, pids)), 30)
    return True


def test_a_lost_link_is_retried(run_tree, box, tmp_path):
    once = f"test -e {tmp_path}/pids || {{ {cutter(box, tmp_path)}; }}"
    run = run_tree({"a.test": f"RUN: %run sh -c '{once}'"}, *box.flags)
    assert run.statuses() == {"a.test": "PASS"} and len(box.connections()) == 2
    assert left_nothing(box, tmp_path)


def test_a_lost_link_is_never_a_verdict(run_tree, box, tmp_path):
    run = run_tree({"a.test": f"RUN: not %run sh -c '{cutter(box, tmp_path)}'",
                    "b.test": "RUN: %run true"}, *box.flags, "-j", 1)
    assert run.statuses() == {"a.test": "UNRESOLVED", "b.test": "PASS"} and run.returncode == 3
    assert "lost the link" in run["a.test"]["reason"] and left_nothing(box, tmp_path)


def test_a_silent_link_is_not_a_timeout(run_tree, box, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini": "link-timeout = 3\n"})
    once = f"test -e {tmp_path}/pids || {{ {cutter(box, tmp_path, 'STOP')}; }}"
    try:
        run = run_tree({"a.test": f"RUN: %run sh -c '{once}'\nTIMEOUT: 2"}, *box.flags)
        assert run.statuses() == {"a.test": "PASS"} and left_nothing(box, tmp_path)
    finally:
        os.kill(box.connections()[0], signal.SIGKILL)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_run_clears_the_host(box, tmp_path, how):
    pids = tmp_path / "pids"
    write_tree(tmp_path, {"a.test": f"RUN: %run sh -c 'trap \"\" TERM HUP; setsid sleep 600 & "
                                    f"echo $$ $! >{pids}; wait'"})
    run = subprocess.Popen([PROGRAM, "run", "a.test", "-t", "host", *box.flags], cwd=tmp_path,
                           stdout=subprocess.DEVNULL, start_new_session=True)
    wait_until(lambda: pids.exists() and pids.read_text())
    os.killpg(run.pid, how)
    assert run.wait(60) == -how and left_nothing(box, tmp_path)


@pytest.mark.parametrize("target", ["arm-linux-gnueabihf", "powerpc64-linux-gnu"])
def test_the_agent_is_c89(target):
    subprocess.run([f"{target}-gcc", "-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2",
                    "-c", "-o/dev/null", ROOT / "harness/agent/agent.c"], check=True, timeout=60)


def test_the_agent_builds_for_netbsd(run_tree):
    run = run_tree({"a.test": f"RUN: %cc {ROOT}/harness/agent/agent.c -o %t"}, target="netbsd-x86")
    assert run.statuses() == {"a.test": "BUILT"}, run.stdout
