// Shows a Linux signal to an AIX handler.
#ifndef STAND_IN_CONTEXT_H
#define STAND_IN_CONTEXT_H

#include "bridge.h"

#include <signal.h>
#include <ucontext.h>

// Calls the handler with AIX's siginfo_t and ucontext_t. What it changes in the registers or the
// mask takes effect when the signal returns.
void context_call_handler(const struct descriptor *handler, const siginfo_t *information,
                          ucontext_t *context);

uintptr_t context_pc(const ucontext_t *context);

#endif
