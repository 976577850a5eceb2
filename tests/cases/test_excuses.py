"""What ships as an excuse covers one failure, and no other."""

import re

import pytest
from support import ROOT

# The sweeps' cells have their excuses in known.ini.
CASES = [path for path in sorted((ROOT / "cases").glob("*/*.*"))
         if path.parent.name != "codegen" and path.name != "convention.test"]
EXCUSE = re.compile(r"(?m)^\S+ (XFAIL|TRAIT): (.*)\n(?:\S+ (?:REASON|\w+-BUG): .*\n)*"
                    r"(?:\S+ FAILS-WITH: (.*)\n)?")
SIGNALS = "SIGSEGV SIGABRT SIGILL SIGBUS SIGTRAP SIGALRM".split()
FAILED_BUILD = f"echo \"a.c:1:1: error: '{' '.join(SIGNALS)}' undeclared\"; false"


def excuses():
    for path in CASES:
        for number, (kind, condition, pattern) in enumerate(EXCUSE.findall(path.read_text())):
            yield f"{path.parent.name}-{path.name}-{number}", path, kind, condition, pattern


def other_faults(path, kind, condition):
    """RUN lines that fail as no packaged build does."""
    yield "false"
    yield FAILED_BUILD
    if kind == "TRAIT" or "!own-build" in condition:
        return
    if path.suffix != ".c":
        for name in SIGNALS:
            yield (f"echo Got a {name} while executing native code.; "
                   f"%run /bin/sh -c 'kill -{name[3:]} $$'")
    values = re.findall(r"(?m)^\S+ CHECK: (\S+ = .*)", path.read_text())
    for wrong in values:
        lines = " ".join(f"'{line}'" if line is not wrong else f"'{line.split()[0]} = 77'"
                         for line in values)
        yield (f"printf '%%s\\n' {lines} | tee output; "
               f"FileCheck --match-full-lines --input-file output {path}")


def test_each_excuse_says_how_its_case_fails():
    assert len(list(excuses())) > 80
    assert not [name for name, *_, pattern in excuses() if not pattern]


def test_no_excuse_covers_another_fault(run_tree):
    """A case whose wrong value or crash cannot be told from another is not for an own build."""
    cases = {f"{name}-{number}.test": f"XFAIL: *\nFAILS-WITH: {pattern}\nRUN: {script}\n"
             for name, path, kind, condition, pattern in excuses()
             for number, script in enumerate(other_faults(path, kind, condition))}
    statuses = run_tree(cases, "--no-explain").statuses()
    assert len(statuses) == len(cases)
    assert not [cases[name] for name, status in statuses.items() if status != "FAIL"]


@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_a_trait_does_not_excuse_a_failed_compile(run_tree, flags):
    case = "// TRAIT: it is odd\n// RUN: %compile && %exec\nclass P { syntax error\n"
    assert run_tree({"a.cs": case}, "--no-explain", *flags).statuses() == {"a.cs": "FAIL"}
