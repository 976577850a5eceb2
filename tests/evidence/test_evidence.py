"""What is gathered from a failed cell, on each route. test_causes.py tests what is made of it."""

import pytest
from support import bringup, write_tree

PROLOGUE = """#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
static sigjmp_buf back;
static int faults;
__attribute__((noinline)) void first(void) { *(volatile int *)16 = 1; }
__attribute__((noinline)) void second(void) { *(volatile int *)32 = 1; }
static void on_fault(int number) { if (!faults++) siglongjmp(back, 1); GIVE_UP; }
static void survive_one(void) {
    struct sigaction action = {.sa_handler = on_fault};
    sigaction(SIGSEGV, &action, 0);
    if (!sigsetjmp(back, 1)) first();
}
"""


def program(main, give_up="abort()"):
    return PROLOGUE.replace("GIVE_UP", give_up) + f"int main(void) {{ {main}; return 0; }}\n"


CASES = {
    "plain.c": program("second()"),
    "aborts.c": program("survive_one(); second()"),
    "exits.c": program("survive_one(); second()", "_exit(3)"),
    # The stand-in looks for a library only along LIBPATH.
    "recovered.c": "// RUN: %compile && LIBPATH=. %exec\n" + program(
        'survive_one(); dlopen("libnowhere.so", RTLD_NOW); return 40 + faults'),
    "hangs.c": "// TIMEOUT: 1\n" + program(
        "sigset_t set; sigemptyset(&set); sigaddset(&set, SIGUSR1); "
        "pthread_sigmask(SIG_BLOCK, &set, 0); pthread_kill(pthread_self(), SIGUSR1); "
        "for (volatile int spin = 1; spin;) continue"),
}
LANES = {"native": ["-t", "host"], "qemu-user": ["-t", "arm-hf"], "stand-in": ["-t", "aix-ppc"],
         "ssh": ["-t", "host", "--shell", "host=sh"]}


@pytest.fixture(scope="module", params=LANES)
def run(request, run_cells, tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("evidence"), CASES)
    return run_cells(".", *LANES[request.param], "--cflags=-w", cwd=folder)


@pytest.mark.parametrize("case", ["plain.c", "aborts.c", "exits.c"])
def test_the_fault_that_was_not_survived(run, case):
    seen = run[case]["evidence"]
    assert (seen["signal"], seen["address"]) == ("SIGSEGV", "0x20")
    assert " second" in seen["backtrace"][0] and " main+" in seen["backtrace"][1]
    assert seen["pc"] in seen["registers"].values() and seen["code"][0].startswith("=>")
    assert seen["call"] and any("r-x" in line for line in seen["map"])


def test_a_survived_fault_is_not_blamed(run):
    """The status shows that there was a fault, and the library that the program was watched."""
    cell = run["recovered.c"]
    assert "exit status 41" in cell["reason"] and cell["evidence"]["not_found"] == ["libnowhere.so"]
    assert "signal" not in cell["evidence"] and "cause" not in cell


def test_a_hang(run):
    masks, top, *_ = run["hangs.c"]["evidence"]["backtrace"]
    assert masks.endswith("signals blocked: SIGUSR1; pending: SIGUSR1") and " main+" in top


def test_nothing_is_left_behind(run):
    assert not [path for path in run.folder.rglob("*")
                if "core" in path.name or "recorder" in path.name or path.name == "first-work"]


def test_a_rerun_changes_no_verdict_and_a_pass_needs_none(run_tree, tmp_path):
    run = run_tree({"once.test": f"RUN: %run sh -c 'test -e {tmp_path}/x || ! touch {tmp_path}/x'",
                    "good.test": f"RUN: %run sh -c 'echo >>{tmp_path}/count'"})
    assert run.statuses() == {"once.test": "FAIL", "good.test": "PASS"}
    assert "did not fail in the same way" in run.stdout
    assert (tmp_path / "count").read_text() == "\n"


def test_exec_explain():
    process = bringup("exec", "-t", "host", "--explain", "--", "sh", "-c", "cat; kill -BUS $$",
                      input="text")
    assert (process.returncode, process.stdout) == (-7, "text") and "SIGBUS at 0x" in process.stderr


def test_confirm(run_tree, tmp_path):
    """The "emulator" here fails one program that the "host" passes."""
    write_tree(tmp_path, {"targets/mine/target.ini":
                          "like = host\nroute = qemu-user\nemulator = env EMULATED=1\n"})
    cases = {"theirs.c": '#include <stdlib.h>\nint main(void) { return !!getenv("EMULATED"); }',
             "ours.c": "int main(void) { return 1; }"}
    flags = ["--confirm", "--no-explain", "--route", "qemu-user"]
    run = run_tree(cases, *flags, "--shell", "mine=sh", target="mine")
    assert [(cell["status"], cell["confirm"]["agrees"]) for cell in run.cells] == [
        ("FAIL", True), ("FAIL", False)]
    assert "ssh disagrees: it passes there, so suspect qemu-user" in run.stdout
    assert "no more faithful route" in run_tree(cases, *flags, target="mine").stdout


def test_a_target_with_no_tracer_gets_evidence_from_a_handler(run_tree, tmp_path):
    (tmp_path / "targets/untraced").mkdir(parents=True)
    (tmp_path / "targets/untraced/target.ini").write_text("[target]\nlike = host\ntracer =\n")
    run = run_tree({"a.c": "int main(int count, char **words) { return *(int *)(count + 7L); }",
                    "b.c": "// TIMEOUT: 0.5\nint main(void) { for (;;); }"}, target="untraced")
    assert run["a.c"]["evidence"]["address"] == "0x8"
    assert "in main+" in run["a.c"]["evidence"]["headline"]
    assert "host's debugger" in " ".join(run["b.c"]["evidence"]["remarks"])


def test_a_value_near_the_top_of_memory_does_not_stall_the_recording(run_tree):
    source = "int main(void) { volatile long near_top = -300; return *(volatile int *)near_top; }"
    cell = run_tree({"top.c": source})["top.c"]
    assert "0xfffffffffffffed4" in cell["reason"] + str(cell["evidence"]), cell
    assert any("main" in frame for frame in cell["evidence"]["backtrace"])


def test_a_fault_that_its_handler_turns_into_a_call(run_tree):
    """Mono 6.12 does this on x86-64, and keeps the context on its heap."""
    cell = run_tree({"a.c": """#define _GNU_SOURCE
        #include <signal.h>
        #include <stdlib.h>
        static char spare[1 << 16];
        static void on_fault(int number, siginfo_t *about, void *context) {
            greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
            registers[REG_RSP] = (registers[REG_RSP] & ~15) - 8;
            *(greg_t *)registers[REG_RSP] = registers[REG_RIP];
            registers[REG_RIP] = (greg_t)abort;
        }
        int main(int count, char **words) {
            sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
            sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault,
                                                   .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
            return *(volatile int *)(long)count;
        }"""})["a.c"]
    headline = cell["evidence"]["headline"]
    assert headline.startswith("SIGSEGV at") and " in main+" in headline
