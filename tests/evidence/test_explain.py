"""`bringup explain`, on what real crashes leave behind and on what mail makes of it."""

import json
import random
import subprocess
import textwrap

import pytest
from support import IS_DEBIAN_12, write_tree

CRASH = """int *volatile pointer = (int *)8;
__attribute__((noinline)) int inner(int a, int b) { return *pointer + a + b; }
__attribute__((noinline)) int outer(int a) { return inner(a, a + 1) * 2; }
int main(int argc, char **argv) { return outer(argc) + !argv; }
"""

STORY = """Program received signal SIGSEGV, Segmentation fault.
0x7c0802a4 in ?? ()
(gdb) bt
#0  0x7c0802a4 in ?? ()
#1  0x1002b9c8 in mono_jit_runtime_invoke (method=0x2005e1a8, obj=0x0, params=0x2ff22730, \
exc=0x0) at mini.c:5791
#2  0x100c41f0 in mono_runtime_invoke (method=0x2005e1a8, obj=0x0) at object.c:2755
"""


def shell(folder, script):
    subprocess.run(["bash", "-c", script], cwd=folder, timeout=120, capture_output=True)


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("crash"), {"crash.c": CRASH})
    shell(folder, """gcc -g -O1 crash.c -o crash
        gdb-multiarch -nx -batch -ex run -ex 'gcore gdb.core' -ex bt -ex 'info registers' \
            -ex 'x/16xb $pc' ./crash > session.txt 2>&1
        ulimit -c 0; strace -f -tt -o trace.txt ./crash""")
    return folder


def cause_of(bringup, *arguments, **options):
    process = bringup("explain", "--json", *arguments, **options)
    assert process.returncode == 0, process.stderr
    found = json.loads(process.stdout)
    assert set(found) <= {"cause"}
    return found.get("cause", {}).get("id")


def mailed(text, width):
    return "".join(f"> > {piece}\r\n" for line in text.splitlines()
                   for piece in textwrap.wrap(line, width, break_long_words=False))


def test_the_first_story(bringup):
    line = "#0 0x7c0802a4 in ?? ()\n"
    assert cause_of(bringup, "-", "-t", "aix-ppc", input=line) == "function-descriptor"
    assert "mflr r0" in bringup("explain", "-", "-t", "aix-ppc", input=line).stdout
    assert not cause_of(bringup, "-", "-t", "aix-ppc", input="#0 0x00000124 in f ()\n")
    assert not cause_of(bringup, "-", "-t", "arm-hf", input=line)


@pytest.mark.parametrize("width", [14, 25, 40, 72])
def test_mail_changes_nothing(bringup, width):
    clean, wrapped = (bringup("explain", "-", "-t", "aix-ppc", input=text).stdout
                      for text in (STORY, "\ufeff" + mailed(STORY, width)))
    assert "mono_runtime_invoke object.c:2755" in clean
    assert wrapped == clean


def test_a_session_gives_registers_and_code(bringup, crash):
    text = bringup("explain", crash / "session.txt").stdout
    assert "SIGSEGV" in text and "in inner, called from outer" in text


def test_a_frame_without_an_address_is_not_at_zero(bringup):
    text = "Program received signal SIGILL, Illegal instruction.\n#0  f (x=1) at a.c:3\n"
    shown = bringup("explain", "-", input=text).stdout
    assert shown.startswith("SIGILL in f\n") and "#0 f a.c:3" in shown and "0x0" not in shown


def test_the_fault_is_below_the_handler(bringup):
    text = """Thread 2 (LWP 8):
#0  0xd0121000 in nanosleep () from libc.a
Thread 1 (LWP 7):
#0  0xd0120000 in raise () from libc.a
#1  <signal handler called>
#2  0x7c0802a4 in ?? ()
"""
    assert cause_of(bringup, "-", "-t", "aix-ppc", input=text) == "function-descriptor"


def test_a_core_of_gdbs(bringup, crash):
    text = bringup("explain", crash / "gdb.core").stdout
    assert "in inner+" in text and "address 0x8, called from outer+" in text
    assert "another CPU" in bringup("explain", crash / "gdb.core", "-t", "arm-hf").stderr
    other = bringup("explain", crash / "gdb.core", "--program", "/bin/sh")
    assert other.returncode == 2 and "not the program" in other.stderr


@pytest.mark.parametrize("triple, qemu", [("arm-linux-gnueabihf", "arm"),
                                          ("powerpc64-linux-gnu", "ppc64")])
def test_a_guests_core_names_its_target(bringup, tmp_path, triple, qemu):
    write_tree(tmp_path, {"crash.c": CRASH})
    shell(tmp_path, f"""{triple}-gcc -g -O1 crash.c -o crash
        ulimit -c 20000; echo 0 > /proc/self/coredump_filter
        qemu-{qemu} -L /usr/{triple} ./crash; mv qemu_*.core guest""")
    core = tmp_path / "guest"
    assert "in inner+" in bringup("explain", core).stdout
    (tmp_path / "crash").rename(tmp_path / "moved")
    assert "--program" in bringup("explain", core).stdout
    core.write_bytes(core.read_bytes()[:1 << 20])
    text = bringup("explain", core, "--program", tmp_path / "moved").stdout
    assert "in inner+" in text and "truncated" in text


@pytest.mark.parametrize("compiler, dump, remark", [
    ("cc", "gdb -batch -ex run -ex 'gcore taken' ./main", None),
    ("arm-linux-gnueabihf-gcc", "ulimit -c 20000; echo 0 > /proc/self/coredump_filter\n"
     "qemu-arm -L /usr/arm-linux-gnueabihf ./main; mv qemu_*.core taken", "no build id shows")])
def test_a_rebuilt_library_gives_no_names(bringup, tmp_path, compiler, dump, remark):
    write_tree(tmp_path, {
        "main.c": "int enter(int *); int main(void) { return enter(0) + 1; }",
        "lib.c": "static __attribute__((noinline)) int NAME(int *p) { return *p; }\n"
                 "int enter(int *p) { return NAME(p) + 1; }\nMORE\n"})
    library = f"{compiler} -g -shared -fPIC lib.c -o {tmp_path}/lib.so"
    shell(tmp_path, f"{library} -DNAME=before -DMORE=\n"
                    f"{compiler} main.c {tmp_path}/lib.so -o main\n{dump}")
    text = bringup("explain", tmp_path / "taken").stdout
    assert "in before+" in text and "other builds" not in text
    assert remark in text if remark else "build id" not in text
    # qemu's core has no build ids, and shows only a change of layout.
    more = "'const char more[99999] = {1};'" if remark else ""
    shell(tmp_path, f"{library} -DNAME=afters -DMORE={more}")
    text = bringup("explain", tmp_path / "taken").stdout
    assert "afters" not in text and "other builds" in text


def test_a_mono_crash_report(bringup, tmp_path):
    write_tree(tmp_path, {"a.cs": """class P {
        [System.Runtime.InteropServices.DllImport("libc")] static extern int strlen(long p);
        static void Main() { strlen(16); } }"""})
    shell(tmp_path, "ulimit -c 0; mcs a.cs && MONO_DEBUG=no-gdb-backtrace mono a.exe >report 2>&1")
    text = bringup("explain", tmp_path / "report").stdout
    assert text.startswith("SIGSEGV")
    # Debian 13's Mono ends its report before the address and the frames.
    if IS_DEBIAN_12:
        assert text.startswith("SIGSEGV at 0x") and "P:Main+" in text


def test_a_trace_gives_the_fault(bringup, crash):
    assert bringup("explain", crash / "trace.txt").stdout.startswith("SIGSEGV, address 0x8")


@pytest.mark.parametrize("text", [
    '[pid  7] 10:00:00.1 openat(AT_FDCWD, "/x/libgone.so", O_RDONLY <unfinished ...>\n'
    '[pid  8] 10:00:00.2 openat(AT_FDCWD, "/x/libhere.so", O_RDONLY <unfinished ...>\n'
    '[pid  7] 10:00:00.3 <... openat resumed>) = -1 ENOENT (No such file or directory)\n'
    '[pid  8] 10:00:00.4 <... openat resumed>) = 3\n',
    '7 openat(AT_FDCWD,"/x/libgone.so",O_RDONLY) = -1 errno=2 (No such file or directory)\n',
    'kopen("/x/libgone.so", O_RDONLY)\t\tErr#2  ENOENT\nkopen("/x/libhere.so", O_RDONLY)\t= 3\n',
    'open("/x/libgone.so",O_RDONLY,00)\t ERR#2 \'No such file or directory\'\n',
    ' 7 1 a CALL  open(0xbb00,0,0)\n 7 1 a NAMI  "/x/libgone.so"\n'
    ' 7 1 a RET   open -1 errno 2 No such file or directory\n',
], ids=["strace", "qemu", "aix-truss", "bsd-truss", "kdump"])
def test_each_tracers_spelling(bringup, text):
    shown = bringup("explain", "-", input=text).stdout
    assert "libgone.so" in shown and "libhere.so" not in shown


@pytest.mark.parametrize("content, message", [
    (b"", "empty"), (b"Dear list,\n#1 on my wish list (still)\n", "not a core file"),
    (b"#0 0x7c08", "too little"), (CRASH.encode(), "not a core file"),
    (STORY.encode("utf-16"), "UTF-16"), (b"\x1f\x8b\x08\0\0", "compressed"),
    (b"\x7fELF\x02\x01", "truncated")], ids=range(7))
def test_foreign_input(bringup, tmp_path, content, message):
    process = bringup("explain", write_tree(tmp_path, {"input": content}) / "input")
    assert (process.returncode, process.stdout) == (2, "")
    assert message in process.stderr


def test_a_core_cut_anywhere(bringup, crash, tmp_path):
    whole, chance = (crash / "gdb.core").read_bytes(), random.Random(1)
    for size in [16, 63, 64, 200, *(chance.randrange(len(whole)) for _ in range(6))]:
        process = bringup("explain", write_tree(tmp_path, {"cut": whole[:size]}) / "cut")
        assert process.returncode in (0, 2)
        assert "truncated" in process.stdout + process.stderr, size
