// Linux's newer system calls. These have one number on every CPU, and some systems' headers lack them.
#ifndef BASE_LINUX_CALLS_H
#define BASE_LINUX_CALLS_H

enum { CALL_OPENAT2 = 437, CALL_FACCESSAT2 = 439, CALL_FCHMODAT2 = 452, LAST_KNOWN_CALL = 462 };

#endif
