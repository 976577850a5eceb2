// Linked into a failed C case with a sanitizer. The reports go to the file .report in the cell's
// folder, whatever the case does with its output, and the program keeps its own signals.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OPTIONS                                                                                    \
    "halt_on_error=0:exitcode=0:detect_leaks=0:allocator_may_return_null=1:handle_segv=0:"         \
    "handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:print_summary=0:print_legend=0"

enum { MOST_REPORTS = 8 };

void __sanitizer_set_report_fd(void *descriptor);

// A scan of the stack is known by its many reports from one place.
const char *__asan_default_options(void)
{
    return OPTIONS ":suppress_equal_pcs=0:verify_asan_link_order=0";
}

void __asan_on_error(void)
{
    static int reports;
    if (++reports > MOST_REPORTS)
        _exit(1);
}

const char *__ubsan_default_options(void)
{
    return OPTIONS;
}

const char *__tsan_default_options(void)
{
    return OPTIONS ":report_signal_unsafe=0:report_thread_leaks=0";
}

const char *__msan_default_options(void)
{
    return OPTIONS ":halt_on_error=1";
}

__attribute__((constructor)) static void choose_report_file(void)
{
    char path[4096];
    const char *folder = getenv("BRINGUP_CELL");
    snprintf(path, sizeof path, "%s/work/.report", folder ? folder : "");
    long file = folder ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (file >= 0)
        __sanitizer_set_report_fd((void *)file);
}
