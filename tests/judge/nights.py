"""Random histories of nights, and a small model of what each night's exit status may be.

A world gives each holder a state. The model knows only facts: how each test came out, and how its
holder ended. It shares no code and no idea of statuses with bringup.
"""

import collections
import random
import shutil
import subprocess

from support import bringup, write_tree

SEVERITY = {"pass": 0, "wrong": 1, "other": 1, "crash": 2, "hang": 3}
OWN = "its own ending"

# `tests` are "pass", "wrong", "flaky" or "skip". The `ending` comes after `reached` of them.
File = collections.namedtuple("File", "tests ending reached")
ENDINGS = {"clean": "exit $failed", "crash": "kill -SEGV $$", "hang": "exec sleep 60",
           "dies": "exit 1", "cut": "exit 0", "skip": "exit 0"}
PLAIN = {"pass": "RUN: true", "wrong": "RUN: false", "crash": "RUN: %run sh -c 'kill -SEGV $$'",
         "hang": "TIMEOUT: 0.05\nRUN: sleep 60", "skip": "RUN: true\nREQUIRES: os=aix",
         "killed": "RUN: kill -9 $PPID", "absent": None}
SUITES = {"tap": "protocol = tap", "junit": "protocol = junit\narguments = %{results}",
          "patterns": "test-passes = ^good (.*)\ntest-fails = ^bad (.*)\ntest-skips = ^skip (.*)",
          "mono-regression": "protocol = mono-regression\nrun = cp %S/../t.dll %t && %run sh %s",
          "automake": "protocol = automake"}
ASSEMBLY = "class T {%s}" % "".join(f"int test_0_t{n}() => 0;" for n in range(1, 5))
SHELL = "extensions = .sh\nexec = %run sh %{program} %{arguments}"
SWEEP = "-- TIMEOUT: 120\n-- RUN: %{bringup} codegen --kind shift"
# What a fault in an operation of LuaJIT's bit library makes of it.
FAULTS = {"wrong": "function(a) return 77 end", "other": "function(a) return 78 end",
          "crash": "function() require('ffi').cast('int *', 8)[0] = 1 end"}


def report_line(protocol, number, outcome):
    if protocol == "tap":
        return {"pass": "ok %d", "wrong": "not ok %d", "skip": "ok %d # SKIP"}[outcome] % number
    if protocol == "patterns":
        return {"pass": "good", "wrong": "bad", "skip": "skip"}[outcome] + f" t{number}"
    if protocol == "mono-regression":
        failure = f"Test 'test_0_t{number}' failed result (got 1, expected 0)."
        return failure if outcome == "wrong" else "fine"
    inside = {"pass": "", "wrong": "<failure/>", "skip": "<skipped/>"}[outcome]
    return f"<testcase name='t{number}'>{inside}</testcase>"


def script(protocol, state, counter):
    """A flaky test fails in every second run."""
    count = 0 if state.ending == "skip" else len(state.tests)
    opening, closing = {
        "tap": (f"1..{count}", ""), "junit": ("<testsuite>", "</testsuite>"), "patterns": ("", ""),
        "mono-regression": ("Test run: opts=", f"Results: total tests: {count}\nOverall results: x")
    }[protocol]
    lines = ['exec >"$1"' if protocol == "junit" else "", f"echo >>{counter}; failed=0",
             f'echo "{opening}"']
    for number, outcome in enumerate(state.tests[:state.reached], 1):
        good = f'echo "{report_line(protocol, number, "skip" if outcome == "skip" else "pass")}"'
        bad = f'echo "{report_line(protocol, number, "wrong")}"; failed=1'
        lines.append({"wrong": bad, "flaky": f"if [ $(($(wc -l <{counter}) % 2)) = 0 ]; "
                                             f"then {bad}; else {good}; fi"}.get(outcome, good))
    if state.ending in ("clean", "skip"):
        lines.append(f'echo "{closing}"')
    return "\n".join([*lines, ENDINGS[state.ending], ""])


def draw_file(rng, protocol, before):
    """Mostly one thing changes at a time, since a second change would turn the night red anyway."""
    outcomes = ["pass", "wrong", "flaky"] + ["skip"] * (protocol != "mono-regression")
    if not before:
        tests = tuple(rng.choice(["pass", "pass", "wrong"]) for _ in range(4))
        return File(tests, rng.choice(["clean", "clean", "crash"]), 4)
    if rng.random() < 0.55:
        tests = list(before.tests)
        tests[rng.randrange(4)] = rng.choice(outcomes)
        return before._replace(tests=tuple(tests))
    endings = ["clean"] * 4 + ["crash", "dies"] * 3 + ["cut", "hang"]
    ending = rng.choice(endings + ["skip"] * 2 * (protocol in ("tap", "junit")))
    reached = {"clean": 4, "skip": 0, "cut": rng.randrange(1, 4), "dies": rng.randrange(1, 4)}
    return before._replace(ending=ending, reached=reached.get(ending, rng.choice([1, 3, 4, 4])))


def draw_ending(rng, holder, before):
    """A file whose first test fails ends badly every other night, as chance seldom has it."""
    if not before or before.ending != "clean":
        return File(("wrong", "pass", "pass", "pass"), "clean", 4)
    ending, reached = rng.choice([("crash", 4), ("dies", 1), ("dies", 3)])
    return before._replace(ending=ending, reached=reached)


def draw_behind_a_crash(rng, holder, before):
    """A file that crashes at its end is listed while its tests pass, and then they fail in turn."""
    tests = ["pass"] * 4
    if before:
        tests[rng.randrange(4)] = "wrong"
    return File(tuple(tests), "crash", 4)


def draw(rng, holder, before):
    if holder == "sweep":
        faults = dict(before or {"rol": "wrong", "ror": "pass", "arshift": "pass"})
        faults[rng.choice(sorted(faults))] = rng.choice(["pass", "wrong", "other"] * 2 + ["crash"])
        return faults
    if holder == "automake":
        return rng.choice(["pass", "pass", "wrong", "skip"])
    if holder in SUITES:
        return draw_file(rng, holder, before)
    return rng.choice(["pass", "wrong", "absent"] * 2 + (list(PLAIN) if before else []))


def facts(world, repeats):
    """{(holder, test): outcome} for all that ran."""
    found = {}
    for holder, state in world.items():
        if isinstance(state, dict):
            found |= {(holder, operation): outcome for operation, outcome in state.items()}
        elif not isinstance(state, File):
            found |= {(holder, OWN): state} if state in SEVERITY else {}
        elif state.ending != "skip":
            # With these patterns, nothing shows that a driver stopped early, but for its status.
            is_masked = state.ending == "dies" and "wrong" in state.tests[:state.reached]
            blind = holder == "patterns" and (state.ending == "cut" or is_masked)
            ending = "wrong" if state.ending in ("cut", "dies") else state.ending
            found[holder, OWN] = "pass" if state.ending == "clean" or blind else ending
            for number, outcome in enumerate(state.tests[:state.reached]):
                if outcome == "flaky":
                    outcome = "wrong" if repeats else "pass"
                # Mono names no test that passes, so a run that is cut short shows none.
                unseen = holder == "mono-regression" and state.ending != "clean"
                if outcome != "skip" and not (unseen and outcome == "pass"):
                    found[holder, number] = outcome
    return found


def is_worse(before, now):
    changed_value = {before, now} == {"wrong", "other"}
    return SEVERITY[now] > SEVERITY[before] or changed_value


def got_worse(last_night, last_seen, now):
    """What is worse than it last was, is new and fails, or passed last night and did not run."""
    return ([key for key, outcome in now.items() if is_worse(last_seen.get(key, "pass"), outcome)] +
            [key for key, outcome in last_night.items() if outcome == "pass" and key not in now])


class History:
    def __init__(self, seed, folder):
        self.rng, self.folder, self.log = random.Random(seed), folder, []
        holders = self.rng.sample(list(SUITES), 2) + ["one", "two"]
        self.focus = holders
        if seed % 6 == 0:
            holders = holders[1:3] + ["sweep"]
            self.focus = holders + ["sweep"] * 4
        self.draw = draw
        if seed % 6 == 1:
            self.focus = holders = [list(SUITES)[seed // 6 % 4]]
            self.draw = draw_ending
        if seed % 12 == 11:
            self.focus = holders = [list(SUITES)[seed // 12 % 4]]
            self.draw = draw_behind_a_crash
        self.world = {holder: self.draw(self.rng, holder, None) for holder in holders}
        if "mono-regression" in holders:
            write_tree(folder, {"t.cs": ASSEMBLY})
            subprocess.run(["mcs", "-t:library", "t.cs"], cwd=folder, check=True, timeout=120)
        self.listed = {}  # every outcome that `known` has been shown, for each test
        self.listed_world = None

    def call(self, *arguments):
        process = bringup(*arguments, cwd=self.folder)
        self.log.append(f"$ bringup {' '.join(map(str, arguments))}\n{process.stdout[-1500:]}"
                        f"{process.stderr}exit {process.returncode}")
        assert process.returncode in (0, 1, 3), "\n".join(self.log)
        return process.returncode

    def check(self, holds, complaint):
        assert holds, "\n".join([*self.log[-8:], f"THE MODEL SAYS: {complaint}"])

    def write_world(self):
        shutil.rmtree(self.folder / "cases", ignore_errors=True)
        files = {"runtimes/sh/runtime.ini": SHELL, "cases/steady.test": PLAIN["pass"]}
        self.paths = ["cases"]
        for holder, state in self.world.items():
            if holder in SUITES:
                self.paths.append(holder)
                hangs = isinstance(state, File) and state.ending == "hang"
                files[f"{holder}/suite.ini"] = (f"[suite]\ntests = *.sh\n{SUITES[holder]}\n"
                                                f"timeout = {1.5 if hangs else 60}\n")
                files[f"{holder}/{holder}.sh"] = (
                    script(holder, state, self.folder / f"{holder}.runs") if holder != "automake"
                    else f"exit {dict(wrong=1, skip=77).get(state, 0)}")
            elif holder == "sweep":
                files["faults.lua"] = "".join(f"bit.{name} = {FAULTS[fault]}\n"
                                              for name, fault in state.items() if fault != "pass")
                files["runtimes/luajit/local.ini"] = (
                    f"environment = LUA_INIT=@{self.folder}/faults.lua")
                files["cases/sweep.lua"] = SWEEP
            elif PLAIN[state]:
                files[f"cases/{holder}.test"] = PLAIN[state] + "\n"
        write_tree(self.folder, files)

    def run(self, name, *flags):
        for counter in self.folder.glob("*.runs"):
            counter.unlink()
        return self.call("run", *self.paths, "-t", "host", "--no-explain", "-j4", "-o", name,
                         *flags)

    def run_in_shards(self, name, baseline, flags):
        for shard in 1, 2:
            self.run(f"{name}.{shard}", "--shard", f"{shard}/2", *flags)
        return self.call("merge", f"{name}.1", f"{name}.2", "-o", name, *baseline)

    def run_killed_and_resumed(self, name, baseline, flags):
        """A kill leaves the journal cut at any byte, and no other file."""
        self.run(name, *flags)
        journal = self.folder / name / "journal.jsonl"
        heading, cells = journal.read_bytes().split(b"\n", 1)
        journal.write_bytes(heading + b"\n" + cells[:self.rng.randrange(len(cells) - 1)])
        (self.folder / name / "results.json").unlink()
        self.check(self.call("diff", name, name), "a run that was killed is not green")
        return self.run(name, "--resume", *baseline, *flags)

    def run_night(self, name, baseline, repeats):
        self.write_world()
        flags = ["--repeat", 2] if repeats else []
        way = self.rng.choice([None, None, self.run_in_shards, self.run_killed_and_resumed])
        return way(name, baseline, flags) if way else self.run(name, *baseline, *flags)

    def check_without_baseline(self, name, now, repeats):
        status = self.call("merge", name, "-o", "alone")
        unlisted = [key for key, outcome in now.items() if outcome != "pass" and
                    all(is_worse(each, outcome) for each in self.listed.get(key, ["pass"]))]
        self.check(status or not unlisted, f"{unlisted} fail, and were never listed so")
        self.check(status or "killed" not in self.world.values(), "a cell was killed")
        if not self.listed_world:
            return
        if self.listed_world == (self.world, repeats) and "killed" not in self.world.values():
            self.check(not status, "every failure is listed")
        for holder, state in self.world.items():
            was = self.listed_world[0][holder]
            if isinstance(state, File) and state.ending == "dies" and was.ending == "clean":
                self.check(status or "wrong" in self.listed.get((holder, "died"), []),
                           f"{holder} now dies part of the way")

    def list_failures(self, name, now, repeats):
        self.call("known", name)
        for key, outcome in now.items():
            self.listed.setdefault(key, ["pass"]).append(outcome)
        for holder, state in self.world.items():
            if isinstance(state, File) and state.ending in ("dies", "cut"):
                self.listed[holder, "died"] = ["wrong"]
        self.listed_world = dict(self.world), repeats

    def is_time_to_list(self, night):
        if self.draw is draw:
            return self.rng.random() < 0.35
        if self.draw is draw_behind_a_crash:
            return night == 0
        is_clean = self.world[self.focus[0]].ending == "clean"
        return night >= 5 and is_clean and not self.listed_world

    def play(self, nights):
        last_night, last_seen, earlier = {}, {}, None
        repeats = self.rng.random() < 0.35
        for night in range(nights):
            if night and self.rng.random() < 0.8:
                holder = self.rng.choice(self.focus)
                self.world[holder] = self.draw(self.rng, holder, self.world[holder])
            name, now = f"night{night}", facts(self.world, repeats)
            self.log.append(f"--- {name}, repeats {repeats}: {self.world}")
            baseline = ["--baseline", f"night{night - 1}"] if night else []
            status = self.run_night(name, baseline, repeats)
            if night:
                worse = got_worse(last_night, last_seen, now)
                self.check(status or not worse, f"{worse} got worse")
                self.check(not status or self.world != earlier, "nothing has changed")
            self.check_without_baseline(name, now, repeats)
            if self.is_time_to_list(night):
                self.list_failures(name, now, repeats)
            last_night, earlier = now, dict(self.world)
            last_seen |= now
