// What every C case shares. Include it first: it asks libc for its extensions.
#ifndef BRINGUP_CASE_H
#define BRINGUP_CASE_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if !defined MAP_ANONYMOUS && defined MAP_ANON
#define MAP_ANONYMOUS MAP_ANON
#endif

#if defined(__GNUC__) || defined(__xlC__)
#define NOINLINE __attribute__((noinline))
#define THREAD_LOCAL __thread
#else
#define NOINLINE
#define THREAD_LOCAL _Thread_local
#endif

// Any C function pointer. Cast it to the real type to call it.
typedef void (*any_function)(void);

// Each check ends the case with status 1 and "failed: STEP" unless it holds.
static inline void check(int holds, const char *step)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", step);
    exit(1);
}

static inline void check_equal(uintptr_t actual, uintptr_t expected, const char *step)
{
    if (actual == expected)
        return;
    fprintf(stderr, "failed: %s: got 0x%lx, expected 0x%lx\n", step, (unsigned long)actual,
            (unsigned long)expected);
    exit(1);
}

// For calls that return 0 or an error number, as the pthread functions do.
static inline void check_error(int error, const char *step)
{
    if (error == 0)
        return;
    fprintf(stderr, "failed: %s: %s\n", step, strerror(error));
    exit(1);
}

// For calls that leave their reason in errno.
static inline void check_call(int succeeded, const char *step)
{
    if (succeeded)
        return;
    fprintf(stderr, "failed: %s: %s\n", step, strerror(errno));
    exit(1);
}

// Tells the harness something that an exit status cannot. Run by hand, it goes to stderr.
static inline void note(const char *kind, const char *text)
{
    const char *path = getenv("BRINGUP_NOTES");
    FILE *notes = path ? fopen(path, "a") : NULL;
    fprintf(notes ? notes : stderr, "%s %s\n", kind, text);
    if (notes)
        fclose(notes);
}

// Ends the case as UNSUPPORTED, for a lack that shows only at run time.
static inline void unsupported(const char *reason)
{
    note("unsupported", reason);
    exit(1);
}

#endif
