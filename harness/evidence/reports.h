// The patterns that describe what runtimes and tools print: those of the runtime's own file, if it has
// one, and then those of platform/reports.ini, which gives the meaning of the sections and keys.
#ifndef EVIDENCE_REPORTS_H
#define EVIDENCE_REPORTS_H

#include "base/pattern.h"
#include "evidence/evidence.h"

// Reads them once for each evidence. A mistake in a file becomes a remark.
const Ini *reports_load(Evidence *evidence);

bool reports_is_heading(const Ini *reports, size_t index, const char *kind);

// A pattern that is NULL gives NULL, and matches nothing. `found` may be NULL.
Pattern *reports_compile(Arena *arena, const char *pattern);
bool reports_match(Arena *arena, const char *pattern, const char *text, Groups *found);

// What any of the [common] sections gives for the key; NULL if none has it.
Pattern *reports_common(Evidence *evidence, const char *key);
bool reports_fits(Pattern *pattern, const char *text); // either may be NULL

// What the section says of the text in which its `mark` has `found` these groups.
Statement reports_statement(Evidence *evidence, size_t heading, const char *line,
                            const Groups *found);

#endif
