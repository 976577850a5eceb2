// Running a command and seeing every path that it, or anything that it starts, gives to the kernel.
// It needs Linux's seccomp; elsewhere trace_run() is false.
#ifndef CACHE_TRACE_H
#define CACHE_TRACE_H

#include "base/command.h"
#include "base/text.h"

typedef enum {
    TOUCH_LOOK,   // it asked whether the path exists, or what is there
    TOUCH_READ,   // it opened the file
    TOUCH_RUN,    // it executed the file, or tried to
    TOUCH_LIST,   // it read the folder's names
    TOUCH_UPDATE, // it opened the file to write, and kept what was in it
    TOUCH_APPEND, // it opened the file to add to its end
    TOUCH_CREATE, // it made, replaced or removed what is there
    TOUCH_UNSEEN, // it did something whose effect no path shows, such as using the network
} Touch;

// Called before the kernel acts. `path` is absolute, may have "..", and is NULL for TOUCH_UNSEEN.
typedef void TraceObserver(void *context, Touch touch, const char *path);

// Runs `argv` in the caller's process group, with the caller's deadline, and with its output and
// errors on these descriptors. False if it could not be traced, or if that changed how it ran: it
// must then be run again, untraced.
bool trace_run(const char *const *argv, int output, int errors, TraceObserver *observe,
               void *context, Outcome *outcome);

#endif
