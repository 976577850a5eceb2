"""Plants mistakes in real back ends, one at a time, and sees whether bringup catches each.

The sources are Debian's. tests/mutants.toml holds the realistic mistakes, and the mechanical ones
that were found to change nothing. Run as a program, this prints a line for each mutant.
"""

import contextlib
import dataclasses
import hashlib
import json
import pathlib
import random
import re
import subprocess
import sys
import tempfile
import tomllib

import mono_build
from support import ROOT, bringup, set_up

LISTS = tomllib.loads((ROOT / "tests/mutants.toml").read_text())
MOST_BY_CHANCE = 5

# Each pair is an opcode, a condition, a width or a sign, and one that a porter might take for it.
ARM_SWAPS = """ARMI_ADD:ARMI_SUB ARMI_SUB:ARMI_RSB ARMI_ADC:ARMI_ADD ARMI_SBC:ARMI_RSC
    ARMI_AND:ARMI_ORR ARMI_ORR:ARMI_EOR ARMI_EOR:ARMI_ORR ARMI_MVN:ARMI_MOV ARMI_CMP:ARMI_CMN
    ARMI_LDRSB:ARMI_LDRB ARMI_LDRSH:ARMI_LDRH ARMI_LDRB:ARMI_LDRSB ARMI_LDRH:ARMI_LDRSH
    ARMI_STRB:ARMI_STRH ARMI_STRH:ARMI_STR ARMI_SXTB:ARMI_UXTB ARMI_SXTH:ARMI_UXTH
    ARMI_UXTB:ARMI_SXTB ARMI_UXTH:ARMI_SXTH ARMI_VADD_D:ARMI_VSUB_D ARMI_VMUL_D:ARMI_VDIV_D
    ARMI_VMLA_D:ARMI_VMLS_D ARMI_VLDR_D:ARMI_VLDR_S ARMI_VSTR_D:ARMI_VSTR_S
    ARMI_VMOV_D:ARMI_VMOV_S ARMI_VCVT_F64_S32:ARMI_VCVT_F64_U32 ARMI_VCVT_F64_U32:ARMI_VCVT_F64_S32
    ARMI_VCVT_F32_U32:ARMI_VCVT_F32_S32 ARMI_VCVT_S32_F64:ARMI_VCVT_U32_F64
    ARMSH_ASR:ARMSH_LSR ARMSH_LSR:ARMSH_ASR CC_EQ:CC_NE CC_NE:CC_EQ CC_LT:CC_LE CC_LE:CC_LT
    CC_GE:CC_GT CC_GT:CC_GE CC_HS:CC_HI CC_HI:CC_HS CC_LO:CC_LS CC_LS:CC_LO CC_VS:CC_CS"""
ARM64_SWAPS = """A64I_ADDw:A64I_SUBw A64I_SUBw:A64I_ADDw A64I_ADDx:A64I_SUBx A64I_SUBx:A64I_ADDx
    A64I_ANDw:A64I_ORRw A64I_ORRw:A64I_EORw A64I_EORw:A64I_ORRw A64I_MVNw:A64I_MOVw
    A64I_CMPw:A64I_CMNw A64I_CMPx:A64I_CMPw A64I_MULx:A64I_MULw A64I_SMULL:A64I_MULx
    A64I_LDRB:A64I_LDRH A64I_LDRH:A64I_LDRB A64I_LDRx:A64I_LDRw A64I_LDRd:A64I_LDRs
    A64I_LDRs:A64I_LDRd A64I_STRB:A64I_STRH A64I_STRH:A64I_STRw A64I_STRx:A64I_STRw
    A64I_STRd:A64I_STRs A64I_SXTBw:A64I_UXTBw A64I_SXTHw:A64I_UXTHw A64I_UXTBw:A64I_SXTBw
    A64I_UXTHw:A64I_SXTHw A64I_SXTW:A64I_MOVw A64I_FADDd:A64I_FSUBd A64I_FSUBd:A64I_FADDd
    A64I_FMULd:A64I_FDIVd A64I_FDIVd:A64I_FMULd A64I_FNEGd:A64I_FABS A64I_FABS:A64I_FNEGd
    A64I_FRINTMd:A64I_FRINTPd A64I_FRINTPd:A64I_FRINTZd A64I_FCVT_F64_S32:A64I_FCVT_F64_U32
    A64I_FCVT_F64_U32:A64I_FCVT_F64_S32 A64I_FCVT_F64_S64:A64I_FCVT_F64_U64
    A64I_FCVT_F32_U64:A64I_FCVT_F32_S64 A64I_FCVT_S64_F64:A64I_FCVT_U64_F64
    A64I_FCVT_U32_F32:A64I_FCVT_S32_F32 A64I_REVw:A64I_MOVw A64I_REVx:A64I_REVw
    A64I_UBFMw:A64I_SBFMw A64I_SBFMw:A64I_UBFMw A64SH_ASR:A64SH_LSR A64SH_LSR:A64SH_ASR
    A64EX_SXTW:A64EX_UXTW CC_EQ:CC_NE CC_NE:CC_EQ CC_LT:CC_LE CC_LE:CC_LT CC_GE:CC_GT CC_GT:CC_GE
    CC_HS:CC_HI CC_HI:CC_HS CC_LO:CC_LS CC_LS:CC_LO CC_VS:CC_CS"""
X86_SWAPS = """XOg_ADD:XOg_SUB XOg_SUB:XOg_ADD XOg_AND:XOg_OR XOg_OR:XOg_XOR XOg_XOR:XOg_OR
    XOg_SHR:XOg_SAR XOg_SAR:XOg_SHR XOg_ROL:XOg_ROR XOg_NEG:XOg_NOT XO_MOVSXb:XO_MOVZXb
    XO_MOVZXb:XO_MOVSXb XO_MOVSXw:XO_MOVZXw XO_MOVZXw:XO_MOVSXw XO_MOVtow:XO_MOVto
    XO_MOVtob:XO_MOVtow XO_MOVSXd:XO_MOV XO_MOVSD:XO_MOVSS XO_MOVSDto:XO_MOVSSto
    XO_ADDSD:XO_SUBSD XO_MULSD:XO_DIVSD XO_MINSD:XO_MAXSD XO_CVTTSD2SI:XO_CVTSD2SI
    XO_CVTSI2SD:XO_CVTSI2SS XO_XORPS:XO_ANDPS CC_E:CC_NE CC_NE:CC_E CC_L:CC_LE CC_LE:CC_L
    CC_GE:CC_G CC_G:CC_GE CC_AE:CC_A CC_A:CC_AE CC_B:CC_BE CC_BE:CC_B CC_O:CC_B CC_P:CC_S"""
MONO_SWAPS = """X86_ADD:X86_SUB X86_SUB:X86_ADD X86_AND:X86_OR X86_OR:X86_XOR X86_XOR:X86_OR
    X86_SHR:X86_SAR X86_SAR:X86_SHR X86_SHL:X86_SHR X86_CC_EQ:X86_CC_NE X86_CC_NE:X86_CC_EQ
    X86_CC_LT:X86_CC_LE X86_CC_GT:X86_CC_GE X86_CC_GE:X86_CC_GT X86_CC_LE:X86_CC_LT
    X86_CC_P:X86_CC_S TRUE,:FALSE, FALSE,:TRUE, amd64_sse_addsd_reg_reg:amd64_sse_subsd_reg_reg
    amd64_sse_mulss_reg_reg:amd64_sse_mulsd_reg_reg amd64_movsxd_reg_reg:amd64_movsxd_reg_mem"""


@dataclasses.dataclass
class Subject:
    """A back end, and how to build it again and to run it."""
    name: str
    target: str
    runtime: str
    tree: pathlib.Path
    make: list
    product: str
    source: str = ""  # the file for mechanical mutants
    between: tuple = ("", "")  # the texts with which their part of it starts and ends
    swaps: str = ""
    count: int = 0
    sound_runs: int = 1

    def flags(self):
        if self.runtime == "c:libffi":
            return ["-t", self.target, "-r", "mutated-libffi"]
        return ["-t", self.target, "-r", self.runtime,
                "--runtime-root", f"{self.runtime}={self.tree}"]

    def build(self):
        """A hash of the product; None if it does not compile."""
        done = subprocess.run(self.make, cwd=self.tree, timeout=900, capture_output=True)
        if done.returncode:
            return None
        return hashlib.sha256((self.tree / self.product).read_bytes()).hexdigest()


@dataclasses.dataclass
class Mutant:
    name: str
    edits: list  # of (file, its whole new text)
    line: int = 0  # of a mechanical one


def luajit(name, target, source, swaps, count, *flags):
    # Without line numbers, a change to code that is compiled out leaves the product as it was.
    make = ["make", "-j2", "-C", "src", "CCOPT=-O0", "CCDEBUG=", "BUILDMODE=static", *flags]
    tree = mono_build.made_once(name, lambda tree: mono_build.fetch(tree, "luajit"))
    return Subject(name, target, "luajit", tree, make, "src/luajit", source, ("", ""), swaps, count,
                   sound_runs=3)


def luajit_arm():
    mono_build.step(ROOT, "scripts/install-packages", "gcc-i686-linux-gnu", "libc6-dev-i386-cross")
    return luajit("luajit-arm", "arm-hf", "src/lj_asm_arm.h", ARM_SWAPS, 20,
                  "CROSS=arm-linux-gnueabihf-", "HOST_CC=i686-linux-gnu-gcc -static")


def luajit_x64():
    return luajit("luajit-x64", "host", "src/lj_asm_x86.h", X86_SWAPS, 25)


def mono_x64(copy="mono-mutated"):
    tree = mono_build.host_tree(copy)
    return Subject("mono-x64", "host", "mono", tree, ["make", "-C", "mono/mini", "mono-sgen"],
                   mono_build.BINARY, "mono/mini/mini-amd64.c",
                   ("\nmono_arch_output_basic_block", "#ifdef MONO_ARCH_SIMD_INTRINSICS\n\t\t/*"),
                   MONO_SWAPS, 20)


def libffi_arm64():
    def make(tree):
        mono_build.fetch(tree, "libffi")
        mono_build.step(tree, "./configure", "--host=aarch64-linux-gnu", "--disable-builddir",
                        "--disable-shared", "--with-pic", "--disable-docs", "CFLAGS=-O1")
    set_up("arm64")
    tree = mono_build.made_once("libffi-arm64", make)
    return Subject("libffi-arm64", "arm64", "c:libffi", tree, ["make", "libffi.la"],
                   ".libs/libffi.a")


SUBJECTS = {"luajit-x64": luajit_x64, "luajit-arm": luajit_arm, "libffi-arm64": libffi_arm64,
            "mono-x64": mono_x64}


def realistic_mutants(subject):
    for mistake in LISTS["mistake"]:
        if mistake["subject"] != subject.name:
            continue
        text = (subject.tree / mistake["file"]).read_text()
        for old, new in mistake["edits"]:
            assert text.count(old) == 1, f"{mistake['file']} must hold {old!r} once"
            text = text.replace(old, new)
        yield Mutant(mistake["name"], [(mistake["file"], text)])


def mechanical_mutants(subject, seed=1):
    """Every place where a swap applies, in a seeded order."""
    if not subject.source:
        return
    text = (subject.tree / subject.source).read_text(encoding="latin-1")
    start = text.index(subject.between[0])
    end = text.index(subject.between[1], start) if subject.between[1] else len(text)
    swaps = dict(pair.split(":") for pair in subject.swaps.split())
    places = [match for match in re.compile(r"\b(TRUE,|FALSE,|\w+)").finditer(text, start, end)
              if match[0] in swaps]
    random.Random(seed).shuffle(places)
    for match in places:
        line = text.count("\n", 0, match.start()) + 1
        column = match.start() - text.rfind("\n", 0, match.start())
        name = f"{pathlib.Path(subject.source).name}:{line}:{column} {match[0]} {swaps[match[0]]}"
        changed = text[:match.start()] + swaps[match[0]] + text[match.end():]
        yield Mutant(name.replace(",", ""), [(subject.source, changed)], line)


@contextlib.contextmanager
def planted(subject, mutant):
    originals = {file: (subject.tree / file).read_bytes() for file, _ in mutant.edits}
    try:
        for file, text in mutant.edits:
            (subject.tree / file).write_text(text, encoding="latin-1")
        yield subject.build()
    finally:
        for file, content in originals.items():
            (subject.tree / file).write_bytes(content)


class Judge:
    """Runs the commands that a porter would, each against its own run on the sound back end."""

    def __init__(self, subject, folder):
        self.subject, self.folder = subject, folder
        self.commands = {"run": ["run", "--no-explain"], "codegen": ["codegen", "--no-shrink"],
                         "abi": ["abi", "--no-shrink"]}
        if subject.target != "host":
            self.commands["audit"] = ["run", "invoke", "--audit", "--no-explain"]
        if subject.runtime == "c:libffi":
            self.commands = {"abi": self.commands["abi"]}
            runtime = folder / "runtimes/mutated-libffi/runtime.ini"
            runtime.parent.mkdir(parents=True)
            runtime.write_text(f"[runtime]\nlike = c\nabi = {ROOT}/runtimes/c/abi-libffi\n"
                               "extensions = .c\n"
                               f"cflags = -I{subject.tree}/include\n"
                               f"libs = {subject.tree / subject.product}\n")
        self.already = {name: self.red_cells(name, f"sound-{name}") for name in self.commands}
        for _ in range(subject.sound_runs - 1):
            self.already["codegen"] |= self.red_cells("codegen", "sound-codegen")

    def red_cells(self, name, output, *flags):
        done = bringup(*self.commands[name], *self.subject.flags(), "-o", output, *flags,
                       cwd=self.folder, timeout=3000)
        assert done.returncode in (0, 1, 3), done.stderr
        cells = json.loads((self.folder / output / "results.json").read_text())["cells"]
        return {cell["case"] for cell in cells
                if done.returncode and cell["status"] in ("FAIL", "TIMEOUT", "UNRESOLVED")}

    def catcher(self):
        """The first command that fails against its baseline; None if none does.

        LuaJIT chooses its traces partly by chance, so a few of its own faults come and go. A cell
        counts only if it failed in no sound run, and a few such cells only if one fails again.
        """
        for name in self.commands:
            def new_cells():
                red = self.red_cells(name, "mutant", "--baseline", f"sound-{name}")
                return red - self.already[name]
            first = new_cells()
            if len(first) > MOST_BY_CHANCE or (first and first & new_cells()):
                return name
        return None


def measure(subject, folder, tell=print, one_in=1):
    """{mutant's name: the command that caught it, or None}, less those that change nothing."""
    sound = subject.build()
    assert sound, f"{subject.name} does not build"
    judge = Judge(subject, folder)
    assert judge.catcher() is None, "the sound back end fails against its own baseline"
    harmless = LISTS["harmless"].get(subject.name, {})
    verdicts = {}
    for mutants, most in ((list(realistic_mutants(subject))[::one_in], None),
                          (mechanical_mutants(subject), subject.count // one_in)):
        before = len(verdicts)
        for mutant in mutants:
            if len(verdicts) - before == most:
                break
            if mutant.name in harmless:
                continue
            with planted(subject, mutant) as product:
                assert most or product not in (None, sound), f"{mutant.name} cannot be planted"
                if product not in (None, sound):
                    verdicts[mutant.name] = judge.catcher()
                    tell(f"{subject.name}  {verdicts[mutant.name] or 'MISSED':8} {mutant.name}")
    return verdicts


if __name__ == "__main__":
    for name in sys.argv[1:] or SUBJECTS:
        with tempfile.TemporaryDirectory() as scratch:
            measure(SUBJECTS[name](), pathlib.Path(scratch), lambda line: print(line, flush=True))
