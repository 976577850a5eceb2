#ifndef _H_UCONTEXT
#define _H_UCONTEXT

#include <signal.h>

#endif
