#ifndef _H_SYS_ERRNO
#define _H_SYS_ERRNO

#include <errno.h>

#endif
