// What a program's debugging information says, through libdw.
#ifndef EVIDENCE_DEBUG_INFO_H
#define EVIDENCE_DEBUG_INFO_H

#include "evidence/evidence.h"

typedef enum {
    AUTHOR_GENERATED, // it is in no program's file
    AUTHOR_UNKNOWN,   // in a part of a file that has no debugging information
    AUTHOR_ASSEMBLY,
    AUTHOR_COMPILER,
} Author;

Author code_author(Evidence *evidence, uint64_t address);

// Whether the compiler lists the calls of that function, and none returns to this address. Such a
// call is in inline assembly, which may have a convention of its own.
bool call_is_inline_assembly(Evidence *evidence, uint64_t return_address);

// Whether the file keeps a global variable in that register, such as "x19".
bool file_reserves_register(const char *local, const char *name);

// Which of "bit-fields", "unions", "reals" and "long-double" the program's own types have.
Strings program_constructs(const Evidence *evidence);

#endif
