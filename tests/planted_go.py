"""Plants mistakes in the rules of Go's back end for riscv64, for `codegen` to catch.

The source is that of Debian's package. One build of the compiler holds all the mistakes, and a flag
that has no other use here switches one on. It is given only for the program's own package, so Go's
runtime stays sound and cannot give a mistake away by crashing. Run as a program with a seed, this
prints a line for each.
"""

import os
import pathlib
import random
import re
import shutil
import subprocess
import sys
import tempfile

import mono_build
from support import bringup, set_up, write_tree

RULES = "src/cmd/compile/internal/ssa/rewriteRISCV64.go"
COUNT = 20
# Each pair is an instruction, and one with the same operands that a porter might take for it.
SWAPS = dict(pair.split(":") for pair in """ADD:SUB SUB:ADD SUBW:SUB ADDI:ORI ADDIW:ADDI MUL:MULW
    MULH:MULHU MULHU:MULH DIV:DIVU DIVU:DIV DIVW:DIVUW DIVUW:DIVW REM:REMU REMU:REM REMW:REMUW
    REMUW:REMW AND:OR OR:XOR XOR:OR ANDI:ORI ORI:XORI XORI:ORI NEG:NOT NOT:NEG SLL:SRL SRL:SRA
    SRA:SRL SLLI:SRLI SRLI:SRAI SRAI:SRLI SLT:SLTU SLTU:SLT SLTI:SLTIU SLTIU:SLTI SEQZ:SNEZ
    SNEZ:SEQZ MOVBreg:MOVBUreg MOVBUreg:MOVBreg MOVHreg:MOVHUreg MOVHUreg:MOVHreg MOVWreg:MOVWUreg
    MOVWUreg:MOVWreg MOVBload:MOVBUload MOVBUload:MOVBload MOVHload:MOVHUload MOVHUload:MOVHload
    MOVWload:MOVWUload MOVWUload:MOVWload MOVDload:MOVWload MOVBstore:MOVHstore MOVHstore:MOVBstore
    MOVWstore:MOVHstore MOVDstore:MOVWstore MOVBstorezero:MOVHstorezero MOVHstorezero:MOVBstorezero
    MOVWstorezero:MOVHstorezero MOVDstorezero:MOVWstorezero FADDD:FSUBD FADDS:FSUBS FMULD:FDIVD
    FLTD:FLED FLED:FLTD FLTS:FLES FLES:FLTS FCVTDW:FCVTDL FCVTDL:FCVTDW FCVTLD:FCVTWD FCVTSL:FCVTSW
    FMADDD:FMSUBD FMSUBD:FMADDD FNMADDD:FNMSUBD FNMSUBD:FNMADDD""".split())
SWITCH = """
func planted(number string, right, wrong Op) Op {
    if base.Flag.InstallSuffix == number {
        return wrong
    }
    return right
}
"""
# The quick kinds come first. Together these are the default sweep, less its regimes.
STAGES = ["shapes", "arithmetic,overflow,shift,divide,compare,convert,float,memory,switch",
          "pressure,calls,frames,loops,exceptions,objects,random", "crossed,limits,distance"]


def plant(tree, seed):
    """Builds the compiler, and returns the mistakes' names."""
    shutil.copytree("/usr/lib/go", tree, ignore=shutil.ignore_patterns("testdata", "linux_amd64_*"))
    text = (tree / RULES).read_text()
    places = [match for match in re.finditer(r"(?:reset\(|NewValue0\(\w+\.Pos, )(OpRISCV64(\w+))",
                                             text) if match[2] in SWAPS]
    chosen = sorted(random.Random(seed).sample(places, COUNT), key=lambda match: -match.start())
    names = [f"{text.count(chr(10), 0, match.start()) + 1}:{match[2]}:{SWAPS[match[2]]}"
             for match in chosen]
    for name, match in zip(names, chosen):
        call = f'planted("{name}", {match[1]}, OpRISCV64{SWAPS[match[2]]})'
        text = text[:match.start(1)] + call + text[match.end(1):]
    write_tree(tree, {RULES: text, str(pathlib.Path(RULES).with_name("planted.go")):
                      f'package ssa\nimport "cmd/compile/internal/base"\n{SWITCH}'})
    compiler, = tree.glob("pkg/tool/*/compile")
    subprocess.run([tree / "bin/go", "build", "-o", tree / "compile", "cmd/compile"], check=True,
                   env={**os.environ, "GOROOT": str(tree), "GOPROXY": "off",
                        "GOCACHE": str(mono_build.TREES / "go-cache")}, timeout=3000)
    (tree / "compile").replace(compiler)
    return names


def sweep(folder, name, kinds, *flags):
    write_tree(folder, {"runtimes/go/local.ini": f"[runtime]\noptions = -installsuffix={name}\n"})
    return bringup("codegen", "-t", "riscv64", "-r", "go", "--runtime-root", f"go={folder}/go",
                   "--kind", kinds, "--regime", "none", "--no-shrink", *flags, cwd=folder,
                   timeout=3000).returncode


def measure(folder, seed, tell=print):
    """{mistake: the kinds that caught it, or None}"""
    set_up("riscv64", "-r", "go")
    names, verdicts = plant(folder / "go", seed), {}
    for number, kinds in enumerate(STAGES):
        assert sweep(folder, "none", kinds, "-o", f"sound-{number}") in (0, 1)
    for name in names:
        verdicts[name] = next((kinds for number, kinds in enumerate(STAGES) if sweep(
            folder, name, kinds, "--baseline", f"sound-{number}", "-o", "mutant") == 1), None)
        tell(f"{name:36} {verdicts[name] or 'MISSED'}")
    return verdicts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(pathlib.Path(scratch), int(sys.argv[1]), lambda line: print(line, flush=True))
