#ifndef _H_MEMORY
#define _H_MEMORY

#include <string.h>

#endif
