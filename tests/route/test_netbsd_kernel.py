"""netbsd-x86 on a real NetBSD kernel. `make test-netbsd MIRROR=URL` makes the guest, and runs
these tests."""

import json
import os
import re
import shutil
import subprocess

import pytest
from support import ROOT, Run, bringup, write_tree

pytestmark = pytest.mark.netbsd
GUEST = ("-t", "netbsd-x86", "--route", "vm")
PROGRAMS = {
    "null.c": """__attribute__((noinline)) int get(int *p) { return *p + 1; }
        int main(int count, char **words) { return 2 * get((int *)(count + 7)); }""",
    "deadlock.c": """// TIMEOUT: 0.6
        #include <pthread.h>
        pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        void *worker(void *unused) { pthread_mutex_lock(&lock); return unused; }
        int main(void) { pthread_t thread; pthread_mutex_lock(&lock);
            pthread_create(&thread, 0, worker, 0); pthread_join(thread, 0); return 0; }""",
    "emulation.c": "#include <signal.h>\nint main(void) { return raise(SIGEMT); }",
    "privileged.c": 'int main(void) { __asm__ volatile("hlt"); }',
    "memory.c": """#include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        char *volatile kept;
        int main(void) { memset(kept = malloc(60 << 20), 1, 60 << 20); sleep(2); return 0; }""",
    "greedy.c": """#include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        char *volatile kept;
        int main(void) { memset(kept = malloc(200 << 20), 1, 200 << 20); sleep(9); return 0; }""",
    "in-handler.c": """// TIMEOUT: 1
        #include <signal.h>
        int *volatile nowhere = (int *)8;
        void on_fault(int number) { nowhere[1] = number; }
        int main(void) { signal(SIGSEGV, on_fault); return *nowhere; }""",
    "core.test": "RUN: %cc %S/null.c -o null && %run sh -c 'ulimit -c unlimited; ./null; true'",
}


@pytest.fixture(scope="module")
def faulty(run_cells, tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    write_tree(tree / "cases", PROGRAMS)
    for name in "high-byte.c", "wide-shift.c":
        shutil.copy(ROOT / "tests/fixtures/faults" / name, tree / "cases")
    return run_cells("cases", *GUEST, "--keep", "--memory-limit", 150, cwd=tree)


def test_every_cell_of_the_ladder_is_explained(run_cells):
    run = run_cells(*GUEST, "-r", "c", timeout=1800)
    red = {cell["case"]: cell for cell in run.cells
           if cell["status"] not in ("PASS", "XFAIL", "UNSUPPORTED", "BLOCKED")}
    # The dynamic linker of NetBSD 6.99 crashes on a module's thread-local variable.
    if "profiler/module-tls.c" in red:
        assert "___tls_get_addr" in red.pop("profiler/module-tls.c")["evidence"]["headline"]
    assert not red, run.stdout
    assert list(run.statuses().values()).count("PASS") > 80
    for trait in "signal/copied-sigcontext.c", "invoke/small-struct-result.c":
        assert run[trait]["status"] == "XFAIL"


def test_facts_are_right():
    facts = json.loads(bringup("facts", *GUEST, "--json").stdout)["facts"]
    assert facts["page-size"]["value"] == "4096"
    assert facts["context-pc"]["value"] == "_UC_MACHINE_PC(uc)"


@pytest.mark.parametrize("command", ["abi", "codegen"])
def test_the_control_finds_nothing(command, tmp_path):
    run = Run(bringup(command, *GUEST, "-o", tmp_path, timeout=3000), tmp_path)
    assert run.returncode == 0, run.stdout
    assert list(run.statuses().values()).count("PASS") >= 400


def test_a_crash_has_its_evidence(faulty):
    evidence = faulty["null.c"]["evidence"]
    assert evidence["address"] == "0x8" and evidence["registers"]["eax"] == "0x8"
    assert re.search(r"get\+.*null.c:1.*main\+", " ".join(evidence["backtrace"]))
    assert faulty["null.c"]["cause"]["id"] == "null-dereference"


def test_a_hang_has_each_threads_stack(faulty):
    stacks = " ".join(faulty["deadlock.c"]["evidence"]["backtrace"])
    assert stacks.count("lwp_park") == 2 and "pthread" in stacks


def test_signals_keep_their_names_and_no_stale_address_is_shown(faulty):
    assert faulty["emulation.c"]["signal"] == "SIGEMT"
    assert "address" not in faulty["privileged.c"]["evidence"]


def test_experiments_name_causes(faulty):
    assert faulty["high-byte.c"]["cause"]["id"] == "char-sign"
    assert faulty["wide-shift.c"]["suspects"][0]["id"] == "word-size"


def test_the_memory_limit_counts_in_the_right_unit(faulty):
    assert faulty["memory.c"]["status"] == "PASS"
    assert faulty["greedy.c"]["manner"] == "limit"


def test_a_crash_inside_a_handler_is_put_down_to_the_first_fault(faulty):
    headline = faulty["in-handler.c"]["evidence"]["headline"]
    assert re.match(r"SIGSEGV at \w+ in main", headline) and "exit status" not in headline


def test_under_pax_the_refusal_is_named_and_the_way_out_is_tried(run_cells, tmp_path):
    """Before NetBSD 8, PaX is off by default and knows no PROT_MPROTECT."""
    write_tree(tmp_path, {"cases/boot/exit-status.c":
                          "// RUN: %run /sbin/sysctl -w security.pax.mprotect.global=1\n"})
    run = run_cells("invoke/generated-code.c", "memory/dual-mapping.c", *GUEST, cwd=tmp_path)
    refused = run["invoke/generated-code.c"]
    assert refused["status"] == "PASS" or refused["cause"]["id"] == "writable-code-refused"
    assert run["memory/dual-mapping.c"]["status"] == "PASS"


def test_a_core_is_read(faulty):
    core, = faulty.folder.glob("cells/*/*/core.test/**/null.core")
    said = bringup("explain", core).stdout
    assert re.search(r"SIGSEGV at \w+ in get\+", said) and "[null-dereference]" in said


def test_a_program_whose_threads_fault_as_it_exits_is_explained_without_a_hang(tmp_path):
    """On NetBSD 6.99, each of Go's threads gets a SIGSYS, and the first one exits."""
    write_tree(tmp_path, {"a.go": "package main\nfunc main() { panic(1) }\n"})
    subprocess.run(["go", "build", "a.go"], cwd=tmp_path, check=True, timeout=300,
                   env={**os.environ, "GOOS": "netbsd", "GOARCH": "386"})
    for _ in range(4):
        explained = bringup("exec", "--explain", *GUEST, "./a", cwd=tmp_path, timeout=120)
        assert explained.returncode == 2
