// A qemu-user guest's memory map, which qemu's stub does not give. The protections come from
// qemu's log (`-d page,strace`), and the files from the map of qemu's own process.
#ifndef EVIDENCE_GUEST_MAP_H
#define EVIDENCE_GUEST_MAP_H

#include "evidence/evidence.h"

// Returns how many regions there are.
size_t guest_map(Arena *arena, long process, const char *log, Region **regions);

#endif
