"""A mistyped directive never leaves a plain program that passes, and prose is left alone."""

import pytest
from support import write_tree

MAIN = "\nint main(void) { return 0; }\n"
SLIPS = [
    "// run: false", "// Run: exit 1", "// RUN false", "// RUN; false", "// RNU: ./check",
    "// RNU %cc %s", "// run %cc %s", "/* run: test -e out */", "// rnu: %run %t",
    "//\u00a0RUN: false", "// \u200bRUN: false", "// RUN\u00a0: false", "// RUN\uff1a false",
    "// CHECK: 42", "// CHECK-NEXT: 42", "int x; // CHECK: 42", "int x;// RUN: false",
    "// 1. RUN: %cc %s -o %t", "// BUILD: %cc %s", "// RUN: true\n//\u00a0TIMEOUT: 5",
    "// RUN: true\n// run: false", "// RUN: true\n// EACH_RUNTIME: c", "// TRAIT : is odd",
    "// RUN: true\n// DEFNE: %{a} = 1", "// RUN: true\n// RUNTIME-BUGS: *",
]
PROSE = r"""// Run this under load: it fails one time in ten.
// Run: ./a.out 10
// run: gcc -O2 a.c && ./a.out
// Run: not as root, please.
// run: test the parser twice
/* RUN THE TESTS
 * run the loop with %s as the format
 * RUNS: 3
 * END: of the notes
 * SUN: needs -lsocket
 * Check: the sum is even, and 100%cc is no unit
 */
#include <stdio.h>
#define CHECK(x) (x)
int main(void)
{
    goto run;
run: printf("%s\n", "// CHECK: no");
    goto CHECK;
CHECK: puts("RUN: %cc %s");
    return 0;
}
"""


def test_slips_are_unresolved(run_tree):
    cases = {f"{i}.c": (text + MAIN).encode() for i, text in enumerate(SLIPS)}
    run = run_tree({**cases, "latin.c": b"//\xa0RUN: false" + MAIN.encode()})
    assert [cell["case"] for cell in run.cells if cell["status"] != "UNRESOLVED"] == []
    for cell in run.cells:
        assert cell["reason"].startswith(f"cases/{cell['case']}:") and "; " in cell["reason"]


def test_prose_labels_and_strings_pass(run_tree):
    run = run_tree({"a.c": PROSE, "b.c": "// END.\n// CHECK: by hand" + MAIN})
    assert set(run.statuses().values()) == {"PASS"}, run.stdout


@pytest.mark.parametrize("line", ["cflags = -O1 # fast", "cflags = -O1\t#fast", "libs = # none",
                                  "cflags = -O1 ; fast", "define-x = 'a' # b", "jobs = 2 # slow",
                                  "features = a #b"])
def test_a_comment_needs_its_own_line(bringup, tmp_path, line):
    write_tree(tmp_path, {"targets/host/local.ini": line, "a.test": "RUN: true"})
    process = bringup("run", "a.test", "-t", "host", cwd=tmp_path)
    assert process.returncode == 2
    assert "local.ini:1:1: " in process.stderr and "on its own line" in process.stderr


def test_a_hash_may_be_part_of_a_value(run_tree, tmp_path):
    write_tree(tmp_path, {"targets/host/local.ini":
                          r"""cflags = '-DA="a # b"' -DB=\"c#d\" "-DC=' #'" -DD=\"\ #\" -w"""})
    run = run_tree({"a.c": "int main(void) { return sizeof(A B D) != 11; }\n"})
    assert run.statuses() == {"a.c": "PASS"}, run.stdout
