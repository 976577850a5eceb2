"""`bringup explain` on the reports of other tools: real ones where Debian has the tool."""

import re
import subprocess
import textwrap

import pytest
from support import ROOT, write_tree

NULL_FIELD = """struct object { char header[36]; int length; };
__attribute__((noinline)) int length_of(struct object *object) { return object->length; }
int main(int count, char **words) { return length_of((struct object *)words[count]) + 1; }
"""


def output_of(folder, *command):
    return subprocess.run(command, cwd=folder, text=True, timeout=300, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, stdin=subprocess.DEVNULL).stdout


@pytest.fixture
def explain(bringup):
    def run(text, target="host"):
        done = bringup("explain", "-", "-t", target, input=text)
        assert done.returncode == 0, done.stderr + text
        return done.stdout
    return run


def build(folder, source, *flags):
    write_tree(folder, {"a.c": source})
    subprocess.run(["cc", "-g", "-O1", "a.c", *flags], cwd=folder, check=True, timeout=60)


def test_gdbs_instruction_and_printed_address(explain, tmp_path):
    build(tmp_path, NULL_FIELD)
    said = explain(output_of(tmp_path, "gdb-multiarch", "-batch", "-ex", "run", "-ex", "bt", "-ex",
                             "x/2i $pc", "-ex", "p $_siginfo._sifields._sigfault.si_addr", "a.out"))
    assert re.search(r"`mov 0x24\(%rdi\),%eax` at length_of.* used the address 0x24", said)


def test_address_sanitizer(explain, tmp_path):
    build(tmp_path, NULL_FIELD, "-fsanitize=address")
    said = explain(output_of(tmp_path, "./a.out"))
    assert "[null-dereference]" in said and "in length_of, address 0x24, called from main" in said
    build(tmp_path, "#include <stdlib.h>\nint main(int count) { return ((char *)malloc(4))"
          "[count + 3]; }", "-w", "-fsanitize=address")
    said = explain(output_of(tmp_path, "./a.out"))
    assert "a bug of the program's own" in said and "  cause " not in said


def test_undefined_behaviour_sanitizer(explain, tmp_path):
    build(tmp_path, "long a[2]; int main(int count) { return *(int *)((char *)a + count); }", "-w",
          "-fsanitize=undefined")
    assert "[unaligned-access]" in explain(output_of(tmp_path, "./a.out"))


def test_pythons_faulthandler(explain, tmp_path):
    said = explain(output_of(tmp_path, "/usr/bin/python3", "-X", "faulthandler", "-c",
                             "import ctypes; ctypes.string_at(8)"))
    assert said.startswith("SIGSEGV in string_at") and "  cause " not in said
    assert "To learn more: run `gdb --args" in said


@pytest.mark.parametrize("compiler, cause", [("i686-linux-gnu-gcc", "library-wrong-abi"),
                                             (None, "library-dependency-missing")])
def test_glibcs_loader(bringup, explain, tmp_path, compiler, cause):
    bringup("setup", "linux-x86", "-r", "c")
    build(tmp_path, '#include <dlfcn.h>\n#include <stdio.h>\n'
          'int main(void) { dlopen("./libx.so.1", RTLD_NOW); puts(dlerror()); puts("exit 1"); }')
    if compiler:
        output_of(tmp_path, compiler, "-shared", "-fPIC", "a.c", "-o", "libx.so.1")
    assert f"[{cause}]" in explain(output_of(tmp_path, "./a.out"))


def install(*packages):
    subprocess.run([ROOT / "scripts/install-packages", *packages], check=True, timeout=1800)


@pytest.mark.full
def test_lldb(explain, tmp_path):
    install("lldb")
    build(tmp_path, NULL_FIELD)
    lldb = ["lldb", "-b", "-o", "run", "-k", "bt", "-k", "quit", "a.out"]
    said = explain(output_of(tmp_path, *lldb))
    assert "[null-dereference]" in said and "in length_of, address 0x24, called from main" in said


@pytest.mark.full
def test_ruby(explain, tmp_path):
    install("ruby")
    said = explain(output_of(tmp_path, "ruby", "-rfiddle", "-e", "Fiddle::Pointer.new(36)[0]"))
    assert "[null-dereference]" in said and "address 0x24" in said


@pytest.mark.full
def test_go(explain, tmp_path):
    install("golang-go")
    write_tree(tmp_path, {"a.go": "package main\nvar p *[9]int\nfunc main() { print(p[1]) }\n"})
    said = explain(output_of(tmp_path, "go", "run", "a.go"))
    assert "[null-dereference]" in said and "in main.main" in said


@pytest.mark.full
def test_hotspot(explain, tmp_path):
    install("default-jdk-headless")
    write_tree(tmp_path, {"A.java": """class A { public static void main(String[] a)
        throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe)field.get(null)).putInt(36L, 1); } }"""})
    output_of(tmp_path, "java", "-XX:ErrorFile=hs_err", "A.java")
    said = explain((tmp_path / "hs_err").read_text(errors="replace"))
    assert "[null-dereference]" in said and re.search(r"`mov.*` at .* address 0x24", said)


# These tools cannot run here, so the samples are written from their documentation.
WRITTEN = {
    "dbx": ("aix-ppc", r"SIGILL at 0x0, called from start_agent(?s:.*)\[null-dereference\]", """
        Illegal instruction (illegal opcode) in . at 0x0 ($t2)
        warning: Unable to access address 0x0 from core
        (dbx) where
        .() at 0x0
        start_agent(0x2ff22a10), line 41 in "agent.c"
        main(argc = 1, argv = 0x2ff22b00), line 9 in "main.c"
        """),
    "dbx-descriptor": ("aix-ppc", r"\[function-descriptor\]", """
        Segmentation fault in . at 0x7c0802a4 ($t1)
        (dbx) where
        .() at 0x7c0802a4
        invoke() at 0x10001234
        """),
    "lldb-stale": ("arm64", r"suspect.*\[cache-not-flushed\](?s:.*)\[missing-landing-pad\]", """
        * thread #1, name = 'jit', stop reason = signal SIGILL: illegal opcode
            frame #0: 0x0000fffff7ff1000
        ->  0xfffff7ff1000: mov    x0, x2
        """),
    "tombstone": ("arm-hf", r"SIGBUS(?s:.*)\[unaligned-access\](?s:.*)load_pair\+0xc", """
        03-04 10:11:12.131  4021  4021 F DEBUG   : signal 7 (SIGBUS), code 1 (BUS_ADRALN), \
fault addr 0xe7a01002
        03-04 10:11:12.131  4021  4021 F DEBUG   : backtrace:
        03-04 10:11:12.131  4021  4021 F DEBUG   :   #00 pc 0001a2b4  /data/libvm.so (load_pair+12)
        """),
    "x86-kernel": ("host", r"`movl 0x10\(%rdi\), %eax`.* address 0x10", """
        [ 8812.004410] vm[771]: segfault at 10 ip 000055d0c0de1129 sp 00007ffd4cf0aa10 error 4 \
in vm[55d0c0de1000+1000]
        [ 8812.004421] Code: 66 90 <8b> 47 10 c3 48 83 ec 08
        """),
    "ppc-kernel": ("ppc64le", r"SIGSEGV at 0x10000560, address 0x8", """
        Mar  4 10:11:12 box kernel: vm[90]: segfault (11) at 8 nip 10000560 lr 100005a0 code 1
        """),
    "ktruss": ("netbsd-x86", r"^SIGBUS(?s:.*)To learn more", """
          301      1 vm       close(0x3)                  = 0
          301      1 vm       SIGBUS SIG_DFL
        """),
    "truss": ("aix-ppc", r"^SIGSEGV.*address 0xc", """
        Incurred fault #6, FLTBOUNDS  %pc = 0x00010C48
          siginfo: SIGSEGV SEGV_MAPERR addr=0x0000000C
        Received signal #11, SIGSEGV [default]
        """),
    "mono-5": ("host", r"^SIGSEGV(?s:.*)Loader.Start", """
        Stacktrace:
          at Loader.Start () [0x00012] in <0123>:0
        Got a segv while executing native code. This usually indicates
        """),
    "pac-behind-timestamps": ("arm64", r"in walk, address 0x18, called from main", """
        2026-03-04T10:11:12.1234567Z Program received signal SIGSEGV, Segmentation fault.
        2026-03-04T10:11:12.1234567Z #0  0x0000aaaaaaaa0754 in walk () at a.c:3
        2026-03-04T10:11:12.1234567Z #1  0x0000aaaaaaaa0790 [PAC] in main () at a.c:9
        2026-03-04T10:11:12.1234567Z $1 = (void *) 0x18
        """),
    "musl": ("musl", r"\[libc-mismatch\]",
             "Error relocating /opt/libjit.so: __memcpy_chk: symbol not found\nexit 127\n"),
    "netbsd-symbol": ("netbsd-x86", r"\[symbol-not-exported\]",
                      '/usr/pkg/lib/x.so: Undefined PLT symbol "vm_hook" (symnum = 5)\n'),
    "netbsd-link": ("netbsd-x86", r"suspect .*\[library-link-missing\]",
                    'Shared object "libprof.so" not found\n'),
    "aix-loader": ("aix-ppc", r"\[library-wrong-abi\]", """
        0509-022 Cannot load module ./libvm.so.
        0509-150   Dependent module libz.a(libz.so.1) could not be loaded.
        0509-103   The module has an invalid magic number.
        """),
    "aix-by-wording": ("aix-ppc", r"libgc.a\(shr.o\) does not export GC_walk \[symbol-not-exp", """
        Could not load program ./vm:
        Symbol resolution failed for vm because:
                Symbol GC_walk (number 7) is not exported from dependent
                  module /opt/lib/libgc.a(shr.o).
        """),
    "aix-other-copy": ("aix-ppc", r"/usr/lib/libffi.a\(libffi.so.8\) \[library-wrong-copy", """
        0509-136   Symbol _GLOBAL__AIXI_libffi_so (number 3) is not exported from
                   dependent module /usr/lib/libffi.a(libffi.so.8).
        """),
    "aix-other-archive": ("aix-ppc", r"/opt/lib/libz.a\(shr4.o\) \[library-wrong-copy", """
        Could not load program vm:
                Dependent module /opt/lib/libz.a(shr4.o) could not be loaded.
                Member shr4.o is not found in archive
        """),
    "julia": ("host", r"^SIGILL in dot8, called from sum(?s:.*)build that file for this CPU", """
        [512] signal 4 (2): Illegal instruction
        in expression starting at /home/porter/work/benchmarks/linear/run.jl:3
        dot8 at /home/porter/work/benchmarks/linear/deps/libdot.so (unknown line)
        sum at /home/porter/work/benchmarks/linear/src/reductions.jl:12 [inlined]
        unknown function (ip: 0x7f0011223344)
        """),
    "hotspot-generated": ("arm-hf", r"was emitted(?s:.*)-Xint", """
        #  SIGILL (0x4) at pc=0x74a01230, pid=70, tid=71
        # Problematic frame:
        # J 31 c1 demo.Sum.add(II)I (4 bytes) @ 0x74a01230 [0x74a01200+0x30]
        """),
    "hotspot-assertion": (
        "host", r"^Internal Error \(frame.cpp:9\); guarantee\(sp\) failed: no", """
        #  Internal Error (frame.cpp:9), pid=70, tid=71
        #  guarantee(sp) failed: no frame
        """),
    "hotspot-unplaced": ("host", r"^SIGSEGV at 0x7f0000001234 in libvm.so\+0x1234\n(?!  cause)", """
        #  SIGSEGV (0xb) at pc=0x00007f0000001234, pid=70, tid=71
        # Problematic frame:
        # C  [libvm.so+0x1234]
        #
        siginfo: si_signo: 11 (SIGSEGV), si_code: 128 (SI_KERNEL), si_addr: 0x0000000000000000
        """),
    "go-frames": (
        "arm-hf", r"\[unaligned-access(?s:.*)#0 panic /go/panic.go:7\n.*#1 main.\(\*T", """
        panic: unaligned 64-bit atomic operation

        goroutine 1 [running]:
        panic({0x10, 0x20})
                /go/panic.go:7 +0x10
        main.(*T).count(...)
        a line that is no frame
                /src/other.go:9
        """),
    "v8": (
        "arm64", r"^Check failed.*Execute\)\.\n.*\[writable-code-refused(?s:.*)vm::Space::Op", """
        # Fatal error in , line 0
        # Check failed: allocator->SetPermissions(base, size_in_bytes, PageAllocator::kReadExecute).
         1: 0xb01000 V8_Fatal(char const*, ...) [vm]
         2: 0xb02000 vm::Space::Open(unsigned long, unsigned long, bool) [/opt/vm/bin/vm]
        """),
    "v8-data-pages": ("arm64", r"^Check failed.*\nThis evidence shows no cause", """
        # Fatal error in , line 0
        # Check failed: SetPermissions(base, size, PageAllocator::kReadWrite).
        """),
    "backtrace-symbols": ("host", r"^SIGBUS at 0x401300 in load\+0x8, called from main", """
        the virtual machine has caught a fatal signal (SIGBUS), and these are its frames:
        ./vm(on_signal+0x1c) [0x401200]
        /lib/x86_64-linux-gnu/libc.so.6(+0x3c050) [0x7f000003c050]
        ./vm(load+0x8) [0x401300]
        ./vm(main+0x20) [0x401400]
        /lib/x86_64-linux-gnu/libc.so.6(+0x2724a) [0x7f000002724a]
        """),
    "rust": ("host", r"^thread 'main' panicked at a.rs:2:5; no room(?s:.*)#1 vm::grow ./a.rs:2", """
        thread 'main' panicked at a.rs:2:5:
        no room
           0: core::panicking::panic_fmt
           1: vm::grow
                     at ./a.rs:2:5
        """),
    "sbcl": ("host", r"^SIGSEGV at 0x52a01234, address 0x7001(?s:.*)#1 WALK", """
        Memory fault at 0x7001 (pc=0x52a01234, fp=0x7f0010, sp=0x7f0008) tid 9
        0: (WALK 3)
        """),
    "dotnet": ("host", r"SIGSEGV in Vm.Peek, called from Vm.Main(?s:.*)Vm.cs:line 4", """
        Fatal error. System.AccessViolationException: protected memory.
           at Vm.Peek(IntPtr)
           at Vm.Main(System.String[]) in /src/Vm.cs:line 4
        """),
    "too-wide": ("arm-hf", r"suspect.*\[memory-not-executable(?s:.*)have 64 bits", """
        Program received signal SIGSEGV, Segmentation fault.
        #0  0x00007f0000012000 in ?? ()
        """),
    "too-narrow": ("arm64", r"have 32 bits", "#0  0x00010420 in walk () at a.c:3\n"),
    "bad-return": ("arm64", r"equals the link register(?s:.*)into the stack, 36 bytes above", """
        Program received signal SIGSEGV, Segmentation fault.
        #0  0x0000fffffffff024 in ?? ()
        x30            0xfffffffff024      281474976706596
        sp             0xfffffffff000      0xfffffffff000
        """),
}


@pytest.mark.parametrize("name", WRITTEN)
def test_written_sample(explain, name):
    target, pattern, text = WRITTEN[name]
    said = explain(text, target)
    assert re.search(pattern, said), said


@pytest.mark.parametrize("name", ["aix-by-wording", "aix-other-copy", "julia", "v8", "x86-kernel",
                                  "backtrace-symbols", "tombstone"])
def test_wrapping_changes_nothing(explain, name):
    target, _, text = WRITTEN[name]
    lines = textwrap.dedent(text).splitlines()
    mailed = [f"> {piece}" for line in lines for piece in textwrap.wrap(
        line, 60, break_long_words=False, break_on_hyphens=False)]
    cut = [line[at:at + 80] for line in lines for at in range(0, len(line), 80)]
    whole, *wrapped = (explain("\n".join(each), target).split() for each in (lines, mailed, cut))
    assert wrapped == [whole, whole]


def test_prose_that_names_a_signal_is_no_report(bringup):
    done = bringup("explain", "-", input="It dies of SIGSEGV now and then.\nAny ideas?\n")
    assert done.returncode == 2


def test_every_pattern_is_an_expression():
    for line in (ROOT / "platform/reports.ini").read_text().splitlines():
        key, _, pattern = line.partition(" = ")
        if re.match(r"(mark|needs|unless|prefix|begins|unfinished|aborting|trampoline|outermost|"
                    r"harmless)$|(take|frame|more|registers)-|stack-(from|until)", key):
            assert subprocess.run(["grep", "-E", "-e", pattern, "/dev/null"]).returncode == 1, line
