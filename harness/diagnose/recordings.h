// Choosing, among the programs that a watched step ran, the one that tells why it failed.
#ifndef DIAGNOSE_RECORDINGS_H
#define DIAGNOSE_RECORDINGS_H

#include "evidence/recording.h"
#include "route/workspace.h"

// Reads the chosen one into `evidence`, and leaves it alone in workspace->evidence. The current
// folder becomes the one in which it ran. False if there is none.
bool recordings_choose(Arena *arena, const Workspace *workspace, Recording *recording,
                       Evidence *evidence);

#endif
