#ifndef _H_MALLOC
#define _H_MALLOC

#include <stdlib.h>

#endif
