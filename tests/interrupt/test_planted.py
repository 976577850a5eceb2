"""Ten mistakes that are one instruction wide, or show only where a thread is stopped.

Each is planted in a runtime from Debian's source, or in the C collector. It must pass a plain run,
and counts as caught if the same command fails with --interrupt, and passes on the sound runtime.
"""

import contextlib
import filecmp
import re
import shutil

import mono_build
import pytest
from support import ROOT, Run, bringup, set_up, write_tree

pytestmark = pytest.mark.full


@contextlib.contextmanager
def edited(path, old, new):
    text = path.read_text(encoding="latin-1")
    assert text.count(old) == 1, (path, old)
    path.write_text(text.replace(old, new), encoding="latin-1")
    try:
        yield
    finally:
        path.write_text(text, encoding="latin-1")


class Collector:
    command = ["run", "cases/roots.c", "-t", "arm64"]
    mistakes = {
        "a register is missing from the saved context":
            ("targets/arm64/context/linux-aarch64.h", "mcontext.regs, 31", "mcontext.regs, 22"),
        "a root is hidden between two instructions":
            ("cases/roots.c", "        move_root(&", "        slot = (void *)~(uintptr_t)slot;\n"
             "        slot = (void *)~(uintptr_t)slot;\n        move_root(&"),
        "a frame with a root is freed before its last load":
            ("cases/roots.c", "        move_root(&", r'''__asm__ volatile(
                "mov x10, %0\n ldr x9, [x10]\n str x9, [sp, #-16]!\n str xzr, [x10]\n mov x9, #0\n"
                "add sp, sp, #16\n ldur x9, [sp, #-16]\n str x9, [x10]\n mov x9, #0"
                ::"r"(&slot) : "x9", "x10", "memory"); move_root(&'''),
    }

    def __init__(self, folder):
        self.tree = folder
        case = re.sub(r".*NEEDS.*\n", "", (ROOT / "cases/gc/roots-in-flight.c").read_text())
        write_tree(folder, {"cases/roots.c": case})
        shutil.copytree(ROOT / "cases/gc/Inputs", folder / "cases/Inputs")
        shutil.copytree(ROOT / "targets/arm64", folder / "targets/arm64")
        shutil.copytree(ROOT / "platform/context", folder / "targets/arm64/context")

    def build(self):
        set_up("arm64", "-r", "c")


class LuaJIT:
    mistakes = {
        "a frame is freed before its last load":
            ("src/vm_arm64.dasc",
             "|  ldp fp, lr, [sp, # SAVE_FP_LR_]\n|  add sp, sp, # CFRAME_SPACE\n",
             "|  add sp, sp, # CFRAME_SPACE\n|  ldp fp, lr, [sp, # SAVE_FP_LR_-CFRAME_SPACE]\n"),
        "an exit saves registers before it has made room":
            ("src/vm_arm64.dasc", "  |  savex_, 28, 29\n",
             "  |  add sp, sp, #(64*8)\n  |  stp x28, x29, [sp, #-4*8]\n"
             "  |  sub sp, sp, #(64*8)\n  |  stp d28, d29, [sp, #28*8]\n"),
        "the profiler's hook resumes one instruction late":
            ("src/vm_arm64.dasc", "  |  sub PC, PC, #4\n  |  b ->cont_nop\n#endif",
             "  |  b ->cont_nop\n#endif"),
    }

    def __init__(self, folder):
        self.tree = mono_build.made_once("luajit-interrupted",
                                         lambda tree: mono_build.fetch(tree, "luajit"))
        self.command = ["run", "invoke/traces.lua", "-t", "arm64", "--runtime-root",
                        f"luajit={self.tree}"]

    def build(self):
        mono_build.step(self.tree, "make", "-j2", "-C", "src", "CCOPT=-O0", "CCDEBUG=-g",
                        "BUILDMODE=static", "CROSS=aarch64-linux-gnu-")


class Go:
    mistakes = {
        "a register is missing from the saved context":
            ("src/runtime/preempt_arm64.s", "\tLDP 56(RSP), (R6, R7)\n", ""),
        "an unwind rule changes one instruction early":
            ("src/cmd/internal/obj/arm64/obj7.go", "q.Spadj = -aoffset", "p.Spadj = -aoffset"),
    }

    def __init__(self, folder):
        set_up("arm64", "-r", "go")
        self.tree = folder / "go"
        shutil.copytree("/usr/lib/go", self.tree,
                        ignore=shutil.ignore_patterns("testdata", "linux_amd64_*"))
        self.command = ["codegen", "-t", "arm64", "-r", "go", "--kind", "calls,objects",
                        "--runtime-root", f"go={self.tree}"]

    def build(self):
        source = "src/cmd/internal/obj/arm64/obj7.go"
        if filecmp.cmp(self.tree / source, f"/usr/lib/go/{source}", shallow=False):
            return
        mono_build.step(self.tree, "env", f"GOROOT={self.tree}", "GOPROXY=off",
                        f"GOCACHE={mono_build.TREES}/go-cache", "bin/go", "build", "-o", "new",
                        "cmd/compile")
        (self.tree / "new").replace(*self.tree.glob("pkg/tool/*/compile"))


class Mono:
    mistakes = {
        "a register is missing from the saved context":
            ("mono/utils/mono-context.c", "mctx->gregs [AMD64_RAX] = UCONTEXT_REG_RAX (ctx);",
             "mctx->gregs [AMD64_RAX] = 0;"),
        "a thread may be stopped inside the allocator":
            ("mono/utils/mono-threads.c", "is_thread_in_critical_region (MonoThreadInfo *info)\n{",
             "is_thread_in_critical_region (MonoThreadInfo *info)\n{ return FALSE;"),
    }

    def __init__(self, folder):
        self.tree = mono_build.host_tree("mono-interrupted")
        self.command = ["run", "list.cs", "-t", "host", "--runtime-root", f"mono={self.tree}"]
        write_tree(folder, {"list.cs": """class Node { public Node next; public int value;
            static int Main() {
                Node list = null;
                for (int i = 1; i <= 20; i++) list = new Node { next = list, value = i };
                int sum = 0;
                for (; list != null; list = list.next) sum += list.value;
                return sum - 210; } }\n"""})

    def build(self):
        for part in "utils", "metadata":
            mono_build.step(self.tree, "make", "-j2", "-C", f"mono/{part}")
        mono_build.step(self.tree, "make", "-C", "mono/mini", "mono-sgen")


def try_mistakes(kind, folder):
    """Yields each mistake, and whether it was caught."""
    folder.mkdir()
    subject = kind(folder)

    def run(*flags):
        return Run(bringup(*subject.command, *flags, "-o", "out", cwd=folder, timeout=3000),
                   folder / "out")

    subject.build()
    sound = run("--interrupt")
    assert sound.returncode == 0, sound.stdout
    for name, (file, old, new) in kind.mistakes.items():
        with edited(subject.tree / file, old, new):
            subject.build()
            plain, interrupted = run(), run("--interrupt")
        assert plain.returncode == 0, f"{name}\n{plain.stdout}"
        reasons = [cell["reason"] for cell in interrupted.cells
                   if cell.get("cause", {}).get("id") == "unsafe-interruption"]
        print(f"{kind.__name__}: {name}: {reasons or 'MISSED'}", flush=True)
        yield bool(reasons)


def test_eight_in_ten_are_caught(tmp_path):
    caught = [is_caught for kind in (Collector, LuaJIT, Go, Mono)
              for is_caught in try_mistakes(kind, tmp_path / kind.__name__)]
    assert len(caught) == 10 and sum(caught) >= 8
