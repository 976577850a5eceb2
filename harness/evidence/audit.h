// Reading what the audit logged (see plugin/audit/audit.h), and telling a broken rule from a
// runtime's private convention.
#ifndef EVIDENCE_AUDIT_H
#define EVIDENCE_AUDIT_H

#include "evidence/evidence.h"
#include "route/workspace.h"

// From the one that explains most.
typedef enum {
    BREACH_REGISTER,
    BREACH_TOC,
    BREACH_STACK,
    BREACH_BELOW,
    BREACH_CACHE,
    BREACH_NONE
} BreachKind;

typedef struct {
    BreachKind kind;
    const char *instruction;     // that broke the rule, with its place: "`mov x19, x0` at stub+0x4"
    uint64_t address;            // of that
    const char *bytes;           // its own, as in an Instruction; NULL if it is in a file
    const char *caller, *callee; // of the call; for a cache, the caller may be NULL
    const char *writer;          // what last wrote to the code that was not flushed
    const char *name;            // of the register
    uint64_t before, after; // its values; otherwise the address of a load, and the stack pointer
} Breach;

typedef struct {
    bool watched_all; // every program was watched, to its end
    Breach breach;    // the first of the kind that explains most
} Audit;

// For the programs that have run in the workspace.
Audit audit_read(Arena *arena, const Workspace *workspace);

#endif
