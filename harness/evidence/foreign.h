// Files that were built for another CPU than the target's.
#ifndef EVIDENCE_FOREIGN_H
#define EVIDENCE_FOREIGN_H

#include "evidence/evidence.h"

// "built for arm (32-bit, little-endian), and this target is ..."; NULL if the file suits the target's
// CPU, word size and byte order, or is no ELF file. `local` may be NULL.
const char *foreign_file(const Evidence *evidence, const char *local);

// The same of a program, if it ended with a status that says that it could not be started. A machine
// may be able to run a file for another CPU, as x86-64 does i386's.
const char *foreign_program(const Evidence *evidence, const char *local, int status);

#endif
