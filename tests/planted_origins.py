"""Plants mistakes in real back ends, and sees how near the origins of their findings come.

Run as `planted_origins.py SEED COUNT [SUBJECT...]`, this prints a line for each mistake.
"""

import dataclasses
import json
import pathlib
import re
import sys
import tempfile

import mutation
from support import bringup, set_up

SWEEP = ["codegen", "--count", "10"]
DEFINITION = re.compile(r"^#\s*define (\w+)|^(?:\w[\w *]*[ *])?(\w+) ?[(\[]", re.MULTILINE)


def with_lines(subject):
    make = ["CCDEBUG=-g" if word == "CCDEBUG=" else word for word in subject.make]
    return dataclasses.replace(subject, make=make)


def luajit_arm64():
    set_up("arm64", "-r", "c")
    return with_lines(mutation.luajit("luajit-arm64-lines", "arm64", "src/lj_asm_arm64.h",
                                      mutation.ARM64_SWAPS, 0, "CROSS=aarch64-linux-gnu-"))


def luajit_x64():
    return with_lines(mutation.luajit("luajit-x64-lines", "host", "src/lj_asm_x86.h",
                                      mutation.X86_SWAPS, 0))


def mono_x64():
    return mutation.mono_x64("mono-traced")


SUBJECTS = {"luajit-arm64": luajit_arm64, "luajit-x64": luajit_x64, "mono-x64": mono_x64}


def definitions(text):
    """(first line, name, whether it is a function, text) for each thing that a C file defines."""
    starts = list(DEFINITION.finditer(text))
    for match, after in zip(starts, [*starts[1:], None]):
        yield (text.count("\n", 0, match.start()) + 1, match[1] or match[2],
               match[0].endswith("("), text[match.end():after and after.start()])


def culprits(subject, line):
    """The function that has that line; or for a table or a macro, those that use it."""
    source = subject.tree / subject.source
    own = list(definitions(source.read_text(encoding="latin-1")))
    _, name, is_function, _ = [each for each in own if each[0] <= line][-1]
    if is_function:
        return {name}
    includer = source.with_name("lj_asm.c")
    every = own + list(definitions(includer.read_text()) if includer.exists() else [])
    names, users = [name], set()
    for wanted in names:
        for _, user, is_function, body in every:
            if re.search(rf"\b{wanted}\b", body) and user not in names:
                users.add(user) if is_function else names.append(user)
    return users


def sweep(subject, folder, name, *flags):
    done = bringup(*SWEEP, *subject.flags(), "-o", name, *flags, cwd=folder, timeout=3000)
    assert done.returncode in (0, 1, 3), done.stderr
    return json.loads((folder / name / "results.json").read_text())["cells"]


def idle_lines(subject, folder):
    """Those of the back end's file that have code, and that the sweep never runs."""
    sweep(subject, folder, "covered", "--coverage", "--no-shrink")
    record, = (each for each in (folder / "covered/coverage.lcov").read_text().split("SF:")
               if each.split("\n")[0].endswith(subject.source))
    return {int(line) for line in re.findall(r"(?m)^DA:(\d+),0$", record)}


def measure(subject, folder, seed, count, tell=print):
    """The rank of the right function in the first finding, or None, for each mistake caught."""
    sound = subject.build()
    idle = idle_lines(subject, folder)
    sweep(subject, folder, "sound", "--no-shrink")
    assert bringup("known", "sound", cwd=folder).returncode == 0
    ranks = []
    for mutant in mutation.mechanical_mutants(subject, seed):
        if len(ranks) == count:
            break
        if mutant.line in idle:
            continue
        with mutation.planted(subject, mutant) as product:
            cells = sweep(subject, folder, "mutant") if product not in (None, sound) else []
        findings = [cell for cell in cells if "reproducer" in cell]
        if not findings:
            continue
        first = next((cell for cell in findings if "origins" in cell), {})
        named = [origin["function"] for origin in first.get("origins", [])]
        right = culprits(subject, mutant.line)
        ranks.append(next((rank for rank, name in enumerate(named, 1) if name in right), None))
        tell(f"{subject.name}  {ranks[-1] or '-'}  {mutant.name} in {' '.join(sorted(right))}: "
             f"{' '.join(named)}")
    subject.build()
    return ranks


if __name__ == "__main__":
    for each in sys.argv[3:] or SUBJECTS:
        with tempfile.TemporaryDirectory() as scratch:
            measure(SUBJECTS[each](), pathlib.Path(scratch), int(sys.argv[1]), int(sys.argv[2]),
                    lambda line: print(line, flush=True))
