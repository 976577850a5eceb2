#include "evidence/record.h"

#include "base/path.h"
#include "evidence/kernel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ITEM_LIMIT = 20000, THREAD_LIMIT = 256 };

bool region_parse(Arena *arena, const char *line, Region *region)
{
    char *at;
    *region = (Region){.start = strtoull(line, &at, 16)};
    region->end = *at == '-' ? strtoull(at + 1, &at, 16) : 0;
    if (region->end <= region->start || strlen(at) < 5)
        return false;
    region->readable = at[1] == 'r';
    region->writable = at[2] == 'w';
    region->executable = at[3] == 'x';
    region->offset = strtoull(at + 5, &at, 16);
    const char *rest = skip_space(at);
    for (int field = 0; field < 2; field++)
        rest = skip_space(rest + strcspn(rest, " "));
    region->path = copy(arena, rest);
    return true;
}

static void read_region(Evidence *evidence, const char *line)
{
    Region region;
    if (evidence->region_count == ITEM_LIMIT)
        return;
    if (!region_parse(evidence->arena, line, &region))
        return;
    const char *local = *region.path == '/' ? evidence_local_path(evidence, region.path) : NULL;
    region.local = local && is_file(local) ? local : NULL;
    *APPEND(evidence->arena, evidence->map, evidence->region_count) = region;
}

static void read_thread(Evidence *evidence, const char *line, const char *order)
{
    Arena *arena = evidence->arena;
    Strings words = split_words(arena, line), names = register_names(arena, order);
    if (!words.count || evidence->thread_count == THREAD_LIMIT)
        return;
    Thread *thread = APPEND(arena, evidence->threads, evidence->thread_count);
    *thread = (Thread){.id = strtol(words.items[0], NULL, 10)};
    for (size_t i = 0; i < names.count && i + 1 < words.count; i++)
        if (!equal(names.items[i], "-") && !equal(words.items[i + 1], "?") &&
            !evidence_register(evidence, thread, names.items[i], &(uint64_t){0}))
            *APPEND(arena, thread->registers, thread->register_count) =
                (Register){names.items[i], strtoull(words.items[i + 1], NULL, 16)};
}

static void read_masks(Evidence *evidence, const char *line)
{
    if (!evidence->thread_count)
        return;
    Thread *thread = &evidence->threads[evidence->thread_count - 1];
    char *at;
    thread->has_masks = strtol(line, &at, 10) == thread->id;
    thread->blocked = kernel_signal_set(evidence, strtoull(at, &at, 16));
    thread->pending = kernel_signal_set(evidence, strtoull(at, NULL, 16));
}

static void read_memory(Evidence *evidence, const char *line)
{
    char *at;
    Chunk chunk = {.address = strtoull(line, &at, 16)};
    const char *digits = skip_space(at);
    unsigned char *bytes = arena_alloc(evidence->arena, strlen(digits) / 2 + 1);
    chunk.size = hex_decode(digits, bytes, strlen(digits) / 2);
    chunk.bytes = bytes;
    if (evidence->chunk_count < ITEM_LIMIT)
        *APPEND(evidence->arena, evidence->memory, evidence->chunk_count) = chunk;
}

long record_read(Evidence *evidence, char *text, bool died)
{
    long ordinal = -1;
    bool hung = false;
    const char *order = cpu_get(&evidence->cpu, CPU_CORE);
    for (const char *line; (line = next_line(&text));) {
        const char *rest = skip_space(line + strcspn(line, " "));
        if (starts_with(line, "signal ")) {
            evidence->signal = copy_bytes(evidence->arena, rest, strcspn(rest, " "));
            ordinal = strtol(rest + strcspn(rest, " "), NULL, 10);
        } else if (starts_with(line, "map ")) {
            read_region(evidence, rest);
        } else if (starts_with(line, "order ")) {
            order = rest;
        } else if (starts_with(line, "thread ")) {
            read_thread(evidence, rest, order);
        } else if (starts_with(line, "masks ")) {
            read_masks(evidence, rest);
        } else if (starts_with(line, "memory ")) {
            read_memory(evidence, rest);
        }
        evidence->handler_hung |= equal(line, "stuck");
        died = died || evidence->handler_hung || equal(line, "unrecovered");
        hung = hung || equal(line, "hang");
    }
    if (!hung)
        evidence->hung_after = 0;
    if (!hung && !died) {
        evidence->signal = NULL;
        evidence->thread_count = 0;
    }
    return ordinal;
}

// qemu gives an error's number and strace its name.
static const char *error_in(Arena *arena, const char *result)
{
    const char *number = strstr(result, "errno=");
    const char *name = skip_space(result + strlen("-1"));
    long code = number ? strtol(number + strlen("errno="), NULL, 10) : 0;
    if (!number)
        return copy_bytes(arena, name, strcspn(name, " "));
    switch (code) {
    case 1:
        return "EPERM";
    case 2:
        return "ENOENT";
    case 12:
        return "ENOMEM";
    case 13:
        return "EACCES";
    case 22:
        return "EINVAL";
    default:
        return "EOTHER";
    }
}

bool signal_code(const char *text, int *code)
{
    static const struct {
        const char *name;
        int code;
    } codes[] = {{"SEGV_MAPERR", 1}, {"SEGV_ACCERR", 2}, {"BUS_ADRALN", 1}, {"BUS_ADRERR", 2},
                 {"ILL_ILLOPC", 1},  {"ILL_ILLOPN", 2},  {"FPE_INTDIV", 1}, {"SI_KERNEL", 128},
                 {"SI_USER", 0},     {"SI_TKILL", -6},   {"SI_LWP", -6},    {"BUS_OBJERR", 3}};
    *code = (int)strtol(text, NULL, 0);
    for (size_t i = 0; i < COUNT(codes); i++)
        if (starts_with(text, codes[i].name)) {
            *code = codes[i].code;
            return true;
        }
    return isdigit((unsigned char)*text) || *text == '-';
}

static void read_signal(Evidence *evidence, const char *line)
{
    const char *code = strstr(line, "si_code="), *address = strstr(line, "si_addr=");
    evidence->has_code = signal_code(code ? code + strlen("si_code=") : "", &evidence->code);
    const char *trap = strstr(line, "si_trap=");
    evidence->code = kernel_signal_code(evidence, evidence->signal, evidence->code);
    if (trap && !kernel_gives_address(evidence, strtol(trap + strlen("si_trap="), NULL, 10))) {
        evidence->code = 128;
        address = NULL;
    }
    // A fault that the kernel cannot place, such as x86's general protection, comes with address 0.
    evidence->has_address = address && evidence->code != 128;
    evidence->address = address ? strtoull(address + strlen("si_addr="), NULL, 16) : 0;
}

// The descriptors of the latest shared mappings that can be run and that can be written.
typedef struct {
    const char *code, *data;
} Views;

// qemu puts the result of an mmap that works on a later line.
static void read_view(Evidence *evidence, const char *line, Views *views)
{
    if (!strstr(line, "MAP_SHARED") || strstr(line, "MAP_ANON") || strstr(line, " = -1 "))
        return;
    Strings arguments = split(evidence->arena, line, ",");
    if (arguments.count < 5)
        return;
    if (strstr(arguments.items[2], "PROT_EXEC"))
        views->code = arguments.items[4];
    else if (strstr(arguments.items[2], "PROT_WRITE"))
        views->data = arguments.items[4];
    evidence->code_aliased |= views->code && equal(views->code, views->data);
}

static bool read_call(Evidence *evidence, const char *line)
{
    Arena *arena = evidence->arena;
    const char *open = strchr(line, '('), *start = open, *result = NULL;
    for (const char *at = open; at && (at = strstr(at, " = ")); at++)
        result = at + strlen(" = ");
    while (start && start > line && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    if (!result || start == open)
        return false;
    const char *name = copy_bytes(arena, start, (size_t)(open - start)), *quote = strchr(open, '"');
    bool failed = starts_with(result, "-1 ");
    bool maps = starts_with(name, "mmap") || equal(name, "mprotect") || equal(name, "munmap");
    bool signals = ends_with(name, "kill") || ends_with(name, "sigqueueinfo") ||
                   equal(name, "rt_sigaction") || equal(name, "sigaltstack");
    Strings arguments = {0};
    if (maps || signals)
        arguments = split(arena, copy_bytes(arena, open + 1, strcspn(open + 1, ")")), ", ");
    // The stand-in's loader looks before it opens.
    bool missed = failed && evidence->route->has_own_loader &&
                  (strstr(name, "stat") || strstr(name, "access"));
    if ((starts_with(name, "open") || missed) && quote && evidence->lookup_count < ITEM_LIMIT)
        *APPEND(arena, evidence->lookups, evidence->lookup_count) =
            (Lookup){copy_bytes(arena, quote + 1, strcspn(quote + 1, "\"")), failed};
    else if ((maps || signals) && failed && evidence->failed_call_count < ITEM_LIMIT)
        *APPEND(arena, evidence->failed_calls, evidence->failed_call_count) =
            (FailedCall){name, arguments, error_in(arena, result)};
    else if (maps && !starts_with(name, "mmap") && arguments.count > 1 &&
             evidence->range_call_count < ITEM_LIMIT)
        *APPEND(arena, evidence->range_calls, evidence->range_call_count) = (RangeCall){
            name, strtoull(arguments.items[0], NULL, 0), strtoull(arguments.items[1], NULL, 0)};
    return true;
}

// The dynamic linker sets PROT_BTI on the code of files.
static bool makes_code(const char *line)
{
    return strstr(line, "PROT_EXEC") && !strstr(line, " = -1 ") && !strstr(line, "PROT_BTI") &&
           (strstr(line, "mprotect(") || strstr(line, "MAP_ANON") || strstr(line, "MAP_SHARED"));
}

static void count_fault(Evidence *evidence, const char *line)
{
    const char *const *faults = WORDS("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP");
    const char *delivery = strstr(line, "--- SIG");
    for (; delivery && *faults; faults++)
        if (starts_with(delivery + strlen("--- "), *faults)) {
            strings_add_once(&evidence->faults_taken, *faults);
            evidence->fault_count++;
        }
}

void witness_read(Evidence *evidence, const char *line)
{
    if (starts_with(line, "dlerror ") && evidence->loader_errors.count < ITEM_LIMIT)
        strings_add(&evidence->loader_errors, line + strlen("dlerror "));
    if (starts_with(line, "call "))
        calls_add(evidence->arena, &evidence->library_calls, line + strlen("call "));
    if (starts_with(line, "found ") && evidence->symbols_found.count < ITEM_LIMIT)
        strings_add(&evidence->symbols_found, line + strlen("found "));
    if (equal(line, "destructor-entered") || equal(line, "destructor-left")) {
        evidence->in_destructor = equal(line, "destructor-entered");
        evidence->lost_key = false;
    }
    if (equal(line, "key-empty"))
        evidence->lost_key = evidence->in_destructor;
}

size_t calls_read(Evidence *evidence, char *text, long ordinal)
{
    const char *mark = format(evidence->arena, "--- %s ", evidence->signal ? evidence->signal : "");
    size_t count = 0;
    long seen = 0;
    Views views = {0};
    for (const char *line; (line = next_line(&text));) {
        read_view(evidence, line, &views);
        // The rules for libraries make what can be made of the files that were not found.
        if (!strstr(line, "No such file") && !strstr(line, "ENOENT") && !strstr(line, "--- "))
            calls_add(evidence->arena, &evidence->system_calls, line);
        count_fault(evidence, line);
        evidence->generates_code |= makes_code(line);
        const char *delivery = strstr(line, mark);
        bool is_blamed = delivery && (ordinal < 0 || seen == ordinal);
        if (delivery)
            seen++;
        if (is_blamed)
            read_signal(evidence, delivery);
        else if (starts_with(line, "exists \"") && evidence->remote_files.count < ITEM_LIMIT)
            strings_add(&evidence->remote_files,
                        copy_bytes(evidence->arena, line + 8, strcspn(line + 8, "\"")));
        else if (starts_with(line, "remark ") && evidence->remarks.count < ITEM_LIMIT)
            strings_add_once(&evidence->remarks, line + strlen("remark "));
        else if (equal(line, "generates code"))
            evidence->generates_code = true;
        else if (starts_with(line, "pagesize "))
            evidence->page_size = strtoull(line + strlen("pagesize "), NULL, 10);
        else
            count += read_call(evidence, line);
    }
    return count;
}
