"""`make bench [BENCH=NAME...]`: measures bringup against its references, in one run."""

import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

from sshd import Sshd
from support import PROGRAM, write_tree


def seconds(command, cwd):
    start = time.perf_counter()
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.DEVNULL, timeout=3600)
    return time.perf_counter() - start


def medians(cwd, *commands, rounds=5):
    """The commands take turns, so that a change in the machine's load falls on them all."""
    times = [[seconds(command, cwd) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def bench_ssh(folder):
    count = 200
    write_tree(folder, {f"cases/{i}.test": "RUN: cp %S/Inputs/program %t && %run %t\n"
                        for i in range(count)})
    write_tree(folder, {"cases/Inputs/program.c": "int main(void) { return 0; }\n"})
    seconds(["cc", "program.c", "-o", "program"], folder / "cases/Inputs")
    (folder / "box").mkdir()
    with Sshd(folder / "box") as box:
        run = [PROGRAM, "run", "cases", "-t", "host", "-j1", "-o", "out"]
        here, there = medians(folder, run, run + box.flags)
    print(f"{count} cases, one at a time: {here:.2f} s here, {there:.2f} s over loopback ssh: "
          f"{(there - here) / count * 1000:.1f} ms more a case, connecting included")


if __name__ == "__main__":
    for name, bench in list(globals().items()):
        if name.startswith("bench_") and name[len("bench_"):] in (sys.argv[1:] or [name[6:]]):
            with tempfile.TemporaryDirectory() as scratch:
                bench(pathlib.Path(scratch))
