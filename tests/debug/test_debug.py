"""`bringup debug`, under the real gdb."""

import re
import shlex
import subprocess

import pytest
from support import PROGRAM, wait_until, write_tree

TRIPLE = """#include <stdio.h>
__attribute__((noinline)) int triple(int x) { return x * 3 + 1; }
int main(int argc, char **argv) { printf("%d\\n", triple(argc + 4241)); return !argv; }
"""

METHODS = """using System;
using System.Runtime.CompilerServices;
namespace Decoy { class Program {
    [MethodImpl(MethodImplOptions.NoInlining)] public static int Tak(int x) { return x; } } }
namespace Real { class Program {
    static int Tak(int x, int y, int z) {
        return y >= x ? z : Tak(Tak(x - 1, y, z), Tak(y - 1, z, x), Tak(z - 1, x, y));
    }
    static void Main() {
        try { object none = null; none.ToString(); } catch (NullReferenceException) {}
        GC.Collect();
        Console.WriteLine(Decoy.Program.Tak(1) + Tak(18, 12, 6));
    } } }
"""


@pytest.fixture
def debug(bringup, tmp_path):
    def run(name, text, *arguments):
        folder = write_tree(tmp_path / "it's é", {name: text})
        return bringup("debug", folder / name, "--batch", *arguments)
    return run


def register(listing, name):
    found = re.search(rf"^{name} +(0x\w+)", listing, re.M)
    assert found, listing
    return int(found[1], 16)


def test_a_case_goes_by_its_name_as_for_run(bringup, tmp_path):
    process = bringup("debug", "boot/output.c", "--batch", cwd=tmp_path)
    assert process.returncode == 0 and "function main" in process.stdout, process.stderr
    assert "is a folder; give one case" in bringup("debug", "boot", cwd=tmp_path).stderr


def test_ending_the_script_spares_the_callers_shell(tmp_path):
    write_tree(tmp_path, {"a.c": TRIPLE})
    shell = subprocess.run(["sh", "-c", '"$0" debug a.c -t host --batch; echo status $?', PROGRAM],
                           cwd=tmp_path, start_new_session=True, capture_output=True, text=True,
                           timeout=120)
    assert shell.stdout.endswith("status 0\n"), shell.stderr


@pytest.mark.parametrize("target, argument, instruction", [
    ("host", "rdi", "lea"), ("host --shell host=sh", "rdi", "lea"), ("arm-hf", "r0", "add.w"),
    ("ppc64", "r3", "blr"), ("aix-ppc", "r3", "mulli")])
def test_stops_at_a_functions_entry(debug, target, argument, instruction):
    process = debug("triple.c", TRIPLE, "--break", "triple", "-t", *target.split())
    assert process.returncode == 0, process.stderr
    assert register(process.stdout, argument) == 4242
    assert re.search(r"^=> 0x\w+ <\w*\+0>", process.stdout, re.M)
    assert instruction in process.stdout


@pytest.mark.parametrize("target, arguments, entry", [
    ("host", "rdi rsi rdx", "sub"), ("arm-hf", "r0 r1 r2", r"e92d\w{4}\s+push")])
def test_stops_at_a_jit_compiled_method(debug, target, arguments, entry):
    process = debug("tak.cs", METHODS, "--break", "Real.Program:Tak", "-t", target)
    assert process.returncode == 0, process.stderr
    assert [register(process.stdout, name) for name in arguments.split()] == [18, 12, 6]
    assert re.search(rf"^=> .*{entry}", process.stdout, re.M)


@pytest.mark.parametrize("target", ["arm-hf", "aix-ppc"])
def test_stops_in_a_module_that_is_loaded_later(debug, tmp_path, target):
    text = """// RUN: %cc %shared -DMODULE %s -o %t%so && %cc %s -o %t && %run %t %t%so
#include <dlfcn.h>
#ifdef MODULE
int late(int x) { return x + 1; }
#else
int main(int argc, char **argv)
{
    return ((int (*)(int))dlsym(dlopen(argv[argc - 1], RTLD_NOW), "late"))(77) != 78;
}
#endif
"""
    process = debug("late.c", text, "--break", "late", "-t", target)
    assert process.returncode == 0, process.stderr
    assert register(process.stdout, "r0" if target == "arm-hf" else "r3") == 77


@pytest.mark.parametrize("target, argument", [("host", "rdi"), ("arm-hf", "r0")])
def test_arguments_input_and_variables_are_kept(debug, tmp_path, target, argument):
    text = """// RUN: %cc %s -o %t
// RUN: echo 100 | A=20 not %run -e B=3 %t '4000 x' > /dev/null || true
// RUN: touch %S/went-on
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) int sum(int x) { return x % 7; }
int main(int argc, char **argv)
{
    int x = 0;
    return scanf("%d", &x) + sum(x + atoi(getenv("A")) + atoi(getenv("B")) + atoi(argv[argc - 1]));
}
"""
    process = debug("sum.c", text, "--break", "sum", "-t", target)
    assert register(process.stdout, argument) == 4123, process.stderr
    assert not list(tmp_path.glob("*/went-on"))


@pytest.mark.parametrize("name, text, arguments, message", [
    ("a.c", TRIPLE, "--break absent -t host", "absent was never reached"),
    ("a.c", TRIPLE, "--break absent -t aix-ppc", "absent was never reached"),
    ("a.cs", METHODS, "--break Other:Tak -t host", "Other:Tak was never reached"),
    ("a.c", "int main(void) { for (;;); }", "--break f --timeout 3", "not reached in 3 s"),
    ("a.c", "int main(void) {", "", "the build failed"),
    ("a.c", "// RUN: true\n", "", "no program to debug"),
    ("a.c", TRIPLE, "-t netbsd-x86", "build-only"),
], ids=range(7))
def test_says_why_it_did_not_stop(debug, name, text, arguments, message):
    process = debug(name, text, *arguments.split())
    assert process.returncode and not process.stdout
    assert message in process.stderr


def test_a_case_checks_its_own_code(run_tree):
    script = """// RUN: %cc %s -o %t -DFACTOR=3
// RUN: %{bringup} debug %s --break scale --batch | FileCheck %s --check-prefix=THREE
// RUN: %cc %s -o %t -DFACTOR=SECOND
// RUN: %{bringup} debug %s --break scale --batch > %t.out
// RUN: FileCheck %s --check-prefix=SEVEN < %t.out
// THREE: mulli r3,r3,3
// SEVEN: mulli r3,r3,7
__attribute__((noinline)) int scale(int x) { return x * FACTOR; }
int main(int argc, char **argv) { return scale(argc - 1) + !argv; }
"""
    run = run_tree({"right.c": script.replace("SECOND", "7"),
                    "wrong.c": script.replace("SECOND", "11")}, target="aix-ppc")
    assert run.statuses() == {"right.c": "PASS", "wrong.c": "FAIL"}, run.stdout
    assert "line 5" in run["wrong.c"]["reason"]


@pytest.mark.parametrize("target", ["arm-hf", "host --shell host=sh"])
def test_the_prompt_has_the_terminal_whatever_the_script_redirects(tmp_path, target):
    write_tree(tmp_path, {"spin.c": """// RUN: %cc %s -o %t
// RUN: %run %t < /dev/null 2>&1 | cat > %t.out
#include <stdio.h>
volatile int turns = 6;
int main(void) { puts("spinning"); fflush(stdout); for (;;) turns++; }
"""})

    def tmux(*words):
        return subprocess.run(["tmux", "-S", "socket", *words], cwd=tmp_path, text=True,
                              capture_output=True, timeout=60).stdout

    def converse(*keys, until):
        tmux("send-keys", *keys)
        wait_until(lambda: until in tmux("capture-pane", "-p", "-J"))
    program = shlex.quote(str(PROGRAM))
    command = f"trap : INT; {program} debug spin.c -t {target}; echo ended $?; read line"
    tmux("new-session", "-d", "-x", "150", "-y", "100", "sh", "-c", command)
    try:
        converse("", until="(gdb)")
        converse("print turns * 7", "Enter", until="= 42")
        converse("continue", "Enter", until="\nspinning")
        converse("C-c", until="received signal")
        converse("quit", "Enter", until="ended 0")
    finally:
        tmux("kill-server")


# The first fault is on purpose, and Mono recovers from it.
FAULTS_TWICE = """class Program {
    [System.Runtime.InteropServices.DllImport("libc")] static extern int puts(System.IntPtr text);
    static object none;
    static void Main() {
        try { none.ToString(); } catch (System.NullReferenceException) {}
        puts((System.IntPtr)64);
    }
}
"""


@pytest.mark.parametrize("target", ["host", pytest.param("arm-hf", marks=pytest.mark.full)])
def test_the_prompt_is_at_the_fault_that_mono_dies_of(bringup, tmp_path, target):
    write_tree(tmp_path, {"a.cs": FAULTS_TWICE})
    process = bringup("debug", tmp_path / "a.cs", "--break", "Program:Later", "-t", target,
                      input="info symbol $pc\nbacktrace 1\n")
    assert "does not recover from this SIGSEGV" in process.stdout, process.stdout + process.stderr
    assert re.search(r"#0 .*(strlen|libc\.so)", process.stdout), process.stdout


def test_a_batch_names_an_earlier_fault(debug):
    process = debug("a.c", "int main(void) { return *(volatile int *)8; }\nvoid late(void) {}\n",
                    "--break", "late")
    assert process.returncode == 1 and "the program faulted first" in process.stderr
    assert re.search(r"=> 0x\w+ <main\S*>:\s+mov", process.stderr)
