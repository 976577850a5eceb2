// The programs that help to read evidence: llvm-mc, llvm-symbolizer, llvm-nm and gdb.
#ifndef EVIDENCE_TOOL_H
#define EVIDENCE_TOOL_H

#include "base/process.h"
#include "evidence/evidence.h"

// The program of that name on the lane's PATH, or NULL with a remark in the evidence.
const char *tool_find(Evidence *evidence, const char *name);

// Runs it with the lane's PATH, LANG=C and no other variable, so that the user's locale,
// DEBUGINFOD_URLS and the like change no report. The outcome has its standard output alone.
// False if it could not be started.
bool tool_run(const Evidence *evidence, const char *const *argv, double seconds, Outcome *outcome);

// As that, for the output of a program that exits 0; else NULL.
const char *tool_output(const Evidence *evidence, const char *const *argv, double seconds);

#endif
