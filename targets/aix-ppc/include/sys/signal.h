#ifndef _H_SYS_SIGNAL
#define _H_SYS_SIGNAL

#include <signal.h>

#endif
