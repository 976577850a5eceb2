// With this, `bringup doctor` finds out whether a target's platform files compile.
// A hook that is still to be written is reported apart, and newer compilers take it for an error.
#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"
#pragma GCC diagnostic ignored "-Wint-conversion"
#include <bringup/context.h>
#include <bringup/jit.h>
#include <bringup/stack.h>
