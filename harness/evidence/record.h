// Reading what the recorder and a system-call tracer wrote. Both may come from a remote host, or
// from a user, so anything that makes no sense is passed over.
#ifndef EVIDENCE_RECORD_H
#define EVIDENCE_RECORD_H

#include "evidence/evidence.h"

// One line of /proc/PID/maps. False if it is not that.
bool region_parse(Arena *arena, const char *line, Region *region);

// Reads an si_code, by name or number. False if it is neither.
bool signal_code(const char *text, int *code);

// The format is in agent/recorder.h. `died` says that the program ended by a fault's signal; if it
// did not, a fault counts only where the record says that it was not recovered from. Cuts `text`
// up in place. Returns how many of the blamed signal came before it.
long record_read(Evidence *evidence, char *text, bool died);

// A log of strace's, of qemu's, or of agent/ptrace.c's: look-ups, failed mappings, and si_code and
// si_addr of the evidence's signal, taken from its `ordinal`th delivery (-1: its last). Cuts `text`
// up in place. Returns how many calls it recognised.
size_t calls_read(Evidence *evidence, char *text, long ordinal);

// Takes one line that platform/experiments/witness.c wrote.
void witness_read(Evidence *evidence, const char *line);

#endif
