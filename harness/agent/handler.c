// Preloaded into a program on a target that has no tracer. When a fault is about to end the program,
// it writes what recorder.h describes, and lets the fault go on. It needs the `context` hooks.
//
// BRINGUP_RECORD and BRINGUP_CALLS name its two files. A thread's line has the PC, the stack pointer,
// the link register, and then what context_registers() gives.
#include <bringup/context.h>
#include <bringup/preloaded.h>

#include <fcntl.h>
#include <unistd.h>

enum { BLOCK = 256, STACK_KEPT = 64 * BLOCK, PATH_SIZE = 1024 };

static const struct {
    int number;
    const char *name;
} faults[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"},
              {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}, {SIGSYS, "SIGSYS"}};

static char record_path[PATH_SIZE], calls_path[PATH_SIZE];
static pid_t program;
static int file, sieve[2];

// The fault may have come while stdio or malloc held a lock, so this uses neither.
static void put(const char *text)
{
    if (write(file, text, strlen(text)) < 0)
        file = -1;
}

static void put_hex(const char *before, uintptr_t value)
{
    char digits[2 * sizeof value + 1] = "";
    for (size_t i = 2 * sizeof value; i--; value >>= 4)
        digits[i] = "0123456789abcdef"[value & 15];
    put(before);
    put(digits);
}

// The kernel refuses to write what cannot be read, where a load would fault.
static void put_block(uintptr_t address)
{
    unsigned char bytes[BLOCK];
    char digits[2 * BLOCK + 1] = "";
    if (write(sieve[1], (const void *)address, BLOCK) != BLOCK)
        return;
    if (read(sieve[0], bytes, BLOCK) != BLOCK)
        return;
    for (size_t i = 0; i < BLOCK; i++) {
        digits[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
        digits[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
    }
    put_hex("memory ", address);
    put(" ");
    put(digits);
    put("\n");
}

static void put_memory(uintptr_t address, uintptr_t after)
{
    uintptr_t first = (address - BLOCK / 2) / BLOCK * BLOCK;
    for (uintptr_t offset = 0; offset <= after; offset += BLOCK)
        put_block(first + offset);
}

// Not every system has such a file.
static void put_map(void)
{
    static char text[1 << 18];
    size_t size = 0;
    int maps = open("/proc/self/maps", O_RDONLY);
    for (ssize_t got; (got = read(maps, text + size, sizeof text - 1 - size)) > 0;)
        size += (size_t)got;
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        put("map ");
        put(line);
        put("\n");
    }
}

static void put_thread(void *context)
{
    uintptr_t words[CONTEXT_MAX_REGISTERS];
    size_t count = context_registers(context, words);
    put_hex("thread 1 ", context_pc(context));
    put_hex(" ", context_sp(context));
#ifdef CONTEXT_LINK
    put_hex(" ", CONTEXT_LINK(context));
#else
    put(" ?");
#endif
    for (size_t i = 0; i < count; i++)
        put_hex(" ", words[i]);
    put("\n");
    if (pipe(sieve) != 0)
        return;
    put_memory(context_pc(context), BLOCK);
    put_memory(context_sp(context), STACK_KEPT);
#ifdef CONTEXT_LINK
    put_memory(CONTEXT_LINK(context), BLOCK);
#endif
    for (size_t i = 0; i < count; i++)
        put_memory(words[i], BLOCK);
}

static void write_files(const char *name, const siginfo_t *about, void *context)
{
    file = open(calls_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    put("--- ");
    put(name);
    put_hex(" {si_code=0x", (unsigned)about->si_code);
    if (about->si_code > 0 && about->si_signo != SIGABRT)
        put_hex(", si_addr=0x", (uintptr_t)about->si_addr);
    put("} ---\n");
    file = open(record_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    put("signal ");
    put(name);
    put(" 0\n");
    put_map();
    put_thread(context);
}

// A program that has a handler of its own may pass a fault on to this one, as to the one before it.
static void on_fault(int number, siginfo_t *about, void *context)
{
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (faults[i].number == number && getpid() == program)
            write_files(faults[i].name, about, context);
    signal(number, SIG_DFL);
    raise(number);
}

ON_LOAD
{
    static char spare[1 << 17];
    stack_t stack;
    struct sigaction action;
    const char *record = getenv("BRINGUP_RECORD"), *calls = getenv("BRINGUP_CALLS");
    if (!record || !calls)
        return;
    snprintf(record_path, sizeof record_path, "%s", record);
    snprintf(calls_path, sizeof calls_path, "%s", calls);
    unsetenv("BRINGUP_RECORD");
    program = getpid();
    memset(&stack, 0, sizeof stack);
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    sigaltstack(&stack, NULL);
    memset(&action, 0, sizeof action);
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigaction(faults[i].number, &action, NULL);
}
