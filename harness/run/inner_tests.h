// The tests inside a file, each of which becomes a cell FILE#NAME beside the file's own.
#ifndef RUN_INNER_TESTS_H
#define RUN_INNER_TESTS_H

#include "run/cell.h"
#include "run/script.h"

// Judges a script that ran, by its protocol. A file whose tests failed is then a FAIL, and has them
// as its `inner` verdicts.
void inner_tests_read(Arena *arena, const Cell *cell, const Workspace *workspace,
                      const Script *script, const ScriptRun *run, Verdict *verdict);

// Once the file's verdict is final and explained: charges a crash to the test in flight, applies the
// known failures to each test, and makes the file's own verdict say only what is left. Where the cell
// is for one test, the verdict becomes that test's.
void inner_tests_settle(Arena *arena, const Cell *cell, Verdict *verdict);

Verdict inner_test_verdict(const InnerVerdict *inner);

#endif
