#ifndef _H_SYS_TYPES
#define _H_SYS_TYPES

#include <stddef.h>
#include <stdint.h>

typedef long ssize_t, off_t, suseconds_t;
typedef int pid_t, time_t, clock_t, blksize_t, blkcnt_t;
typedef unsigned uid_t, gid_t, mode_t, dev_t, ino_t, useconds_t, uint_t, uint, u_int;
typedef unsigned long ulong_t, ulong, u_long;
typedef unsigned short ushort_t, ushort, u_short;
typedef unsigned char uchar_t, uchar, u_char;
typedef short nlink_t;
typedef long tid_t;
typedef long long clockid_t;
typedef char *caddr_t;
typedef struct {
    unsigned losigs, hisigs;
} sigset_t;
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

// The opaque types hold glibc's objects, so their sizes are not AIX's.
typedef unsigned pthread_t, pthread_key_t;
typedef struct {
    int __words[9];
} pthread_attr_t;
typedef struct {
    int __words[13];
} pthread_mutex_t;
typedef struct {
    long long __words[6];
} pthread_cond_t;
typedef struct {
    int __words[8];
} pthread_rwlock_t, pthread_barrier_t;
typedef struct {
    int __words[2];
} pthread_mutexattr_t, pthread_condattr_t, pthread_rwlockattr_t, pthread_barrierattr_t,
    pthread_once_t;

#endif
