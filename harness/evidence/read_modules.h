// Which files a core's memory came from, so that its addresses get names.
#ifndef EVIDENCE_READ_MODULES_H
#define EVIDENCE_READ_MODULES_H

#include "evidence/evidence.h"

// What a core's notes say. A note that it lacks has size 0.
typedef struct {
    Chunk files, auxiliary; // NT_FILE and NT_AUXV
    Strings names;          // what the program may have been called
} CoreClues;

// Gives paths to the evidence's regions, and adds those that the core left out. Without NT_FILE,
// as in qemu's cores, it follows the dynamic linker's list. A file that is another build than the
// core's is not used. False if `program` is not the core's.
bool modules_read(Evidence *evidence, const CoreClues *clues, const char *folder,
                  const char *program, Error *error);

#endif
