// Evidence from text that a porter has: a debugger's session, a crash report, a log, a trace.
// It may have come by mail, and so be quoted and wrapped. One text may hold several kinds.
#ifndef EVIDENCE_READ_TEXT_H
#define EVIDENCE_READ_TEXT_H

#include "evidence/evidence.h"

// False if it is none of them. A frame whose address the text does not give has `pc` 0 and a name.
bool text_read(Evidence *evidence, const char *bytes, size_t size, Error *error);

// Evidence for the same target, with nothing in it, into which to read a text on trial.
Evidence text_blank(Evidence *evidence);

// The kinds that platform/reports.ini describes. It adds to what the evidence has already.
// `has_failed` says that the text is known to tell of a failure, so that mere frames will do.
bool formats_read(Evidence *evidence, const Strings *lines, bool has_failed);

// One for each other kind. The lines are trimmed and unquoted. False if they hold nothing of that kind.
bool backtrace_read(Evidence *evidence, const Strings *lines);
bool mono_report_read(Evidence *evidence, const Strings *lines);
bool trace_read(Evidence *evidence, const Strings *lines);

// What those share:

const char *text_after(const char *text, const char *mark); // NULL if the mark is not in it
bool parse_address(const char *word, uint64_t *value);      // the whole word is 0x and digits
// "SIGSEGV, ...", "11, Segmentation fault" or the like; NULL if it names no signal.
const char *signal_spelt(Arena *arena, const char *text);
// Sets a register of the first thread, unless it has one of that name.
void paste_register(Evidence *evidence, const char *name, uint64_t value);
void paste_pc(Evidence *evidence, uint64_t value);

#endif
