// A runtime's own words: the assertion or panic with which it ended, and what such words suggest.
#ifndef EVIDENCE_READ_WORDS_H
#define EVIDENCE_READ_WORDS_H

#include "evidence/evidence.h"

// Sets `assertion` from the output, and `statement` unless there is one. The names of the frames count
// as evidence too, so unwind first.
void words_read(Evidence *evidence);

// The frames of the runtime's own language that a recorded program printed, as "Program:Main+0x37".
Strings words_managed_stack(Evidence *evidence);

#endif
