"""One fault must not hide another; and regimes, under which the same programs run again."""

import pathlib

import pytest
from support import bringup, write_tree
from test_abi import failures
from test_codegen import misspelt
from test_driver import Toy, having

REGIMES = """[regime odd]
environment = MOOD=odd
share = 3
[regime elsewhere]
when = os=aix
options = --no-such-option
"""


def toy_with_regimes(folder, during, regimes=REGIMES):
    toy = Toy(folder).write(during=during)
    write_tree(folder, {"runtimes/toy/local.ini": regimes})
    return toy


def test_a_fault_of_one_regime(tmp_path):
    toy = toy_with_regimes(tmp_path, "$r[0] ^= 1 if $ENV{MOOD} eq 'odd'")
    run = toy.sweep("--regime", "odd")
    assert having(run, "FAIL")
    assert all(cell["case"].endswith("@odd") for cell in having(run, "FAIL"))
    cell = failures(run)[0]
    assert "under the regime odd" in cell["reason"]
    path = pathlib.Path(cell["reproducer"])
    assert toy.call("run", path, "--no-explain").returncode == 1
    path.write_text(path.read_text().replace("# REGIME: odd\n", ""))
    assert toy.call("run", path).returncode == 0
    path.write_text("# REGIME: elsewhere\n" + path.read_text())
    assert toy.call("run", path).cells[0]["status"] == "UNRESOLVED"
    assert toy.sweep("--regime", "none", "--baseline", run.folder).returncode == 0


def test_a_regime_that_is_gone_is_lost_and_one_that_shows_nothing_is_unresolved(tmp_path):
    toy = toy_with_regimes(tmp_path, "$r[0] ^= 1 if $ENV{MOOD} eq 'odd'")
    before = toy.sweep("--no-shrink")
    write_tree(tmp_path, {"runtimes/toy/local.ini": ""})
    assert toy.sweep("--baseline", before.folder).returncode != 0
    toy_with_regimes(tmp_path, 'print "interpreted\\n" if $ENV{MOOD} eq "odd"')
    run = toy.sweep("--regime", "odd")
    assert run.returncode == 3 and "under the regime odd" in run["codegen/sweep"]["reason"]


def test_by_default_a_share_runs_under_each_and_a_common_fault_is_one_finding(tmp_path):
    toy = toy_with_regimes(tmp_path, "", REGIMES.replace("3", "2"))
    words = tmp_path / "runtimes/toy/words/language.ini"
    words.write_text(words.read_text().replace("xor.u32 = ($1 ^ $2)", "xor.u32 = ($1 | $2)"))
    run = toy.sweep(kind="arithmetic,shift")
    under = [cell for cell in having(run, "PASS", "FAIL") if "@" in cell["case"]]
    assert 0 < len(under) < len(having(run, "PASS", "FAIL")) / 2
    assert {cell["case"].split("@")[1] for cell in under} == {"odd"}
    assert "regime" not in "".join(cell["reason"] for cell in failures(run))


@pytest.mark.parametrize("regimes, flags, says", [
    ("[regime]\n", (), "local.ini:1:1: it needs a name"),
    ("[regime a]\noptoins = -x\n", (), "local.ini:2:1: unknown key 'optoins'; did you mean"),
    ("[regime a]\nshare = half\n", (), "local.ini:2:1: 'share' needs a whole number"),
    ("[regime a]\nkinds = shfit\noptions = -w\n", (),
     "local.ini:2: unknown kind 'shfit'; did you mean"),
    ("[regime a]\nshare = 1\n", (), "local.ini:1:1: this regime changes nothing for toy"),
    ("[regime a]\ncflags = -O2\ndefine-x = 1\n", (), "local.ini:1:1: this regime changes nothing"),
    ("[regime a]\nwhen = linux\noptions = -w\n", (), "local.ini:2:1: nothing declares the feature"),
    ("[regime a]\nenvironment = X\n", (), "local.ini:2:1: 'environment' needs NAME=VALUE"),
    ("[regime a]\nemulator = -cpu x\n", ("--regime", "a"), "the regime 'a' does not apply here"),
    (REGIMES, ("--regime", "od"), "unknown regime 'od'; did you mean 'odd'"),
])
def test_a_malformed_regime(tmp_path, regimes, flags, says):
    toy_with_regimes(tmp_path, "", regimes)
    process = bringup("codegen", "-t", "host", "-r", "toy", *flags, cwd=tmp_path)
    assert process.returncode == 2 and says in process.stderr, process.stderr


def test_a_common_fault_does_not_hide_a_rare_one(tmp_path):
    """Every random program sums its values by a product of 64 bits, and a few swap bytes."""
    misspelt(tmp_path, "c", "bswap = ((${type.name})swap${width}($1))",
             "bswap = ((${type.name})~swap${width}($1))\n"
             "mul.i64 = ((int64_t)((uint64_t)$1 * $2 + ($2 == 33)))")
    process = bringup("codegen", "-t", "host", "--kind", "random", "--count", 16, cwd=tmp_path)
    headlines = [line for line in process.stdout.splitlines() if ": expected" in line]
    assert any("* 33LL" in line for line in headlines)
    assert any("~swap" in line for line in headlines)


def test_a_failure_that_needs_an_earlier_program_is_shrunk_with_it(tmp_path):
    """A sum poisons the process, and a later `xor` then goes wrong."""
    toy = Toy(tmp_path).write()
    words = tmp_path / "runtimes/toy/words/language.ini"
    words.write_text(words.read_text()
                     .replace("add.u32 = (", "add.u32 = ($$::poison = 1) * (")
                     .replace("xor.u32 = ($1 ^ $2)", "xor.u32 = ($1 ^ $2 ^ $$::poison)"))
    cell = failures(toy.sweep())[0]
    assert "it passes alone, and fails after the 1 other in its reproducer" in cell["reason"]
    text = pathlib.Path(cell["reproducer"]).read_text()
    assert "sub F1" in text and "sub F2" not in text and "poison = 1" in text
    assert toy.call("run", cell["reproducer"], "--no-explain").returncode == 1
