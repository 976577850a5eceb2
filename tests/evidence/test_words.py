"""What a runtime says as it gives up, programs for another CPU, and hidden copies of libraries."""

import subprocess

import pytest
from support import write_tree

PIPED = "// RUN: %cc %s -o %t && %run %t 2>&1 | FileCheck %s\n// CHECK: done\n"
HEADERS = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"


def program(body):
    return f"{PIPED}{HEADERS}int main(int count) {{ {body} }}\n"


# Experiments would only cost time here.
CASES = {
    "targets/host/local.ini": "[target]\nexperiment-runs = 1\n",
    "cases/assert.c": program("assert(count == 2);"),
    "cases/named.c": program('fputs("unknown opcode mul_high in emit_op\\n", stderr); abort();'),
    "cases/parser.c": program('fputs("unknown opcode ping in frame\\n", stderr); abort();'),
    "cases/number.c": program('fputs("unknown opcode 0x1000000\\n", stderr); abort();'),
    "cases/printed.c": program('puts("* Assertion: unknown opcode mul_high"); return 1;'),
    "cases/silent.c": program("abort();"),
    "cases/stack.c": program("char bytes[16] = {0}; ((void (*)(void))bytes)();"),
    "cases/wild.c": program("return *(volatile int *)0x8000000000000000;"),
    "cases/abort.cs": """// RUN: %compile
// RUN: %exec 2>&1 | FileCheck %s
// CHECK: done
class Program {
    [System.Runtime.InteropServices.DllImport("__Internal")]
    static extern void monoeg_g_log(string domain, int level, string text);
    static void Main() { monoeg_g_log(null, 4, "no room for the trampoline"); }
}
""",
    # On a thread of its own, nothing catches the error.
    "cases/panic.lua": """-- RUN: %exec 2>&1 | FileCheck %s
-- CHECK: done
local ffi = require "ffi"
ffi.cdef [[void *luaL_newstate(void); void lua_pushstring(void *, const char *);
int lua_error(void *), pthread_create(long *, void *, void *, void *), pthread_join(long, void *);]]
local state, thread = ffi.C.luaL_newstate(), ffi.new "long[1]"
ffi.C.lua_pushstring(state, "out of luck")
ffi.C.pthread_create(thread, nil, ffi.cast("void *", ffi.C.lua_error), state)
ffi.C.pthread_join(thread[0], nil)
""",
    "lib.c": "int old(void) { return 0; }\n#ifdef NEW\nint added(void) { return 0; }\n#endif\n",
    "user.c": "int added(void); int main(void) { return added(); }\n",
}


def compile_in(folder, *command):
    subprocess.run(command, cwd=folder, check=True, timeout=60)


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("words"), CASES | {"old/x": "", "new/x": ""})
    compile_in(folder, "cc", "-shared", "-fPIC", "lib.c", "-o", "old/libv.so")
    compile_in(folder, "cc", "-shared", "-fPIC", "-DNEW", "lib.c", "-o", "new/libv.so")
    compile_in(folder, "cc", "user.c", "-Lnew", "-lv", "-o", "user")
    compile_in(folder, "arm-linux-gnueabihf-gcc", "-DNEW", "user.c", "lib.c", "-o", "foreign")
    return write_tree(folder, {
        "cases/foreign.test": f"RUN: %run {folder}/foreign\n",
        "cases/hidden.test":
            f"RUN: %run -e LD_LIBRARY_PATH={folder}/old:{folder}/new {folder}/user\n",
        "cases/stale.test": f"RUN: %run -e LD_LIBRARY_PATH={folder}/old {folder}/user\n"})


@pytest.fixture(scope="module")
def run(run_cells, tree):
    return run_cells("cases", "-t", "host", cwd=tree)


@pytest.mark.parametrize("case, words", [
    ("assert.c", "main: Assertion `count == 2' failed."),
    ("abort.cs", "no room for the trampoline"),
    ("panic.lua", "PANIC: unprotected error in call to Lua API (out of luck)")])
def test_the_assertion_is_the_headline(run, case, words):
    evidence = run[case]["evidence"]
    assert evidence["headline"].endswith(words) and run[case]["reason"].endswith(words)
    assert not {"registers", "code", "call", "not_found"} & set(evidence)
    assert "raise" not in " ".join(evidence.get("backtrace", []))


def test_the_managed_stack_is_kept(run):
    assert any(line.startswith("Program:Main+") for line in run["abort.cs"]["evidence"]["managed"])


def test_an_abort_is_placed_at_its_caller(run):
    assert run["silent.c"]["evidence"]["headline"].startswith("SIGABRT in main")


@pytest.mark.parametrize("case, cause", [
    ("named.c", "opcode-not-ported"), ("foreign.test", "library-wrong-abi"),
    ("hidden.test", "library-wrong-copy"), ("stale.test", "symbol-not-exported")])
def test_cause(run, case, cause):
    assert run[case]["cause"]["id"] == cause


@pytest.mark.parametrize("case", ["number.c", "printed.c", "parser.c"])
def test_mere_words_give_a_suspect(run, case):
    assert "cause" not in run[case] and run[case]["suspects"][0]["id"] == "opcode-not-ported"
    assert ("assertion" in run[case].get("evidence", {})) == (case != "printed.c")


def test_a_pc_in_the_stack_is_noted(run):
    assert "the PC points into the stack" in run["stack.c"]["evidence"]["remarks"][0]


def test_an_unknown_address_is_not_zero(run):
    evidence = run["wild.c"]["evidence"]
    assert evidence["signal"] == "SIGSEGV" and "address" not in evidence["headline"]


def test_exec_names_another_cpu(bringup, tree):
    done = bringup("exec", "-t", "host", "--", tree / "foreign")
    assert "is for another CPU: it was built for arm (32-bit" in done.stderr


def test_a_runtime_adds_its_own_patterns(bringup, tmp_path):
    def explain(patterns):
        write_tree(tmp_path, {"runtimes/own/words.ini": patterns, "runtimes/own/runtime.ini":
                              "[runtime]\nextensions = .own\nexec = true\n"
                              "report-patterns = %{dir}/words.ini\n"})
        return bringup("explain", "-", "-r", "own", cwd=tmp_path,
                       input="own gives up: no heap\n#0  0x0000000000401000 in f ()\n").stdout
    assert explain("[assertion own]\nmark = ^own gives up: (.*)\n").startswith("no heap\n")
    assert "words.ini:2: mend this pattern" in explain("[assertion own]\nmark = (\n")


@pytest.mark.parametrize("text", [
    "mmap(NULL, 4096, PROT_READ|PROT_WRITE, MAP_SHARED, 3, 0) = -1 EACCES (Permission denied)\n"
    'write(2, "mmap: Permission denied", 23) = 23\n+++ exited with 1 +++\n',
    "./a: error while loading shared libraries: libx.so.1: cannot open shared object file\n"
    "a: a.c:5: main: Assertion `n > 0' failed.\nAborted\n"], ids=["read-only-file", "two-runs"])
def test_pasted_words_that_settle_nothing(bringup, text):
    done = bringup("explain", "-", "--json", input=text)
    assert done.returncode == 0 and '"cause"' not in done.stdout
