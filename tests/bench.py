"""`make bench [BENCH=NAME...]`: measures bringup against its references, in one run."""

import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

from sshd import Sshd
from support import PROGRAM, write_tree


def seconds(command, cwd, status=0):
    start = time.perf_counter()
    ended = subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL, timeout=3600)
    assert ended.returncode == status, command
    return time.perf_counter() - start


def medians(cwd, *commands, rounds=5, status=0):
    """The commands take turns, so that a change in the machine's load falls on them all."""
    times = [[seconds(command, cwd, status) for command in commands] for _ in range(rounds)]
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


def bench_explain(folder):
    write_tree(folder, {"crash.c": "int main(void) { return *(volatile int *)8; }\n"})
    for target in "host", "arm-hf":
        run = [PROGRAM, "run", "crash.c", "-t", target, "-o", "out"]
        bare, explained = medians(folder, run + ["--no-explain"], run, status=1)
        print(f"a crash on {target}: {bare:.2f} s bare, {explained:.2f} s explained")


if __name__ == "__main__":
    for name, bench in list(globals().items()):
        if name.startswith("bench_") and name[len("bench_"):] in (sys.argv[1:] or [name[6:]]):
            with tempfile.TemporaryDirectory() as scratch:
                bench(pathlib.Path(scratch))
