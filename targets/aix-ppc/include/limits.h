// The compiler's <limits.h> holds the limits of C and includes this file for those of POSIX.
#ifndef _H_LIMITS
#define _H_LIMITS

#define PATH_MAX 1023
#define NAME_MAX 255
#define PIPE_BUF 32768
#define SSIZE_MAX __LONG_MAX__
#define PTHREAD_STACK_MIN 8192
#define PTHREAD_KEYS_MAX 450
#define PTHREAD_DESTRUCTOR_ITERATIONS 4

#endif
