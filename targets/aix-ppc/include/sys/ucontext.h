#ifndef _H_SYS_UCONTEXT
#define _H_SYS_UCONTEXT

#include <signal.h>

#endif
