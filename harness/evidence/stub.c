#include "evidence/stub.h"

#include "agent/recorder.h"
#include "base/clock.h"
#include "base/elf.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/wait.h"
#include "evidence/guest_map.h"
#include "evidence/symbols.h"
#include "route/frame.h"
#include "route/local.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PACKET_LIMIT = 16384, ANSWER_PATIENCE = 5, START_PATIENCE = 20, GDB_SIGTRAP = 5 };

typedef struct {
    Arena *arena;
    const Cpu *cpu;
    const char *log;
    Tracee tracee;
    int socket;
    Text received;
    char answer[PACKET_LIMIT];
    Strings core_names, gdb_names;
    bool looked_for_exit;
    uint64_t exit_address; // where a breakpoint waits for the program's exit; or 0
} Stub;

// The next packet, in stub->answer.
static bool receive(Stub *stub, double deadline)
{
    Text *received = &stub->received;
    for (;;) {
        const char *start = strchr(text_string(received), '$'),
                   *end = start ? strchr(start, '#') : NULL;
        if (end && end[1] && end[2]) {
            snprintf(stub->answer, sizeof stub->answer, "%.*s", (int)(end - start - 1), start + 1);
            received->size = strlen(end + 3);
            memmove(received->bytes, end + 3, received->size + 1);
            send(stub->socket, "+", 1, MSG_NOSIGNAL);
            return true;
        }
        int ready =
            poll(&(struct pollfd){stub->socket, POLLIN, 0}, 1, clock_milliseconds_until(deadline));
        if (!ready || signals_interrupted())
            return false;
        if (ready < 0)
            continue;
        if (!buffer_read(received, stub->socket))
            return false;
    }
}

static void tell(Stub *stub, const char *packet)
{
    char whole[128];
    unsigned sum = 0;
    for (const char *at = packet; *at; at++)
        sum += (unsigned char)*at;
    int size = snprintf(whole, sizeof whole, "$%s#%02x", packet, sum & 0xff);
    send(stub->socket, whole, (size_t)size, MSG_NOSIGNAL);
}

static const char *ask(Stub *stub, const char *pattern, ...) PRINTF_LIKE(2, 3);

static const char *ask(Stub *stub, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    tell(stub, format_list(stub->arena, pattern, values));
    va_end(values);
    return receive(stub, clock_now() + ANSWER_PATIENCE) ? stub->answer : "";
}

// For a CPU that it has no description of, qemu 7.2 gives only the block of all the registers.
static size_t read_register(Stub *stub, size_t number, unsigned char bytes[sizeof(uint64_t)])
{
    if (*ask(stub, "p%zx", number))
        return hex_decode(stub->answer, bytes, sizeof(uint64_t));
    Strings gap = split_words(stub->arena, cpu_get(stub->cpu, CPU_GDB_BLOCK_PLACE));
    if (gap.count == 2 && number == strtoul(gap.items[0], NULL, 10))
        number = strtoul(gap.items[1], NULL, 10);
    size_t start = 2 * number * stub->cpu->word;
    const char *block = ask(stub, "g");
    return strlen(block) > start ? hex_decode(block + start, bytes, stub->cpu->word) : 0;
}

// A name in the `gdb` list of the CPU ends in @NUMBER if it is out of order.
static bool get_registers(void *context, long thread, RegisterSet *set)
{
    Stub *stub = context;
    if (!equal(ask(stub, "Hg%lx", thread), "OK"))
        return false;
    *set = (RegisterSet){.count = (int)stub->core_names.count, .unknown = UINT64_MAX};
    for (size_t i = 0; i < stub->gdb_names.count; i++) {
        const char *entry = stub->gdb_names.items[i], *number = strchr(entry, '@');
        const char *name = copy_bytes(stub->arena, entry, strcspn(entry, "@"));
        unsigned char bytes[sizeof(uint64_t)];
        for (size_t slot = 0; slot < stub->core_names.count && !equal(name, "-"); slot++) {
            if (!equal(stub->core_names.items[slot], name))
                continue;
            size_t size = read_register(stub, number ? strtoul(number + 1, NULL, 10) : i, bytes);
            set->values[slot] = decode_word(bytes, size, stub->cpu->big_endian);
            set->unknown ^= (uint64_t)(size >= 4) << slot;
        }
    }
    return !(set->unknown >> stub->tracee.pc & 1);
}

static bool read_memory(void *context, uint64_t address, unsigned char *bytes, size_t size)
{
    return hex_decode(ask(context, "m%" PRIx64 ",%zx", address, size), bytes, size) == size;
}

static void write_map(void *context, FILE *to)
{
    Stub *stub = context;
    Arena scratch = {0};
    Region *map;
    for (size_t i = 0, count = guest_map(&scratch, stub->tracee.process, stub->log, &map);
         i < count; i++)
        fprintf(to, "%" PRIx64 "-%" PRIx64 " %c%c%cp %" PRIx64 " 00:00 0 %s\n", map[i].start,
                map[i].end, map[i].readable ? 'r' : '-', map[i].writable ? 'w' : '-',
                map[i].executable ? 'x' : '-', map[i].offset, map[i].path);
    arena_free(&scratch);
}

// qemu says nothing of an exit until the program is gone, and then it is too late to see whether
// it was still in a fault's handler.
static void break_at_exit(Stub *stub)
{
    Region *map;
    size_t count = guest_map(stub->arena, stub->tracee.process, stub->log, &map);
    unsigned char bytes[sizeof(uint64_t)];
    stub->looked_for_exit = true;
    for (size_t i = 0; i < count && !stub->exit_address; i++) {
        map[i].local = map[i].path;
        // The dynamic linker has an _exit of its own, which it does not export.
        if (map[i].executable && *map[i].path && !starts_with(path_name(map[i].path), "ld"))
            stub->exit_address = region_symbol_address(stub->arena, &map[i], "_exit");
    }
    for (size_t i = 0; i < count; i++) {
        bool is_descriptor = stub->exit_address >= map[i].start &&
                             stub->exit_address < map[i].end && !map[i].executable;
        if (!is_descriptor)
            continue;
        if (read_memory(stub, stub->exit_address, bytes, stub->cpu->word)) {
            stub->exit_address = decode_word(bytes, stub->cpu->word, stub->cpu->big_endian);
            break;
        }
    }
    if (*cpu_get(stub->cpu, CPU_THUMB_FLAG))
        stub->exit_address &= ~(uint64_t)1;
    if (stub->exit_address)
        ask(stub, "Z0,%" PRIx64 ",4", stub->exit_address);
}

static bool is_at_exit(Stub *stub, long thread)
{
    RegisterSet set;
    if (!stub->exit_address)
        return false;
    if (!get_registers(stub, thread, &set))
        return false;
    return set.values[stub->tracee.pc] == stub->exit_address;
}

// Returns the signal to pass on, in gdb's numbering.
static unsigned on_stop(Stub *stub)
{
    static const char *const names[] = {
        [4] = "SIGILL",  [5] = "SIGTRAP",  [6] = "SIGABRT", [8] = "SIGFPE",
        [10] = "SIGBUS", [11] = "SIGSEGV", [12] = "SIGSYS"};
    unsigned char number = 0;
    hex_decode(stub->answer + 1, &number, 1);
    const char *mark = strstr(stub->answer, "thread:");
    long thread = mark ? strtol(mark + strlen("thread:"), NULL, 16) : stub->tracee.process;
    if (number == GDB_SIGTRAP && is_at_exit(stub, thread)) {
        recorder_exit(&stub->tracee);
        ask(stub, "z0,%" PRIx64 ",4", stub->exit_address);
        return 0;
    }
    if (number < COUNT(names) && names[number]) {
        recorder_signal(&stub->tracee, thread, names[number]);
        if (!stub->looked_for_exit)
            break_at_exit(stub);
    }
    return number;
}

// qemu listens to its stub only while a thread is stopped, and only a signal stops one. SIGSYS
// will not do, since it kills qemu 10.
static void record_hang(Stub *stub)
{
    static const int tries[] = {SIGWINCH, SIGURG, SIGQUIT, SIGSEGV};
    recorder_note_masks(&stub->tracee);
    for (size_t i = 0; i < COUNT(tries); i++) {
        kill((pid_t)stub->tracee.process, tries[i]);
        if (receive(stub, clock_now() + 0.1))
            break;
    }
    recorder_hang(&stub->tracee);
}

// False if the program hung.
static bool follow(Stub *stub, double seconds)
{
    double deadline = clock_now() + (seconds ? seconds : 1e9);
    // qemu answers for single registers only once it has been asked to describe them.
    ask(stub, "qSupported");
    ask(stub, "qXfer:features:read:target.xml:0,100");
    tell(stub, "c");
    while (receive(stub, deadline)) {
        bool stopped = *stub->answer == 'T' || *stub->answer == 'S';
        if (!stopped || clock_now() >= deadline)
            break;
        unsigned number = on_stop(stub);
        tell(stub, number ? format(stub->arena, "C%02x", number) : "c");
    }
    if (clock_now() >= deadline)
        record_hang(stub);
    return clock_now() < deadline && !signals_interrupted();
}

static int connect_to(const char *path, pid_t qemu)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int made = socket(AF_UNIX, SOCK_STREAM, 0);
    double deadline = clock_now() + START_PATIENCE;
    while (made >= 0 && connect(made, (struct sockaddr *)&address, sizeof address) != 0)
        if (clock_now() > deadline || child_has_ended(qemu))
            close_descriptor(&made);
        else
            clock_sleep(0.001);
    return made;
}

static void attend(Stub *stub, const char *socket, double seconds, Outcome *outcome)
{
    pid_t qemu = (pid_t)stub->tracee.process;
    stub->socket = connect_to(socket, qemu);
    bool ended = true;
    if (stub->socket >= 0)
        ended = follow(stub, seconds);
    close_descriptor(&stub->socket);
    double deadline = clock_now() + (ended ? ANSWER_PATIENCE : 0);
    while (!child_has_ended(qemu) && clock_now() < deadline)
        clock_sleep(0.001);
    int status = 0;
    kill(qemu, SIGKILL);
    waitpid(qemu, &status, 0);
    *outcome = (Outcome){EXITED, WEXITSTATUS(status), .output = ""};
    if (WIFSIGNALED(status))
        *outcome = (Outcome){SIGNALLED, WTERMSIG(status), .output = ""};
    if (!ended)
        outcome->ending = TIMED_OUT;
}

bool stub_watch(Arena *arena, const Workspace *workspace, const Launch *launch, const Cpu *cpu,
                const char *record, const char *calls, Outcome *outcome, Error *error)
{
    const char *folder = folder_make_temporary(arena, error);
    if (!folder)
        return false;
    const char *socket = path_join(arena, folder, "stub");
    Stub *stub = arena_alloc(arena, sizeof *stub);
    *stub = (Stub){arena,
                   cpu,
                   path_join(arena, folder, "log"),
                   .received.arena = arena,
                   .core_names = cpu_registers(arena, cpu, CPU_CORE),
                   .gdb_names = cpu_registers(arena, cpu, CPU_GDB)};
    Command command = local_command(arena, workspace, launch);
    command.environment =
        environment_with(arena, command.environment,
                         WORDS(format(arena, "QEMU_GDB=%s", socket), "QEMU_LOG=page,strace",
                               format(arena, "QEMU_LOG_FILENAME=%s", stub->log)))
            .items;
    stub->tracee = (Tracee){stub,
                            get_registers,
                            read_memory,
                            write_map,
                            .word = (int)cpu->word,
                            .pc = cpu_register_index(arena, cpu, ROLE_PC),
                            .sp = cpu_register_index(arena, cpu, ROLE_SP),
                            .big_endian = cpu->big_endian,
                            .record = fopen(record, "we")};
    stub->tracee.process =
        stub->tracee.record ? process_start(&command, (int[]){0, 1, 2}, error) : -1;
    if (stub->tracee.process > 0)
        attend(stub, socket, launch->seconds, outcome);
    if (stub->tracee.record)
        fclose(stub->tracee.record);
    else
        error_set(error, "%s: cannot write it", record);
    file_move(stub->log, calls, &(Error){0});
    remove_tree(folder);
    return stub->tracee.process > 0;
}
