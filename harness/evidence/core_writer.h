// A Linux core file made from evidence, for gdb to unwind.
#ifndef EVIDENCE_CORE_WRITER_H
#define EVIDENCE_CORE_WRITER_H

#include "evidence/evidence.h"

// Where the registers start in an NT_PRSTATUS note, for a word of 4 or of 8 bytes.
enum { PRSTATUS_REGISTERS_32 = 72, PRSTATUS_REGISTERS_64 = 112 };

// `threads` stand in for the evidence's own, and are as many.
bool core_write(const Evidence *evidence, const Thread *threads, const char *path, Error *error);

#endif
