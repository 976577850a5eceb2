"""What the driver makes of a runtime that crashes, hangs, miscounts or refuses."""

import json
import signal
import subprocess

import pytest
from sshd import Sshd
from support import IS_DEBIAN_12, PROGRAM, ROOT, Run, bringup, is_alive, wait_until, write_tree

# Each hook is Perl. $n is the program's number, and @r its results.
FRAME = """$| = 1;
my @programs;
${columns}
${functions}
${entries}
START;
for my $n (($ARGV[0] || 0) .. $#programs) {
    my ($rows, $call) = @{$programs[$n]};
    BEFORE;
    print "begin $n\\n";
    my @r = map { $call->($_) } 0 .. $rows - 1;
    DURING;
    print "r", map(sprintf(" %x", $_), @r), "\\n";
    AFTER;
}
"""
LANGUAGE = """[language]
comment = #
SETTINGS
[type u32 i32]
literal = ${decimal}
[spelling]
function = sub ${function} { my @a = @_; ${body} }
parameter = ${variable}
variable = $a[substr("${variable}", 1)]
column = my @${column} = (${values});
argument = $ ${column}[$_[0]]
entry = push @programs, [${rows}, sub { ${function}(${arguments}) }];
return = return $1;
and.u32 = ($1 & $2)
add.u32 = (($1 + $2) & 0xffffffff)
sub.u32 = (($1 - $2) & 0xffffffff)
xor.u32 = ($1 ^ $2)
or.u32 = ($1 | $2)
shr.u32 = ($1 >> $2)
"""
CELL = "codegen/arithmetic.test"
HANG = "kill 'ALRM', $$$$"  # as a language that calls alarm() ends a hang
OFF_BY = "$r[0] ^= %d if $n == 2"


class Toy:
    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def write(self, start="", before="", during="", after="", settings="", known=""):
        frame = FRAME
        for hook, code in dict(START=start, BEFORE=before, DURING=during, AFTER=after).items():
            frame = frame.replace(hook, code)
        write_tree(self.folder / "runtimes/toy", {
            "runtime.ini": "[runtime]\nlike = perl\nextensions = .toy\ncodegen = words\n",
            "words/program.in": frame, "words/known.ini": known,
            "words/language.ini": LANGUAGE.replace("SETTINGS", settings)})
        return self

    def call(self, *arguments):
        self.count += 1
        folder = self.folder / f"run{self.count}"
        return Run(bringup(*arguments, "-t", "host", "-r", "toy", "-o", folder, cwd=self.folder),
                   folder)

    def sweep(self, *flags, kind="arithmetic"):
        return self.call("codegen", "--kind", kind, *flags)

    def cell(self, *flags):
        return self.call("run", ROOT / "cases" / CELL, "--no-explain", *flags)


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


def having(run, *statuses):
    return [cell for cell in run.cells if "file" in cell and cell["status"] in statuses]


def test_the_harness_ends_a_hang_and_goes_on(toy):
    record = f"open my $f, '>', '{toy.folder}/pid'; print $f $$$$; close $f"
    run = toy.write(during=f"if ($n == 1) {{ {record}; sleep 999 }}",
                    settings="patience = 4").sweep("--no-shrink")
    assert len(having(run, "TIMEOUT")) == 1 and not having(run, "FAIL", "BLOCKED")
    assert not is_alive((toy.folder / "pid").read_text())


def test_a_crash_and_a_hang_over_ssh(toy, tmp_path_factory):
    toy.write(during="kill 'SEGV', $$$$ if $n == 1; sleep 999 if $n == 3", settings="patience = 4")
    with Sshd(tmp_path_factory.mktemp("box")) as box:
        run = toy.sweep("--no-shrink", *box.flags)
    assert sorted(cell["manner"] for cell in having(run, "FAIL", "TIMEOUT")) == ["crash", "hang"]
    assert not having(run, "BLOCKED") and {cell["route"] for cell in run.cells} == {"ssh"}


@pytest.mark.parametrize("hook", ["start", "during"])
def test_where_everything_hangs_it_gives_up_with_a_finding(toy, hook):
    run = toy.write(**{hook: HANG}).sweep()
    assert run.returncode == 1 and 1 <= len(having(run, "TIMEOUT")) <= 3
    assert having(run, "BLOCKED") and run["codegen/sweep"]["status"] == "UNRESOLVED"
    assert "it has no origins: too few programs pass" in run.stdout


def test_a_sweep_that_gives_up_late_still_looks_into_its_findings(toy):
    toy.write()
    path = toy.folder / "runtimes/toy/words/language.ini"
    path.write_text(path.read_text().replace("($1 >> $2)", f"({HANG})")
                    .replace("($1 & $2)", "($1 % ($2 + 3))"))
    run = toy.sweep(kind="arithmetic,shift")
    assert "ended early" in having(run, "BLOCKED")[0]["reason"]
    assert "too few programs pass" not in run.stdout
    assert {cell["status"] for cell in run.cells if "reproducer" in cell} == {"FAIL", "TIMEOUT"}
    assert having(run, "FAIL")[0]["origins"]


def test_a_high_exit_status_is_no_signal(toy):
    finding, = having(toy.write(during="exit 255 if $n == 1").sweep("--no-shrink"), "FAIL")
    assert "exit status 255" in finding["reason"] and "signal" not in finding


def test_a_hang_has_origins_and_a_stall_spoils_no_others(toy):
    toy.write()
    path = toy.folder / "runtimes/toy/words/language.ini"
    path.write_text(path.read_text().replace("($1 ^ $2)", f"({HANG})")
                    .replace("($1 | $2)", "do { BEGIN { kill 'SEGV', $$$$ } }")
                    .replace("($1 & $2)", "($1 % ($2 + 3))"))
    findings = {cell["case"].split("/")[1].split("-")[0]: cell
                for cell in toy.sweep().cells if "reproducer" in cell}
    functions = [each["function"] for each in findings["and"]["origins"]]
    # Later Perls do not export the functions of their operations.
    assert "Perl_pp_modulo" in functions if IS_DEBIAN_12 else functions[0].startswith("perl+")
    assert findings["xor"]["status"] == "TIMEOUT" and findings["xor"]["origins"]
    assert "before it begins" in " ".join(findings["or"]["evidence"]["remarks"])


@pytest.mark.parametrize("death, status", [("kill 'SEGV', $$$$", "FAIL"), (HANG, "TIMEOUT")])
def test_a_program_that_keeps_its_file_from_starting_is_found(toy, death, status):
    run = toy.write(start=f"open my $f, $0; {death} if grep /[]] [|] /, <$f>").sweep("--no-shrink")
    failed = having(run, "FAIL", "TIMEOUT", "BLOCKED")
    assert failed and all(cell["status"] == status and "|" in cell["expression"] and
                          "before it began" in cell["reason"] for cell in failed)


@pytest.mark.parametrize("hooks, says", [
    (dict(before="next if $n == 2"), "'begin 3' came where 2 was due"),
    (dict(after='print "begin 1\\n" if $n == 1'), "'begin 1' came where 2 was due"),
    (dict(start="exit 0"), "exit status 0 before it began"),
    (dict(after="exit 0 if $n == 2"), "exit status 0 with more to run"),
    (dict(during='if ($n == 2) { print "r 0"; exit 0 }'), "before its results"),
    (dict(start="kill 'SEGV', $$$$ if @programs > 3"), "none of them alone"),
    (dict(during='if ($n) { print "unsupported no\\n"; next }'), "refused"),
    (dict(after='print "interpreted\\n" if $n'), "stayed in the interpreter"),
])
def test_what_does_not_add_up_is_not_green(toy, hooks, says):
    sound = toy.write().sweep()
    assert sound.returncode == 0
    toy.write(**hooks)
    for run in toy.sweep("--no-shrink", "--baseline", sound.folder), toy.cell():
        assert run.returncode in (1, 3), run.stdout
        assert any(says in cell.get("reason", "") for cell in run.cells)


def test_a_sweep_that_shows_nothing_is_not_green_against_itself(toy):
    first = toy.write(after='print "interpreted\\n"').sweep()
    assert toy.sweep("--baseline", first.folder).returncode == 3


def test_a_kind_that_gives_no_program(toy):
    run = toy.write().sweep(kind="arithmetic,float")
    assert run.returncode == 3 and "float" in run["codegen/sweep"]["reason"]


def test_an_audit_that_cannot_run(toy):
    write_tree(toy.folder, {"targets/host/local.ini": "[target]\naudit =\n"})
    run = toy.write().sweep("--audit")
    assert run.returncode == 3 and run["codegen/audit"]["status"] == "UNRESOLVED"


def test_a_program_that_fails_only_in_its_batch(toy):
    cell, = having(toy.write(during=OFF_BY % 1).sweep(), "FAIL")
    assert "it passes alone, and fails after the 2 others" in cell["reason"]
    assert toy.call("run", cell["reproducer"], "--no-explain").returncode == 1


def test_a_program_that_fails_only_once(toy):
    once = f"$r[0] ^= 1 if $n == 2 && mkdir '{toy.folder}/once'"
    cell, = having(toy.write(during=once).sweep(), "FAIL")
    assert "alone it passes" in cell["reason"] and "reproducer" not in cell


def test_shrinking_changes_no_status_or_answer(toy):
    sound = toy.write().sweep()
    toy.write(during="$r[0] ^= 1")
    shrunk, plain = toy.sweep(), toy.sweep("--no-shrink")
    assert any("like" in cell for cell in shrunk.cells)
    assert ([(cell["case"], cell["status"], cell.get("answer")) for cell in shrunk.cells] ==
            [(cell["case"], cell["status"], cell.get("answer")) for cell in plain.cells])
    for run in plain, toy.sweep("--no-shrink", "--baseline", sound.folder):
        advice, = [line for line in run.stdout.splitlines() if line.lstrip().startswith("next:")]
        assert " codegen " in advice and "--no-shrink" not in advice


@pytest.mark.parametrize("way", [lambda toy, *flags: toy.sweep("--no-shrink", *flags), Toy.cell],
                         ids=["alone", "matrix"])
@pytest.mark.parametrize("before, after, status", [
    ("$r[0] ^= 1", "$r[0] ^= 1", 0),
    ("$r[0] ^= 1", "$r[0] ^= 2", 1),
    ("$r[0] ^= 1 + $$$$", "$r[0] ^= 1 + $$$$", 0),
    ("$r[0] ^= 1 + $$$$", "$r[$_] ^= 1 + $$$$ for 0, 1", 1),
    (OFF_BY % 1, "$r[0] ^= 1 if $n == 2 || $n == 3", 1),
])
def test_a_changed_wrong_value_is_news_and_garbage_is_not(toy, way, before, after, status):
    first = way(toy.write(during=before))
    assert first.returncode == 1
    assert way(toy.write(during=after), "--baseline", first.folder).returncode == status


def test_what_was_not_asked_for_is_not_lost(toy):
    both = toy.write(during="$r[0] ^= 1").sweep("--no-shrink", kind="arithmetic,shift")
    one = toy.sweep("--no-shrink", "--baseline", both.folder)
    assert one.returncode == 0
    assert toy.sweep("--no-shrink", "--baseline", one.folder, kind="shift").returncode == 0


def test_programs_that_the_language_drops_are_lost(toy):
    first = toy.write().sweep()
    language = toy.folder / "runtimes/toy/words/language.ini"
    language.write_text(language.read_text().replace("and.u32 = ($1 & $2)", ""))
    assert toy.sweep("--baseline", first.folder).returncode == 1


def test_the_clock_makes_no_sweep_red_and_a_new_seed_can(tmp_path):
    def sweep(name, *flags):
        return bringup("abi", "-t", "host", "-r", "luajit", "--no-shrink", "-o", tmp_path / name,
                       *flags).returncode
    assert sweep("short", "--minutes", 1e-6) == 1
    assert sweep("long", "--minutes", 0.05, "--baseline", tmp_path / "short") == 0
    assert sweep("again", "--minutes", 1e-6, "--baseline", tmp_path / "long") == 0
    assert sweep("other", "--seed", 2, "--baseline", tmp_path / "long") == 1


def test_a_killed_sweep_is_unfinished_and_has_its_failures(toy):
    marker = toy.folder / "shrinking"
    toy.write(during="$r[0] ^= 1",
              start=f"open my $f, '<', '{toy.folder}/out/journal.jsonl'; if (grep /FAIL/, <$f>) "
                    f"{{ open $f, '>', '{marker}'; sleep 999 }}")
    command = [PROGRAM, "codegen", "-t", "host", "-r", "toy", "--kind", "arithmetic", "-o", "out"]
    with subprocess.Popen(command, cwd=toy.folder, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(marker.exists)
        finally:
            process.send_signal(signal.SIGKILL)
    heading, *cells = map(json.loads, (toy.folder / "out/journal.jsonl").read_text().splitlines())
    assert heading["run"]["planned"] == 1
    assert {(cell["status"], cell["file"]) for cell in cells} == {("FAIL", "codegen/sweep")}


def test_known_failures_excuse_programs_by_their_values(toy):
    (toy.folder / "targets").mkdir()
    first = toy.write(during="$r[0] ^= 1").sweep()
    assert bringup("known", first.folder, cwd=toy.folder).returncode == 0
    again = toy.sweep()
    assert again.returncode == 0 and len(having(again, "XFAIL")) == len(having(first, "FAIL"))
    assert toy.write(during="$r[0] ^= 2").sweep("--no-shrink").returncode == 1


def test_known_ini_with_answers_excuses_only_those(toy):
    entry = "[known]\nwhen = cpu=x86_64\nmatches = a0.* with \nreason = all is off\n"
    first = toy.write(during="$r[0] ^= 1", known=entry).cell()
    assert first[CELL]["status"] == "XFAIL"
    entry += "answers = " + " ".join(cell["answer"] for cell in having(first, "XFAIL")) + "\n"
    assert toy.write(during="$r[0] ^= 1", known=entry).cell()[CELL]["status"] == "XFAIL"
    assert toy.write(during="$r[0] ^= 2", known=entry).cell()[CELL]["status"] == "FAIL"


@pytest.mark.parametrize("line, says", [
    ("matches =", "every failure"), ("matches = .*", "every failure"),
    ("matches = x|:", "every failure"), ("answers = 12\nmatches = abc", "no answer"),
    ("answers =\nmatches = abc", "is empty")])
def test_a_malformed_known_entry(toy, line, says):
    toy.write(known=f"[known]\nwhen = cpu=arm\nreason = r\n{line}\n")
    process = bringup("codegen", "-t", "host", "-r", "toy", cwd=toy.folder)
    assert process.returncode == 2 and "known.ini:4:" in process.stderr and says in process.stderr


def test_every_shipped_entry_has_its_answers():
    texts = [path.read_text() for path in ROOT.glob("runtimes/*/*/known.ini")]
    assert texts and all(text.count("[known]") == text.count("\nanswers = ") for text in texts)
