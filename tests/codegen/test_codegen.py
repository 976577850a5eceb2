"""`bringup codegen`: what it must find, what it must not, and what it leaves behind."""

import pathlib
import re
import shutil

import pytest
from support import ROOT, Run, bringup, set_up, write_tree
from test_abi import RUNNING_TARGETS, assert_clean, failures, parts

PERL = {
    "runtimes/toy/runtime.ini": "[runtime]\nlike = perl\nextensions = .toy\ncodegen = words\n",
    "runtimes/toy/words/program.in": """$| = 1;
my @programs;
${columns}
${functions}
${entries}
for my $n (($ARGV[0] || 0) .. $#programs) {
    my ($rows, $call) = @{$programs[$n]};
    print "begin $n\\nr", map(sprintf(" %x", $call->($_)), 0 .. $rows - 1), "\\n";
}
""",
    "runtimes/toy/words/language.ini": """[language]
comment = #
interpreted = yes
[type u32]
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
xor.u32 = ($1 | $2)
"""}


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    def run(target, runtime, *arguments, **options):
        folder = tmp_path_factory.mktemp("codegen") / "it's é"
        command = ["codegen", "-t", target, "-r", runtime, "-o", folder, *arguments]
        return Run(bringup(*command, **options), folder)
    return run


def misspelt(folder, runtime, old, new):
    """A copy of a runtime that carries one operation out wrongly."""
    shutil.copytree(ROOT / "runtimes" / runtime, folder / "runtimes" / runtime, dirs_exist_ok=True)
    path = folder / "runtimes" / runtime / "codegen/language.ini"
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))
    return folder


@pytest.fixture(scope="module")
def mono_product(sweep):
    return sweep("host", "mono", "--kind", "arithmetic")


def test_control_finds_nothing(sweep):
    run = sweep("host", "c", "--count", 20)
    assert_clean(run)
    assert int(re.search(r"(\d+) checks", run.stderr)[1]) > 100_000


@pytest.mark.full
@pytest.mark.parametrize("target", RUNNING_TARGETS)
def test_control_finds_nothing_on_any_target(sweep, target):
    set_up(target, "-r", "c")
    assert_clean(sweep(target, "c"))


def test_a_finding_says_all(mono_product):
    cell, = failures(mono_product)
    assert cell["expression"] == "a0 * -2147483648L"
    assert int(cell["expected"]) == -int(cell["received"]) != 0
    assert re.fullmatch(r"long a0 = -?\d+", cell["operands"])
    assert any(re.search(r"shlq? +\$0x1f", line) for line in cell["evidence"]["code"])
    assert "-O=-all" in cell["cure"] and "mono:interp" in cell["cure"]


def test_a_reproducer_is_an_ordinary_case(mono_product, run_cells):
    path = pathlib.Path(failures(mono_product)[0]["reproducer"])
    assert len(path.read_text().splitlines()) < 40
    for runtime, status in ("mono", "FAIL"), ("mono:interp", "PASS"):
        cell, = run_cells(path, "-t", "host", "-r", runtime, "--no-explain").cells
        assert cell["status"] == status


def test_checked_operations_on_arm(sweep):
    run = sweep("arm-hf", "mono", "--kind", "overflow", "--no-shrink")
    found = {(cell["expression"], cell["received"]) for cell in failures(run)}
    assert {("checked(a0 * a1)", "an exception"), ("checked((sbyte)a0)", "-1")} <= found


def test_one_fault_is_one_finding(sweep, tmp_path):
    misspelt(tmp_path, "c", "xor.integer = ($1 ^ $2)",
             "xor.integer = ($1 ^ $2)\nxor.i32 = ($1 | $2)")
    run = sweep("host", "c", "--kind", "arithmetic,random", "--count", 12, cwd=tmp_path)
    cell, = failures(run)
    assert cell["count"] == 1 + sum(each.get("like") == cell["case"] for each in run.cells) > 20
    assert re.fullmatch(r"a0 \| \S+", cell["expression"])


def test_a_crash_is_charged_to_its_check(sweep, tmp_path):
    misspelt(tmp_path, "c", "rem = ($1 % $2)",
             "rem = ($1 % $2)\nrem.u64 = ($2 == 641 ? (abort(), 0) : $1 % $2)")
    run = sweep("host", "c", "--kind", "divide", "--no-shrink", cwd=tmp_path)
    cell, = (cell for cell in parts(run) if cell["status"] != "PASS")
    assert "641" in cell["expression"] and "SIGABRT" in cell["reason"]


def test_a_crash_in_a_cell_keeps_its_evidence(bringup, run_cells, tmp_path):
    misspelt(tmp_path, "c", "rem = ($1 % $2)",
             "rem = ($1 % $2)\nrem.u64 = ($2 == 1 ? *(volatile int *)8 : $1 % $2)")
    (tmp_path / "divide.test").write_text("RUN: %{bringup} codegen --kind divide\n")
    run = run_cells("divide.test", "-t", "host", cwd=tmp_path)
    holder, part, *_ = (cell for cell in run.cells if cell["status"] == "FAIL")
    assert holder["evidence"]["address"] == part["evidence"]["address"] == "0x8"
    assert "[null-dereference]" in run.stdout
    folder, = run.folder.glob("cells/host/c/*/evidence")
    assert "address 0x8" in bringup("explain", folder).stdout


def test_baseline_fails_only_on_new_findings(sweep, mono_product, tmp_path):
    flags = "--kind", "arithmetic", "--baseline", mono_product.folder
    assert sweep("host", "mono", *flags, "--no-shrink").returncode == 0
    misspelt(tmp_path, "mono", "mul = ($1 * $2)", "mul = ($1 * $2)\nmul.u64 = ($1 * $2 | 1)")
    worse = sweep("host", "mono", *flags, "--no-shrink", cwd=tmp_path)
    assert worse.returncode == 1 and "PASS -> FAIL" in worse.stdout


def test_a_seed_fixes_the_names(sweep):
    first, again, other = (
        {cell["case"] for cell in
         parts(sweep("host", "c", "--kind", "random", "--count", 5, "--seed", seed))}
        for seed in (7, 7, 8))
    assert first == again and len(first) == 5 and not first & other


def test_what_stays_in_the_interpreter_is_no_pass(sweep, tmp_path):
    assert_clean(sweep("host", "luajit", "--kind", "switch"))
    write_tree(tmp_path, {"runtimes/cold/runtime.ini":
                          "[runtime]\nlike = luajit\noptions = -joff\n"})
    run = sweep("host", "cold", "--kind", "switch", cwd=tmp_path)
    assert {cell["status"] for cell in parts(run)} == {"UNSUPPORTED"}
    assert (run.returncode, run["codegen/sweep"]["status"]) == (3, "UNRESOLVED")


def test_a_tracing_compiler_gives_the_same_results_each_time(sweep):
    flags = "--kind", "loops,random", "--count", 60, "--no-shrink"
    first = sweep("host", "luajit", *flags, "-j", 1)
    assert failures(first)
    for jobs in 2, 3:
        again = sweep("host", "luajit", *flags, "-j", jobs, "--baseline", first.folder)
        assert again.returncode == 0 and again.statuses() == first.statuses(), again.stdout


def test_the_matrix_never_thins_out_the_least_integer(run_cells):
    case = "codegen/arithmetic.test"
    cell = run_cells(case, "-t", "host", "-r", "mono")[case]
    assert cell["status"] == "XFAIL" and "-2147483648L" in cell["reason"]


def test_a_known_miscompile_hides_no_other(run_cells, tmp_path):
    flags = ROOT / "cases/codegen/convert.test", "-t", "host", "-r", "luajit"
    assert run_cells(*flags)["codegen/convert.test"]["status"] == "XFAIL"
    misspelt(tmp_path, "luajit", "convert.u32.i32 = tobit($1)", "convert.u32.i32 = tobit($1 + 1)")
    assert run_cells(*flags, cwd=tmp_path)["codegen/convert.test"]["status"] == "FAIL"


def test_a_known_miscompile_is_known_by_its_values(run_cells, tmp_path):
    """The entry's pattern fits this conversion, whatever it gives."""
    misspelt(tmp_path, "luajit", "[spelling]", "[part tonumber]\ntext = local function tonumber(x) "
             "local y = _G.tonumber(x); return y and y >= 2 ^ 63 and type(x) == 'cdata' and y * 2 "
             "or y end\n[spelling]")
    run = run_cells(ROOT / "cases/codegen/convert.test", "-t", "host", "-r", "luajit", cwd=tmp_path)
    assert run["codegen/convert.test"]["status"] == "FAIL"
    assert all("tonumber(" in cell["reason"] for cell in failures(run))


def test_a_language_of_the_users_own(sweep, run_cells, tmp_path):
    write_tree(tmp_path, PERL)
    run = sweep("host", "toy", "--kind", "arithmetic", cwd=tmp_path)
    assert [cell["expression"].count("|") for cell in failures(run)] == [1]
    assert "PASS" in run.statuses().values()
    matrix = run_cells(ROOT / "cases/codegen", "-t", "host", "-r", "toy", cwd=tmp_path).statuses()
    assert (matrix["codegen/arithmetic.test"], matrix["codegen/float.test"]) == (
        "FAIL", "UNSUPPORTED")


@pytest.mark.parametrize("old, new, says", [
    ("shr = (", "shrr = (", r"language.ini:\d+:1: unknown operation 'shrr'; did you mean 'shr'"),
    ("[type f32]", "[type f33]", r"language.ini:\d+:\d+: unknown type 'f33'"),
    ("comment = //", "", "needs the key 'comment'"),
])
def test_a_malformed_language(tmp_path, old, new, says):
    process = bringup("codegen", "-t", "host", cwd=misspelt(tmp_path, "c", old, new))
    assert process.returncode == 2 and re.search(says, process.stderr), process.stderr


@pytest.mark.parametrize("arguments, says", [
    ((), "give a target"),
    (("-t", "host", "--kind", "shfit"), "did you mean 'shift'"),
    (("-t", "host", "-r", "perl"), "cannot write programs for perl"),
])
def test_bad_usage_is_explained(arguments, says):
    process = bringup("codegen", *arguments)
    assert process.returncode == 2 and says in process.stderr


def test_a_define_may_have_the_name_of_a_newer_key(run_tree, tmp_path):
    write_tree(tmp_path, {"runtimes/old/runtime.ini":
                          "[runtime]\nextensions = .old\ndefine-codegen = mine\nexec = true\n"})
    run = run_tree({"a.old": "# RUN: test %{codegen} = mine\n"})
    assert run["a.old"]["status"] == "PASS"
