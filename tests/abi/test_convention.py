"""The rules that `abi` checks beyond the values, each broken in a copy of the C control."""

import json
import shutil

import pytest
from support import ROOT, Run, bringup, set_up, write_tree


def sweep_with(tmp_path, target, old, new, cflags=""):
    """A runtime in the user's tree, whose language is the control's with one edit."""
    folder = tmp_path / "runtimes/planted"
    shutil.copytree(ROOT / "runtimes/c/abi", folder / "abi")
    text = (folder / "abi/language.ini").read_text()
    assert text.count(old) == 1
    write_tree(folder, {"abi/language.ini": text.replace(old, new),
                        "runtime.ini": "[runtime]\nlike = c\nabi = abi\nextensions = .c\n"
                                       f"cflags = -fno-omit-frame-pointer {cflags}\n"})
    process = bringup("abi", "-t", target, "-r", "planted", "--count", 2, "--no-shrink", "-o",
                      "out", cwd=tmp_path)
    return Run(process, tmp_path / "out")


@pytest.mark.parametrize("target, instruction, register", [
    ("host", "movq $$1, %r15", "r15"), ("arm-hf", "vmov d15, r0, r0", "d15"),
    ("arm-hf", "mov r10, #1", "r10"), ("arm64", "mov x28, #1", "x28"),
    ("arm64", "fmov d15, xzr", "d15"), ("ppc64", "li 14, 1", "r14")])
def test_a_callback_that_spoils_a_register(tmp_path, target, instruction, register):
    set_up(target, "-r", "c")
    start = r"{\n    ${body}"
    spoilt = start.replace("$", f'__asm__ volatile("{instruction}"); $', 1)
    run = sweep_with(tmp_path, target, start, spoilt, f"-ffixed-{register}")
    failed = [cell for cell in run.cells if cell["status"] == "FAIL"]
    assert run.returncode == 1 and failed, run.stdout
    assert all("callback" in cell["case"] and register in cell["reason"] for cell in failed)


def test_a_call_with_a_misaligned_stack(tmp_path):
    call = "${returned+keep} f${number}(${parameters,name});"
    run = sweep_with(tmp_path, "host", call, f'__asm__ volatile("sub $$8, %rsp"); {call} '
                                             '__asm__ volatile("add $$8, %rsp");')
    failed = [cell for cell in run.cells if cell["status"] == "FAIL"]
    assert failed and all("align" in cell["reason"] for cell in failed), run.stdout


def test_a_cpu_with_no_shim_says_so(tmp_path):
    bringup("abi", "-t", "aix-ppc", "--count", 1, "-o", tmp_path)
    cells = json.loads((tmp_path / "results.json").read_text())["cells"]
    assert [cell["status"] for cell in cells if cell["case"] == "abi/convention"] == ["UNSUPPORTED"]
