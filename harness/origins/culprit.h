// The origins of a failure that has no neighbours to be set against.
#ifndef ORIGINS_CULPRIT_H
#define ORIGINS_CULPRIT_H

#include "evidence/audit.h"
#include "origins/ledger.h"
#include "results/result.h"

// Each gives the explanation its origins and the code around, and is false if the ledger lacks it.

// The evidence is of another run, in which the code may have lain elsewhere. `has_crashed` says that
// the ledger's run ended in the same way.
bool culprit_of_crash(const Ledger *ledger, const Evidence *evidence, bool has_crashed,
                      Explanation *explanation);

// For a runtime that dies as it starts, and not in its generated code.
bool culprit_of_start(const Ledger *ledger, Explanation *explanation);

// The breach is of the ledger's own run.
bool culprit_of_breach(const Ledger *ledger, const Breach *breach, Explanation *explanation);

// The same for any instruction of that run. `deed` ends the sentence "it emitted this, which".
bool culprit_at(const Ledger *ledger, uint64_t address, const unsigned char *bytes, size_t size,
                const char *deed, Explanation *explanation);

// For an instruction in a file, whose origin is its own line. Returns its place, in words.
const char *culprit_in_file(Arena *arena, const Lane *lane, const char *path, uint64_t offset,
                            const char *why, Explanation *explanation);

// Whether the crash may have been in generated code, or on the way out of it.
bool crash_is_generated(const Evidence *evidence);

bool crash_is_wild(const Evidence *evidence); // its PC is in no code

#endif
