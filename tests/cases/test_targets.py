"""The targets that are installed on demand."""

import shutil
import subprocess

import pytest
from support import ROOT, bringup, set_up, write_tree
from traps import ANSWERS, check_answers

ON_DEMAND = ["arm64", "linux-x86", "mipsel", "musl", "ppc", "ppc64le", "riscv64", "s390x",
             "sparc64"]


def expected_failures(run, target):
    return {cell["case"] for cell in run.cells
            if cell["target"] == target and cell["status"] == "XFAIL"}


def test_three_of_them_climb_the_ladder(run_cells):
    targets = ["musl", "ppc", "s390x"]
    set_up("-r", "c", *targets)
    run = run_cells("cases/gc/register-roots.c", "cases/gc/stack-bounds-main.c",
                    "cases/invoke/wrapper.c", "cases/signal/fault-address.c",
                    "cases/memory/dual-mapping.c", "cases/memory/page-size.c",
                    "-t", ",".join(targets))
    assert run.returncode == 0, run.stdout
    assert all(run["gc/register-roots.c", target]["status"] == "PASS" for target in targets)
    assert expected_failures(run, "musl") == {"gc/stack-bounds-main.c"}
    assert expected_failures(run, "s390x") == {"signal/fault-address.c", "memory/dual-mapping.c"}
    assert "the emulator's fault" in run["memory/dual-mapping.c", "ppc"]["reason"]
    assert run["memory/page-size.c", "ppc"]["status"] == "UNSUPPORTED"
    assert run["memory/page-size.c", "musl"]["status"] == "PASS"


def test_the_traps_that_no_default_target_has(run_cells):
    targets = ["arm64", "s390x"]
    set_up("-r", "c", *targets)
    run = run_cells(*(f"cases/{case}" for case in ANSWERS), "-t", ",".join(targets))
    check_answers(run, targets)


@pytest.mark.full
def test_every_target_runs_the_whole_ladder(run_cells):
    # The others run by default, or need a host, a guest or Debian 13's compiler.
    targets = ["linux-x64", *ON_DEMAND]
    set_up("-r", "c", *targets)
    run = run_cells("-t", ",".join(targets), "-r", "c", timeout=1800)
    assert run.returncode == 0, run.stdout
    check_answers(run, ON_DEMAND)
    for target in ON_DEMAND:
        cells = [cell for cell in run.cells if cell["target"] == target]
        assert sum(cell["status"] == "PASS" for cell in cells) >= 35, target
        assert not [cell for cell in cells
                    if cell["status"] == "BLOCKED" or "missing hook" in cell.get("reason", "")]


@pytest.mark.full
def test_loongarch64_with_debian_13s_compiler(run_cells, tmp_path):
    root = tmp_path / "root"
    set_up("loongarch64", "-r", "go", "--debian-suite", "trixie")
    subprocess.run([ROOT / "scripts/make-sysroot", root, "amd64", "trixie",
                    "gcc-loongarch64-linux-gnu", "libc6-dev-loong64-cross"], check=True,
                   timeout=1800)
    write_tree(tmp_path, {"targets/loongarch64/local.ini": f"""[target]
cc = proot -b {root}/usr:/usr /usr/bin/loongarch64-linux-gnu-gcc
[qemu-user]
sysroot = {root}/usr/loongarch64-linux-gnu
"""})
    flags = "-t", "loongarch64", "--debian-suite", "trixie", "--no-cache"
    # Debian 12's gdb cannot follow that qemu, so the probes are left out.
    families = "abi", "codegen", "data", "gc", "invoke", "memory", "profiler", "signal"
    run = run_cells(*families, "-r", "c,go", *flags, cwd=tmp_path, timeout=3000)
    assert run.returncode == 0, run.stdout
    assert "missing hook" not in "".join(cell.get("reason", "") for cell in run.cells)
    assert run["invoke/cgo-callback.go"]["status"] == "PASS"
    assert run["abi/convention.test", "loongarch64", "c"]["status"] == "PASS"
    folder = shutil.copytree(ROOT / "runtimes/c", tmp_path / "runtimes/c")
    language = folder / "abi/language.ini"
    language.write_text(language.read_text().replace(
        r"{\n    ${body}", r'{\n    __asm__ volatile("movgr2fr.d $$f31, $$zero"); ${body}'))
    caught = bringup("abi", *flags, "--count", 2, "--no-shrink", cwd=tmp_path)
    assert caught.returncode == 1 and "f31" in caught.stdout
