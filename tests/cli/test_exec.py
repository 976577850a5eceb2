"""`bringup exec`, alone and as other tools' way to run a program."""

import signal
import subprocess
import sys

import pytest
from support import LIT, PROGRAM, write_tree

ECHO = """#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) {
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fprintf(stderr, "%s %s\\n", words[2], getenv("WHO") ? getenv("WHO") : "");
    fflush(stdout);
    fclose(fopen("made", "w"));
    if (*words[1] == 'b') raise(SIGBUS);
    if (*words[1] == 'h') pause();
    return atoi(words[1]);
}
"""
COMPILERS = {"host": "cc", "arm-hf": "arm-linux-gnueabihf-gcc"}


@pytest.mark.parametrize("target, flags", [
    ("host", []), ("arm-hf", []), ("host", ["--shell", "host=sh"])], ids=str)
def test_streams_and_endings(tmp_path, target, flags):
    subprocess.run([COMPILERS[target], "-xc", "-", "-o", tmp_path / "echo"], input=ECHO, text=True,
                   check=True, timeout=60)

    def run(how, *more):
        return subprocess.run([PROGRAM, "exec", "-t", target, *flags, *more, "--", "./echo", how,
                               "-t"], input=b"a\0b\xff", capture_output=True, cwd=tmp_path,
                              timeout=60)
    plain = run("42", "-e", "WHO=me")
    assert (plain.returncode, plain.stdout, plain.stderr) == (42, b"a\0b\xff", b"-t me\n")
    assert run("bus").returncode == -signal.SIGBUS
    assert run("hang", "--timeout", "0.3").returncode == 124
    assert sorted(path.name for path in tmp_path.iterdir()) == ["echo", "made"]


def test_refusals(bringup):
    assert bringup("exec", "-t", "arm-hf", "--", "./absent").returncode == 127
    refused = bringup("exec", "-t", "netbsd-x86", "--", "/bin/true")
    assert refused.returncode == 2 and "build-only" in refused.stderr


def test_as_cmakes_emulator(tmp_path):
    write_tree(tmp_path, {
        "size.c": "int main(void) { return sizeof(void *); }\n",
        "arm.c": "int main(void) { return __ARM_ARCH != 7; }\n",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nenable_testing()\n"
                          "try_run(SIZE BUILT ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/size.c)\n"
                          'message(STATUS "pointers: ${SIZE}")\nforeach(name arm size)\n'
                          "add_executable(${name} ${name}.c)\n"
                          "add_test(NAME ${name} COMMAND ${name})\nendforeach()\n"})

    def output(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True,
                              timeout=300).stdout
    assert "pointers: 4" in output(
        "cmake", ".", "-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_C_COMPILER={COMPILERS['arm-hf']}",
        f"-DCMAKE_CROSSCOMPILING_EMULATOR={PROGRAM};exec;-t;arm-hf;--")
    output("cmake", "--build", ".")
    tests = output("ctest")
    assert "1 tests failed out of 2" in tests and "size (Failed)" in tests


def test_as_lits_executor(tmp_path):
    run = f"// RUN: {COMPILERS['arm-hf']} %s -o %t && %{{exec}} %t\n"
    write_tree(tmp_path, {
        "lit.cfg": "import lit.formats\nconfig.suffixes = ['.c']\n"
                   "config.test_format = lit.formats.ShTest()\n"
                   f"config.substitutions.append(('%{{exec}}', '{PROGRAM} exec -t arm-hf --'))\n",
        "good.c": run + "int main(void) { return 0; }\n",
        "bad.c": run + "int main(void) { return 1; }\n"})
    lit = subprocess.run([sys.executable, LIT, tmp_path],
                         capture_output=True, text=True, timeout=300).stdout
    assert "PASS: <unnamed> :: good.c" in lit and "FAIL: <unnamed> :: bad.c" in lit


@pytest.mark.parametrize("target", ["host", "arm-hf"])
@pytest.mark.parametrize("runtime, name, text", [
    ("luajit", "a.lua", "print(arg[1] .. os.getenv('WHO')) os.exit(7)"),
    ("perl", "script", "print qq($ARGV[0]$ENV{WHO}\\n); exit 7"),
    ("mono", "a.cs", "using System; class A { static int Main(string[] a) { Console.WriteLine("
                     'a[0] + Environment.GetEnvironmentVariable("WHO")); return 7; } }')])
def test_under_a_runtime(bringup, tmp_path, target, runtime, name, text):
    write_tree(tmp_path, {name: text})
    process = bringup("exec", "-t", target, "-r", runtime, "-e", "WHO=me", "--", name, "-a b",
                      cwd=tmp_path)
    assert (process.returncode, process.stdout) == (7, "-a bme\n"), process.stderr
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_source_that_does_not_compile_is_not_run(bringup, tmp_path):
    write_tree(tmp_path, {"a.cs": "nonsense"})
    process = bringup("exec", "-t", "host", "-r", "mono", "--", "a.cs", cwd=tmp_path)
    assert process.returncode == 1 and "a.cs(1," in process.stdout + process.stderr
