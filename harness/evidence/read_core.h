// Evidence from a Linux core file: the kernel's, gdb's or qemu-user's, of any class and byte order.
#ifndef EVIDENCE_READ_CORE_H
#define EVIDENCE_READ_CORE_H

#include "evidence/evidence.h"

// `program` (may be NULL) is the executable that dumped it; otherwise that is looked for where the
// core says, and in `folder`. A core that is cut short is read as far as it goes, with a remark.
// False if it has no registers, or is not for the evidence's CPU.
bool core_read(Evidence *evidence, const char *path, const char *folder, const char *program,
               Error *error);

#endif
