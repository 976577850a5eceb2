"""TAP gets the verdicts of `prove`, and those of its specification where `prove` is too old."""

import json
import random
import subprocess
import sys

import pytest
from support import PROGRAM, write_tree

# The streams are files, so that no interpreter starts for each.
SUITE = "[suite]\nruntime = perl\ntests = *.tap\nprotocol = tap\nrun = cat %s\n"
ASK_PROVE = r"""
use TAP::Parser; use JSON::PP;
for my $file (@ARGV) {
    my ($parser, $bails, @tests) = TAP::Parser->new({source => $file});
    while (my $line = $parser->next) {
        $bails = 1, last if $line->is_bailout;
        next unless $line->is_test;
        push @tests, $line->is_actual_ok ? ($line->has_skip ? "UNSUPPORTED" : "PASS")
                                         : ($line->has_todo ? "XFAIL" : "FAIL");
    }
    $all{$file} = [$bails || $parser->has_problems ? 1 : 0, \@tests];
}
print encode_json \%all;
"""
TAILS = ["", "", " - sums", " # TODO later", " #todo", " # SKIP no fork", " # todos", " # ToDo: x",
         r" \# TODO", r" \\# TODO", " - a # b # TODO", " - page#todo", " - a\0b", " - \xff", ": ok"]
NOISE = ["# not ok", "okay", "not okay", " ok", "\tnot ok 1", "NOT OK", "\0not ok", "2..3", "1..x",
         "  not ok", "# Bail out!", "pragma +other", "pragma -strict", "# 1..9"]
FAULTS = ["Bail out!", "  Bail out! why", "1..2", "TAP version 13", "ok", "ok 9", "pragma +strict"]
BLOCKS = ["  ---\n  got: |\n    not ok 1\n    1..7\n  ...", "    ---\n    a: not ok\n    ..."]


def stream(choose):
    count = choose.randrange(6)
    lines = []
    for number in range(1, count + 1):
        lines.append(choose.choice(["ok"] * 5 + ["not ok"]) + choose.choice([f" {number}", ""])
                     + choose.choice(TAILS))
        if choose.random() < 0.3:
            lines[-1] += "\n" + choose.choice(BLOCKS)
        if choose.random() < 0.3:
            lines.append(choose.choice(NOISE))
    plan = f"1..{count + choose.choice([0] * 9 + [1])}" + ("" if count else " # SKIP all")
    place = choose.choice([0] * 4 + [len(lines)] * 4 + [choose.randint(0, len(lines))])
    if choose.random() < 0.95:
        lines.insert(place, plan if count else "1..0 # SKIP all")
    if choose.random() < 0.2:
        lines.insert(choose.randint(0, len(lines)), choose.choice(FAULTS))
    text = "\n".join(choose.choice([["# twelve"], ["TAP version 13"]]) + lines)
    return (text + choose.choice(["\n", "\n", ""])).encode("latin-1")


def verdicts(run_cells, folder, streams):
    """For each file, whether it is red, and the statuses of its tests."""
    write_tree(folder / "t", {"suite.ini": SUITE, **streams})
    found = {name: [False, {}] for name in streams}
    for case, status in run_cells("t", "-t", "host", "--no-explain", cwd=folder).statuses().items():
        name, _, test = case.partition("#")
        found[name][0] |= status in ("FAIL", "UNRESOLVED")
        if test:
            found[name][1][test] = status
    return found


def test_random_streams_get_the_verdicts_of_prove(run_cells, tmp_path):
    choose = random.Random(1)
    streams = {f"{number}.tap": stream(choose) for number in range(400)}
    ours = verdicts(run_cells, tmp_path, streams)
    proved = json.loads(subprocess.check_output(["perl", "-e", ASK_PROVE, *streams],
                                                cwd=tmp_path / "t", timeout=120))
    assert 100 < sum(is_red for is_red, _ in proved.values()) < 300
    for name, (is_red, tests) in proved.items():
        assert ours[name][0] == is_red, streams[name]
        assert [ours[name][1][str(at + 1)] for at in range(len(tests))] == tests, streams[name]


V14 = "TAP version 14\n"
GREEN = [V14 + "1..3\nok 2\nok 3\nok 1", V14 + "1..1\nnot ok 1 # SKIP", V14 + "1..1 # why\nok",
         V14 + "1..1\nnot ok 1 - bug #12 # TODO", "\ufeff1..1\r\nok 1\r\n",
         V14 + "1..1\nok\n  ---\n  said: |\n\n    Bail out!\n    ...\n    not ok\n  ...",
         V14 + "pragma +strict\n1..1\n\n# Subtest: a\n    1..1\n    ok\nok 1 - a",
         "1..1\n    not ok\n    1..1\nnot ok 1 # TODO", "1..1\nok\n    not ok",
         "1..2 todo 2\nok\nnot ok"]
RED = [V14 + "1..3\nok 2\nok 4\nok 1", V14 + "1..3\nok 2\nnot ok 2\nok 2", V14 + "ok",
       V14 + "1..3\nok 2\nok 2\nok 2", V14 + "1..1\nnot ok 1 - page#todo",
       V14 + "1..1\nnot ok - a # b # todo", V14 + "1..1\nok\n  ---\n  cut: short",
       "TAP version 15\n1..1\nok", "1..1\nok\nBAIL OUT!", "1..1\n    1..2\n    ok\nok 1",
       "1..1\n    not ok\n    1..1\nok 1", "1..1\nnot ok # SKIP", "1..99999999999999999999\nok"]


def test_the_specification(run_cells, tmp_path):
    streams = {f"{number}.tap": text for number, text in enumerate(GREEN + RED)}
    found = verdicts(run_cells, tmp_path, streams)
    assert [streams[name] for name, (is_red, _) in found.items() if is_red] == RED


def test_a_program_that_was_not_declared(run_tree):
    red = [r'print "1..5\n"', r'print "ok - a\nnot ok - b\n"', r'print "Bail out!\n"',
           r'print "\0\n", 1, "..1\nnot", " ok\n"', r'print "1..2\nok\n"; warn "ok\n"',
           r'$| = 1; print "1..1\nnot "; warn "odd"; print "ok 1\n"']
    green = [r'print "ok\nnot okay\nnot ok to fly\n"', r'print "1..1\nok\n"; warn "not ok 2\n"']
    run = run_tree({f"{at}.pl": text for at, text in enumerate(red + green)}, "--no-explain")
    assert [text for at, text in enumerate(red + green)
            if run[f"{at}.pl"]["status"] == "PASS"] == green


def run_measured(folder, source, *flags):
    """The statuses of a.t's cells, and the peak size in MB of the largest process."""
    write_tree(folder, {"a.t": source})
    measure = ("import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL);"
               "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss // 1024)")
    peak = subprocess.check_output([sys.executable, "-c", measure, PROGRAM, "run", "a.t", "-t",
                                    "host", "-o", "out", *flags], cwd=folder, timeout=600)
    cells = json.loads((folder / "out/results.json").read_text())["cells"]
    return {cell["case"]: cell["status"] for cell in cells}, int(peak)


@pytest.mark.parametrize("source", [r'print "1..9999999999\n"; print "ok\n" x 999 while 1',
                                    r'print "not ok\n" x 999 while 1', 'print "x" x 1e5 while 1'])
def test_an_endless_file_is_a_timeout(tmp_path, source):
    statuses, peak = run_measured(tmp_path, source, "--timeout", "2", "--no-explain")
    assert statuses["a.t"] == "TIMEOUT"
    assert peak < 200 or "sanitized" in PROGRAM.parts


def test_a_failure_after_more_tests_than_are_kept(tmp_path):
    source = r'print "1..210001\n", "ok\n" x 210000, "not ok\n"'
    assert run_measured(tmp_path, source, "--no-explain")[0]["a.t#210001"] == "FAIL"


def test_a_file_too_large_to_read_does_not_pass(tmp_path):
    source = r'print "1..1\nok\n"; print "#" x 1e6, "\n" for 1..270; print "not ok\n"'
    assert run_measured(tmp_path, source, "--timeout", "300")[0]["a.t"] == "UNRESOLVED"
