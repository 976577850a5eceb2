// What more can be learnt of a finding by running its reproducer again.
#ifndef SWEEP_INQUIRY_H
#define SWEEP_INQUIRY_H

#include "sweep/findings.h"

// The runtime's other variants, and the options, under which the reproducer passes: in words. NULL
// if there is none. `folder` is for the runs' files.
const char *find_cure(Arena *arena, const Hunt *hunt, const char *reproducer, const char *folder);

// The instructions that were generated for it. None if gdb cannot show them.
Strings list_native_code(Arena *arena, const Hunt *hunt, const char *reproducer,
                         const char *folder);

#endif
