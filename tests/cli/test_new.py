"""`bringup new` starts a target, a runtime or a case, and `bringup doctor` walks it to a pass."""

import re

import pytest
from support import write_tree


@pytest.fixture
def here(bringup, tmp_path):
    """Runs bringup in a tree of the user's own, with an awkward name."""
    tree = tmp_path / "my pört's tree"
    (tree / "targets").mkdir(parents=True)

    def run(*arguments, status=0):
        process = bringup(*arguments, cwd=tree)
        assert process.returncode == status, process.stdout + process.stderr
        return process.stdout + process.stderr
    run.tree = tree
    return run


def files(tree):
    return sorted(str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_file())


@pytest.mark.parametrize("arguments", [
    ["arm-linux-gnueabihf"], ["mine", "--triple", "powerpc-linux-gnu"], ["ppc64"]])
def test_a_known_triple_needs_no_edit(here, arguments):
    name = arguments[0]
    assert f"next: bringup doctor {name}" in here("new", "target", *arguments)
    assert files(here.tree) == [f"targets/{name}/target.ini"]
    report = here("doctor", name, "-r", "c")
    assert "boot/exit-status.c PASS" in report and "none is missing" in report


def test_an_unknown_cpu_gets_skeletons_whose_hooks_are_missing(here, run_cells):
    here("new", "target", "mine", "--triple", "novel-linux-gnu")
    assert files(here.tree) == [f"targets/mine/{name}"
                                for name in ("context.h", "emitter.h", "registers.ini",
                                             "target.ini")]
    report = here("doctor", "mine", "-r", "c", status=1)
    assert re.search(r"FIX +compiler +novel-linux-gnu-gcc", report)
    assert re.search(r"FIX +emulator +qemu-novel", report)
    assert re.search(r"FIX +sysroot +there is no /usr/novel-linux-gnu", report)

    write_tree(here.tree, {"targets/mine/local.ini":
                           "triple = arm-linux-gnueabihf\n[qemu-user]\n"
                           "emulator = qemu-arm -L %{sysroot}\n"})
    report = here("doctor", "mine", "-r", "c")
    assert "write emit_prologue() in targets/mine/emitter.h" in report
    assert "write context_sp() in targets/mine/context.h" in report
    assert "emit_toc" not in report and "stack_bounds" not in report
    run = run_cells("cases/invoke/generated-code.c", "-t", "mine", cwd=here.tree)
    assert run["invoke/generated-code.c"]["status"] == "UNSUPPORTED"

    context = here.tree / "targets/mine/context.h"
    head = "static inline uintptr_t context_sp(void *context)\n{\n"
    body = "return ((ucontext_t *)context)->uc_mcontext.arm_sp;"
    context.write_text(context.read_text().replace(f"#if 0\n{head}}}\n#endif", f"{head}{body}}}"))
    report = here("doctor", "mine", "-r", "c")
    assert "context_sp" not in report and "context_pc" in report


def test_an_unknown_system_is_only_built(here):
    here("new", "target", "x86_64-unknown-novel2.1")
    folder = here.tree / "targets/x86_64-unknown-novel2.1"
    assert files(folder) == ["context.h", "memory.h", "stack.h", "target.ini"]
    assert "os = novel\n" in (folder / "target.ini").read_text()
    write_tree(folder, {"local.ini": "cc = cc\n"})
    report = here("doctor", folder.name, "-r", "c")
    assert "exit-status.c BUILT" in report and "write stack_bounds()" in report


@pytest.mark.parametrize("setting, step, advice", [
    ("cflags = -mno-such-flag", "compile", "cannot compile"),
    ("libs = -lno-such-library", "link", "cannot link"),
    ("sysroot = /usr/powerpc64-linux-gnu", "start", "the sysroot is wrong"),
    ("emulator = qemu-ppc64", "start", "`emulator` is for the CPU"),
    ("emulator = true", "output", "no output"),
    ("context = context/linux-x86_64.h", "platform", "a platform file does not compile"),
])
def test_doctor_names_the_broken_step(here, setting, step, advice):
    write_tree(here.tree, {"targets/mine/target.ini": f"like = arm-hf\n[qemu-user]\n{setting}\n"})
    report = here("doctor", "mine", "-r", "c", status=1)
    assert re.findall(r"FIX +(\w+)", report) == [step]
    assert advice in report and "targets/mine/target.ini" in report


@pytest.mark.parametrize("settings, status, says", [
    ("[ssh]\nshell = sh", 0, r"ok +connect +Linux(.|\n)*exit-status.c PASS"),
    ("[ssh]\nshell = false", 1, r"mine \(ssh\)\n(.|\n)*FIX +connect"),
    ("os = netbsd\n[ssh]\nshell = sh", 1, r"mine \(ssh\)\n +FIX +connect .*netbsd"),
])
def test_doctor_reaches_a_host(here, settings, status, says):
    write_tree(here.tree, {"targets/mine/target.ini": f"like = host\n{settings}\n"})
    assert re.search(says, here("doctor", "mine", "-r", "c", "--route", "ssh", status=status))


def test_a_new_runtime_runs_its_first_case(here):
    here("new", "runtime", "python3", "--extension", "py3")
    assert "boot/hello-python3.py3 PASS" in here("doctor", "host", "-r", "python3")
    write_tree(here.tree, {"cases/boot/hello-python3.py3": "print('goodbye')\n"})
    assert "hello-python3.py3 FAIL" in here("doctor", "host", "-r", "python3", status=1)


@pytest.mark.parametrize("name", ["mine/a b.c", "mine/first.cs", "mine/first.test"])
def test_a_new_case_passes(here, run_cells, name):
    assert "bringup run" in here("new", "case", name)
    assert run_cells(f"cases/{name}", "-t", "host", cwd=here.tree)[name]["status"] == "PASS"


def test_nothing_is_overwritten(here):
    write_tree(here.tree, {"targets/novel/context.h": "mine"})
    assert "context.h exists already" in here("new", "target", "novel", status=2)
    assert files(here.tree) == ["targets/novel/context.h"]
    assert (here.tree / "targets/novel/context.h").read_text() == "mine"


@pytest.mark.parametrize("arguments, says", [
    ([], "say what to make"), (["taget", "x"], "did you mean 'target'"),
    (["target", "../x"], "cannot be a target's name"), (["target", "all"], "every target"),
    (["target", "x", "--triple", "arm"], "not a triple"), (["case", "x.c"], "FAMILY/NAME.EXT"),
    (["case", "../x.c"], "FAMILY/NAME.EXT"), (["case", "a/b.novel"], "no runtime has"),
    (["runtime", "x", "--triple", "a-b"], "only for a target"),
])
def test_bad_usage_writes_nothing(here, arguments, says):
    assert says in here("new", *arguments, status=2)
    assert not files(here.tree)
