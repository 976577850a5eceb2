// Booting a target's own kernel under qemu-system, as far as a shell in the guest.
#ifndef ROUTE_VM_H
#define ROUTE_VM_H

#include "suite/settings.h"

// Sets `argv` to a command whose standard input and output are those of an `sh` in a freshly
// booted guest, and which ends if the guest panics. The guest's console is appended to the file
// `console`.
//
// This may start processes of its own, attached: the caller kills all of its children when the
// link ends, and calls this again to reboot. It returns by `deadline`, or once interrupted.
bool vm_boot(Arena *arena, const Settings *settings, const char *console, double deadline,
             Strings *argv, Error *error);

#endif
