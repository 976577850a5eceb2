// The names that a runtime gives to the code that it makes. A runtime with `watch-environment` or
// `watch-library` writes them, while it is watched, to the file that CODE_MAP_VARIABLE names. A line is
//   ADDRESS SIZE NAME[<tab>SOURCE]
// with the numbers in hexadecimal, as in perf's map files. Of two that overlap, the later holds.
#ifndef EVIDENCE_CODE_MAP_H
#define EVIDENCE_CODE_MAP_H

#include "evidence/evidence.h"

#define CODE_MAP_VARIABLE "BRINGUP_CODE_MAP"

void code_map_read(Evidence *evidence, char *text); // passes over lines of any other form

// Names the frame if it has no name and is in such code. `is_pc` is false for a return address.
void code_map_name(const Evidence *evidence, StackFrame *frame, bool is_pc);

#endif
