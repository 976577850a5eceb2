// <stdlib.h>, <string.h> and <ctype.h>.
#include "aix-constants.h"
#include "bridge.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// glibc cannot take a handler back, so unatexit empties the entry instead.
struct exit_handler {
    struct exit_handler *next;
    const struct descriptor *function;
};

static struct exit_handler *_Atomic exit_handlers;

static void run_exit_handler(int status, void *pointer)
{
    (void)status;
    struct exit_handler *handler = pointer;
    const struct descriptor *function = handler->function;
    handler->function = NULL;
    if (function)
        call_aix(0, 0, 0, function);
}

static int aix_atexit(const struct descriptor *function)
{
    struct exit_handler *handler = calloc(1, sizeof *handler);
    if (!handler)
        return -1;
    handler->function = function;
    handler->next = atomic_exchange(&exit_handlers, handler);
    return on_exit(run_exit_handler, handler);
}

static int aix_unatexit(const struct descriptor *function)
{
    for (struct exit_handler *handler = exit_handlers; handler; handler = handler->next) {
        if (handler->function == function) {
            handler->function = NULL;
            return 0;
        }
    }
    return -1;
}

static void aix_qsort(void *base, size_t count, size_t size, const struct descriptor *compare)
{
    qsort(base, count, size, bridge_callback(compare));
}

static void *aix_bsearch(const void *key, const void *base, size_t count, size_t size,
                         const struct descriptor *compare)
{
    return bsearch(key, base, count, size, bridge_callback(compare));
}

static int aix_rand(void)
{
    return rand() & AIX_RAND_MAX;
}

const struct import stdlib_imports[] = {
    IMPORT("strtold", enter_plain, strtod),
    BRIDGED(atexit),
    BRIDGED(unatexit),
    BRIDGED(qsort),
    BRIDGED(bsearch),
    BRIDGED(rand),
    DIRECT(malloc),
    DIRECT(calloc),
    DIRECT(realloc),
    DIRECT(valloc),
    DIRECT(free),
    DIRECT(aligned_alloc),
    DIRECT(posix_memalign),
    DIRECT(exit),
    DIRECT(_Exit),
    DIRECT(abort),
    DIRECT(getenv),
    DIRECT(realpath),
    DIRECT(mkdtemp),
    DIRECT(setenv),
    DIRECT(unsetenv),
    DIRECT(putenv),
    DIRECT(mkstemp),
    DIRECT(abs),
    DIRECT(labs),
    DIRECT(llabs),
    DIRECT(atoi),
    DIRECT(atol),
    DIRECT(atoll),
    DIRECT(atof),
    DIRECT(strtol),
    DIRECT(strtoll),
    DIRECT(strtoul),
    DIRECT(strtoull),
    DIRECT(strtod),
    DIRECT(strtof),
    DIRECT(strtoimax),
    DIRECT(strtoumax),
    DIRECT(random),
    DIRECT(lrand48),
    DIRECT(drand48),
    DIRECT(srand48),
    DIRECT(srand),
    DIRECT(srandom),
    DIRECT(div),
    DIRECT(ldiv),
    DIRECT(memcpy),
    DIRECT(memmove),
    DIRECT(memset),
    // AIX's millicode, which newer versions of LLVM call in place of those.
    IMPORT("___memmove", enter_plain, memmove),
    IMPORT("___memset", enter_plain, memset),
    IMPORT("___bzero", enter_plain, explicit_bzero),
    DIRECT(memchr),
    DIRECT(memccpy),
    DIRECT(memcmp),
    DIRECT(strcoll),
    DIRECT(strcmp),
    DIRECT(strncmp),
    DIRECT(strcpy),
    DIRECT(strncpy),
    DIRECT(strcat),
    DIRECT(strncat),
    DIRECT(strchr),
    DIRECT(strrchr),
    DIRECT(strstr),
    DIRECT(strpbrk),
    DIRECT(strdup),
    DIRECT(strndup),
    DIRECT(strtok),
    DIRECT(strtok_r),
    DIRECT(strsep),
    DIRECT(strlen),
    DIRECT(strnlen),
    DIRECT(strspn),
    DIRECT(strcspn),
    DIRECT(strcasecmp),
    DIRECT(strncasecmp),
    DIRECT(stpcpy),
    DIRECT(bcmp),
    DIRECT(ffs),
    DIRECT(bzero),
    DIRECT(bcopy),
    DIRECT(isalnum),
    DIRECT(isalpha),
    DIRECT(isascii),
    DIRECT(isblank),
    DIRECT(iscntrl),
    DIRECT(isdigit),
    DIRECT(isgraph),
    DIRECT(islower),
    DIRECT(isprint),
    DIRECT(ispunct),
    DIRECT(isspace),
    DIRECT(isupper),
    DIRECT(isxdigit),
    DIRECT(tolower),
    DIRECT(toupper),
    {0},
};
