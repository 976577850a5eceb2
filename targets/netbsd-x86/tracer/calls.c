#include "calls.h"

#include "recorder.h"

#include <sys/param.h>
#include <sys/time.h>
#include <sys/uio.h>

#include <errno.h>
#include <string.h>
#include <sys/ktrace.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 8, SLOTS = 256, RECORD_LIMIT = 1 << 16 };

// A call that a thread has made, and that has not yet returned.
typedef struct {
    lwpid_t thread;
    int number;
    unsigned long arguments[MOST_ARGUMENTS];
    char path[RECORDER_PATH_SIZE];
} Call;

typedef union {
    struct ktr_syscall call;
    struct ktr_sysret result;
    struct ktr_psig signal;
    char bytes[RECORD_LIMIT];
} Record;

void calls_start(int pipe_end)
{
    int kinds = KTRFAC_SYSCALL | KTRFAC_SYSRET | KTRFAC_NAMEI | KTRFAC_PSIG;
    fktrace(pipe_end, KTROP_SET, kinds | KTRFACv2, getpid());
}

void calls_log_fault(FILE *log, int signal, const siginfo_t *about)
{
    const char *name = recorder_fault_name(signal);
    if (!name)
        return;
    fprintf(log, "--- %s {si_code=%d", name, about->si_code);
    if (about->si_code > 0 && about->si_code != SI_NOINFO)
        fprintf(log, ", si_addr=0x%lx, si_trap=%d", (unsigned long)about->si_addr, about->si_trap);
    fputs("} ---\n", log);
}

static void log_outcome(FILE *log, int error)
{
    if (error)
        fprintf(log, ") = -1 %s\n", recorder_error_name(error));
    else
        fputs(") = 0\n", log);
}

static void log_numbers(FILE *log, const char *name, const Call *call, int count, int error)
{
    fprintf(log, "%s(", name);
    for (int i = 0; i < count; i++)
        fprintf(log, "%s0x%lx", i ? ", " : "", call->arguments[i]);
    log_outcome(log, error);
}

static void log_open(FILE *log, Call *call, int error)
{
    fprintf(log, "open(\"%s\"", call->path);
    log_outcome(log, error);
    if (error)
        recorder_log_neighbours(log, call->path);
}

static void log_call(FILE *log, Call *call, int error)
{
    const unsigned long *arguments = call->arguments;
    bool runs = !error && arguments[2] & PROT_EXEC;
    bool is_ragged = arguments[1] % (unsigned long)sysconf(_SC_PAGESIZE) != 0;
    switch (call->number) {
    case SYS_open:
    case SYS_openat:
        log_open(log, call, error);
        break;
    case SYS_mmap:
        if (runs && arguments[3] & (MAP_ANON | MAP_SHARED))
            fputs("generates code\n", log);
        if (error)
            log_numbers(log, "mmap", call, 6, error);
        break;
    case SYS_mprotect:
        if (runs)
            fputs("generates code\n", log);
        if (error || is_ragged)
            log_numbers(log, "mprotect", call, 3, error);
        break;
    case SYS_munmap:
        if (error || is_ragged)
            log_numbers(log, "munmap", call, 2, error);
        break;
    case SYS___sigaltstack14:
        if (error)
            log_numbers(log, "sigaltstack", call, 2, error);
        break;
    default:
        break;
    }
}

static void begin_call(Call *call, lwpid_t thread, const Record *record, size_t size)
{
    size_t given = size - sizeof record->call;
    *call = (Call){thread, .number = record->call.ktr_code};
    memcpy(call->arguments, record->bytes + sizeof record->call,
           MIN(given, sizeof call->arguments));
}

// The siginfo follows the record, if the kernel had one.
static void log_signal(FILE *log, const Record *record, size_t size)
{
    siginfo_t about;
    memset(&about, 0, sizeof about);
    about.si_code = SI_NOINFO;
    if (size >= sizeof record->signal + sizeof about)
        memcpy(&about, record->bytes + sizeof record->signal, sizeof about);
    calls_log_fault(log, record->signal.signo, &about);
}

void calls_translate(int pipe_end, FILE *log, bool with_faults)
{
    static Call calls[SLOTS];
    static Record record;
    struct ktr_header header;
    FILE *records = fdopen(pipe_end, "r");
    while (records && fread(&header, sizeof header, 1, records) == 1) {
        size_t size = (size_t)header.ktr_len;
        if (size >= sizeof record || fread(record.bytes, 1, size, records) != size)
            return;
        Call *call = &calls[(unsigned)header.ktr_lid % SLOTS];
        bool is_pending = call->thread == header.ktr_lid;
        if (header.ktr_type == KTR_SYSCALL && size >= sizeof record.call)
            begin_call(call, header.ktr_lid, &record, size);
        else if (header.ktr_type == KTR_NAMEI && is_pending && !*call->path)
            memcpy(call->path, record.bytes, MIN(size, sizeof call->path - 1));
        else if (header.ktr_type == KTR_SYSRET && is_pending &&
                 record.result.ktr_code == call->number)
            log_call(log, call, MAX(record.result.ktr_error, 0));
        else if (header.ktr_type == KTR_PSIG && with_faults)
            log_signal(log, &record, size);
    }
}
