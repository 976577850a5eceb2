#include "aix-constants.h"
#include "bridge.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Up to ERANGE the two systems agree.
static const struct translation errors[] = {
    SAME_NAME(ENOMSG),       SAME_NAME(EIDRM),     SAME_NAME(EDEADLK),   SAME_NAME(ENOLCK),
    SAME_NAME(EINPROGRESS),  SAME_NAME(EALREADY),  SAME_NAME(ETIMEDOUT), SAME_NAME(ELOOP),
    SAME_NAME(ENAMETOOLONG), SAME_NAME(ENOTEMPTY), SAME_NAME(EDQUOT),    SAME_NAME(ENOSYS),
    SAME_NAME(EILSEQ),       SAME_NAME(ECANCELED), SAME_NAME(ENOTSUP),   SAME_NAME(EOPNOTSUPP),
    SAME_NAME(EOVERFLOW),
};

int error_to_aix(int error)
{
    int translated = error <= ERANGE ? error : value_to_aix(errors, COUNT(errors), error);
    return translated < 0 ? AIX_EIO : translated;
}

int fail_with(int error)
{
    errno = error;
    return -1;
}

// Every use of errno in AIX code comes here, so an error waits in glibc's errno until then.
static int *error_location(void)
{
    static _Thread_local int aix_error;
    if (errno != 0)
        aix_error = error_to_aix(errno);
    errno = 0;
    return &aix_error;
}

static char *aix_strerror(int error)
{
    return strerror(error <= ERANGE ? error : value_to_host(errors, COUNT(errors), error));
}

static void aix_perror(const char *prefix)
{
    const char *text = aix_strerror(*error_location());
    if (prefix && *prefix)
        fprintf(stderr, "%s: %s\n", prefix, text);
    else
        fprintf(stderr, "%s\n", text);
}

static void assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "Assertion failed: %s, file %s, line %d\n", condition, file, line);
    abort();
}

const struct import error_imports[] = {
    IMPORT("_Errno", enter_plain, error_location),
    IMPORT("__assert", enter_plain, assertion_failed),
    BRIDGED(strerror),
    BRIDGED(perror),
    {0},
};
