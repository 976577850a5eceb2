"""The aix-ppc stand-in: its compiler driver, its loader and its bridge to glibc."""

import re
import subprocess

import pytest

from support import ROOT

PROGRAMS = ROOT / "tests" / "stand_in"
BUILD_AND_RUN = "%cc %s -o %t && %run %t"


@pytest.fixture
def run_case(run_cells, tmp_path):
    """Runs C source as a case with the given RUN lines, and returns its cell."""

    def run(source, *commands):
        header = "".join(f"// RUN: {command}\n" for command in commands or [BUILD_AND_RUN])
        (tmp_path / "case.c").write_text(header + source + "\n")
        result = run_cells("case.c", "-t", "aix-ppc", cwd=tmp_path)
        return dict(result["case.c"], report=result.stdout)

    return run


def assert_passes(cell):
    assert (cell["status"], cell["route"]) == ("PASS", "stand-in"), cell["report"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", ["formats.c", "system.c", "interrupts.c"])
def test_a_portable_program_prints_what_it_prints_natively(run_case, name, level):
    assert_passes(run_case(
        (PROGRAMS / name).read_text(),
        "cc -pthread %s -lm -o %t.native && %t.native > %t.expected && test -s %t.expected",
        f"%cc {level} -Wall -Werror %s -o %t && %run %t | diff - %t.expected"))


def test_the_abi_and_the_constants_are_those_of_aix(run_case):
    assert_passes(run_case("""
        #include <assert.h>
        #include <errno.h>
        #include <signal.h>
        struct pair { int first; double second; };
        int main(void) {
            assert(offsetof(struct pair, second) == 4 && sizeof(long double) == 8);
            assert(SIGUSR1 == 30 && SIGBUS == 10 && ETIMEDOUT == 78);
            int *volatile null = 0;
            return *null;
        }"""))


def test_every_header_stands_alone_and_every_declared_function_links(run_case):
    include = ROOT / "targets" / "aix-ppc" / "include"
    headers = sorted(include.rglob("*.h"))
    text = "".join(re.sub(r"(?m)^#(.*\\\n)*.*|//.*", "", path.read_text()) for path in headers)
    names = set(re.findall(r"\b(\w+)\((?![*(])", text)) - {"__UNARY", "__BINARY"}
    assert len(names) > 250
    source = "".join(f"#include <{path.relative_to(include)}>\n" for path in headers)
    source += f"void *all[] = {{{', '.join(sorted(names))}}};\nint main(void) {{ return !*all; }}"
    alone = " ".join(f"'{path}'" for path in headers if path.name != "limits.h")
    assert_passes(run_case(source, f"%cc -fsyntax-only -xc {alone}", BUILD_AND_RUN))


def test_objects_archives_and_libraries_link(run_case):
    assert_passes(run_case(
        """
        #if PART == 1
        static int own = 1; int one(void) { return own++; }
        #elif PART == 2
        static int own = 2; int two(void) { return own++; }
        #elif PART == 4
        int four = 4;
        #else
        int one(void), two(void); extern int four;
        int main(void) { return one() + two() + four != 7; }
        #endif""",
        "mkdir \"it's é\" && %cc -DPART=1 -c %s -o \"it's é/one.o\"",
        "llvm-readobj \"it's é/one.o\" | grep aixcoff-rs6000",
        "%cc -D PART=2 -c %s -o two.o && llvm-ar rc libtwo.a two.o",
        "%cc -DPART=4 %shared %s -o libfour.so",
        "%cc %s \"it's é/one.o\" -L. -ltwo -lfour -o %t && %run %t",
        "mv libfour.so \"it's é\" && not %run %t 2> error && grep libfour.so error",
        "%run -e LIBPATH=\"/nowhere:it's é\" %t",
        "%cc -DPART=1 -S %s -o - | grep -F 'one[DS]'",
        "%cc -DPART=4 -E %s | grep 'four = 4'"))


def test_a_module_has_its_own_toc_and_binds_only_to_what_is_exported(run_case):
    assert_passes(run_case(
        """
        #include <assert.h>
        #include <dlfcn.h>
        #include <stdio.h>
        #ifdef MODULE
        int host(void); extern int shared; static int own = 30;
        int entry(void) { return host() + shared + own++; }
        #else
        int shared = 2;
        int host(void) { return 5 * shared; }
        int main(void) {
            void *module = dlopen("module.so", RTLD_NOW);
            if (!module) return puts(dlerror()), 1;
            void **entry = dlsym(module, "entry");
            assert(entry[1] != ((void **)main)[1] && ((int (*)(void))entry)() == 42);
            assert(!dlsym(module, "absent") && dlerror() && !dlerror());
            assert(dlsym(dlopen("libc.a(shr.o)", RTLD_NOW | RTLD_MEMBER), "puts") == puts);
            return dlclose(module);
        }
        #endif""",
        "%cc -DMODULE %shared %s -o module.so && %cc %{export} %s -o %t",
        "%run -e LIBPATH=. -e BRINGUP_NOTES=%t.notes %t",
        "grep -E '^module 0x[0-9a-f]+ 0x[0-9a-f]+ /.*/module.so$' %t.notes",
        "not %run %t > out && grep 'No such file' out",
        "%cc %s -o %t && not %run -e LIBPATH=. %t > out && grep 'undefined symbol' out"))


@pytest.mark.parametrize("body, reason", [
    ("*(volatile char *)zero = 1;", "SIGSEGV at 0x2000"),
    ("**(volatile char **)main = 1;", "SIGSEGV at 0x2000"),
    ("static unsigned blr = 0x4e800020; void *volatile descriptor[3] = {&blr};"
     "((void (*)(void))descriptor)();", "SIGSEGV at 0x2000"),
    ("static unsigned code[3] = {0x7c0802a6}; void (*volatile call)(void) = (void *)code; call();",
     "SIGSEGV at 0x7c0802a4"),
    ("volatile char frame[999]; frame[zero] = 1; return main() + frame[zero];",
     "SIGSEGV at 0x2000"),
], ids=["write-null", "write-text", "execute-data", "no-descriptor", "stack-overflow"])
def test_a_fault_kills_the_program_and_its_pc_is_noted(run_case, body, reason):
    cell = run_case(f"volatile int zero;\nint main(void) {{ {body} return 0; }}")
    assert cell["status"] == "FAIL"
    assert reason in cell["reason"]


@pytest.mark.parametrize("source, lacking", [
    ("#include <sys/ldr.h>\nint main(void) { return 0; }", "sys/ldr.h"),
    ("#include <signal.h>\nint main(void) { return SIGDANGER; }", "SIGDANGER"),
    ("#include <unistd.h>\nint main(void) { return setsid(); }", "setsid"),
    ('#include <dlfcn.h>\nint main(void) { return !dlsym(RTLD_DEFAULT, "poll"); }', "poll"),
])
def test_what_only_aix_has_is_unsupported(run_case, source, lacking):
    cell = run_case(source)
    assert cell["status"] == "UNSUPPORTED"
    assert f"needs an AIX host: the stand-in lacks {lacking}" in cell["reason"]


@pytest.mark.parametrize("source, message", [
    ("#include <sys/epoll.h>\nint main(void) { return 0; }", "file not found"),
    ("int setsid(void), absent(void);\nint main(void) { return setsid() + absent(); }",
     "undefined symbol: absent"),
    ("#define JOIN(a, b) a##b\nJOIN(__thr, ead) int x;\nint main(void) { return x; }",
     "thread-local storage is not supported"),
    ("int main(void) { static _Thread_local int unused; return 0; }",
     "thread-local storage is not supported"),
])
def test_what_aix_would_refuse_fails(run_case, source, message):
    cell = run_case(source)
    assert cell["status"] == "FAIL"
    assert message in cell["report"]


def test_thread_local_in_a_string_is_only_text(run_case):
    assert_passes(run_case('char *s = "__thread = thread_local ";\nint main(void) { return !s; }'))


def test_the_reader_survives_damaged_objects(tmp_path):
    reader = ROOT / "targets" / "aix-ppc" / "loader" / "xcoff.c"
    subprocess.run(["cc", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1",
                    PROGRAMS / "damage.c", reader, "-o", tmp_path / "damage"],
                   check=True, timeout=120)
    xcoff = subprocess.run(
        ["clang", "--target=powerpc-ibm-aix", "-fintegrated-as", "-xc", "-c", "-", "-o", "-"],
        input=b"int a_long_name(char *), n; int main(void) { return a_long_name(\"x\") + n; }",
        stdout=subprocess.PIPE, check=True, timeout=120).stdout
    refused = subprocess.run([tmp_path / "damage"], input=xcoff, stdout=subprocess.PIPE,
                             check=True, timeout=120).stdout
    assert 1000 < int(refused) < 20000
