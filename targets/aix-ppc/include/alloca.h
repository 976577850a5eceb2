#ifndef _H_ALLOCA
#define _H_ALLOCA

#define alloca(size) __builtin_alloca(size)

#endif
