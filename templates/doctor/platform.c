// With this, `bringup doctor` finds out whether a target's platform files compile.
#include <bringup/context.h>
#include <bringup/jit.h>
#include <bringup/stack.h>
