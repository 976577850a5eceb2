#include "recorder.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK = 1024, // memory is kept in aligned blocks of this size
    MOST_BLOCKS = 2048,
    STACK_KEPT = 32 * BLOCK,
    HANDLER_DEPTH = 256 * BLOCK,
    RETURN_SLOT_DEPTH = 16,
    STACK_WORDS_FOLLOWED = 64,
    CODE_REGIONS_KEPT = 8,
};

static const struct {
    int number;
    const char *name;
} faults[] = {
#ifdef SIGEMT
    {SIGEMT, "SIGEMT"},
#endif
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"}, {SIGFPE, "SIGFPE"},
    {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}, {SIGSYS, "SIGSYS"}};

typedef struct {
    Tracee *tracee;
    uint64_t kept[MOST_BLOCKS];
    int kept_count;
    struct {
        uint64_t start, end;
        bool is_generated; // executable, and from no file
    } regions[MOST_REGIONS];
    int region_count;
} Snapshot;

static uint64_t word_at(const Tracee *tracee, const unsigned char *bytes)
{
    uint64_t word = 0;
    for (int i = 0; i < tracee->word; i++)
        word = word << 8 | bytes[tracee->big_endian ? i : tracee->word - 1 - i];
    return word;
}

static bool is_mapped(const Snapshot *snapshot, uint64_t address)
{
    for (int i = 0; i < snapshot->region_count; i++)
        if (address >= snapshot->regions[i].start && address < snapshot->regions[i].end)
            return true;
    return false;
}

static void keep(Snapshot *snapshot, uint64_t start, uint64_t size)
{
    Tracee *tracee = snapshot->tracee;
    unsigned char bytes[BLOCK];
    // Blocks are counted, since an address near the top of memory wraps around.
    for (uint64_t offset = 0; offset < start % BLOCK + size; offset += BLOCK) {
        uint64_t block = start / BLOCK * BLOCK + offset;
        int at = 0;
        while (at < snapshot->kept_count && snapshot->kept[at] != block)
            at++;
        if (at < snapshot->kept_count || at == MOST_BLOCKS || !is_mapped(snapshot, block))
            continue;
        snapshot->kept[snapshot->kept_count++] = block;
        if (!tracee->read(tracee->context, block, bytes, BLOCK))
            continue;
        fprintf(tracee->record, "memory %" PRIx64 " ", block);
        for (int i = 0; i < BLOCK; i++)
            fprintf(tracee->record, "%02x", bytes[i]);
        fputc('\n', tracee->record);
    }
}

static void keep_around(Snapshot *snapshot, uint64_t address)
{
    keep(snapshot, address < 128 ? 0 : address - 128, 256);
}

// What a register or the top of the stack points at may be code, a call site or a descriptor.
static void keep_pointed_at(Snapshot *snapshot, const RegisterSet *set)
{
    const Tracee *tracee = snapshot->tracee;
    unsigned char bytes[STACK_WORDS_FOLLOWED * sizeof(uint64_t)];
    for (int i = 0; i < set->count; i++)
        keep_around(snapshot, set->values[i]);
    if (tracee->read(tracee->context, set->values[tracee->sp], bytes,
                     (size_t)tracee->word * STACK_WORDS_FOLLOWED))
        for (int i = 0; i < STACK_WORDS_FOLLOWED; i++)
            keep_around(snapshot, word_at(tracee, bytes + i * tracee->word));
    // A frame that has just been popped says which code ran last.
    size_t popped = (size_t)tracee->word * STACK_WORDS_FOLLOWED / 2;
    keep(snapshot, set->values[tracee->sp] - popped, popped);
    if (tracee->read(tracee->context, set->values[tracee->sp] - popped, bytes, popped))
        for (size_t i = 0; i < popped; i += (size_t)tracee->word)
            keep_around(snapshot, word_at(tracee, bytes + i));
    for (int i = 0, kept = 0; i < snapshot->region_count && kept < CODE_REGIONS_KEPT; i++)
        if (snapshot->regions[i].is_generated) {
            keep(snapshot, snapshot->regions[i].start, BLOCK);
            kept++;
        }
}

void recorder_note_masks(Tracee *tracee)
{
    long threads[MOST_THREADS];
    char text[256];
    for (int i = 0, count = recorder_threads(tracee, threads); i < count; i++) {
        snprintf(text, sizeof text, "/proc/%ld/task/%ld/status", tracee->process, threads[i]);
        FILE *status = fopen(text, "r");
        if (!status)
            continue;
        tracee->masks[i].thread = threads[i];
        while (fgets(text, sizeof text, status))
            if (strncmp(text, "SigBlk:", 7) == 0)
                tracee->masks[i].blocked = strtoull(text + 7, NULL, 16);
            else if (strncmp(text, "SigPnd:", 7) == 0)
                tracee->masks[i].pending = strtoull(text + 7, NULL, 16);
        fclose(status);
    }
}

static void write_masks(const Tracee *tracee, long thread)
{
    for (int i = 0; i < MOST_THREADS; i++)
        if (tracee->masks[i].thread == thread)
            fprintf(tracee->record, "masks %ld %llx %llx\n", thread, tracee->masks[i].blocked,
                    tracee->masks[i].pending);
}

static void write_thread(Snapshot *snapshot, long thread, const RegisterSet *set)
{
    const Tracee *tracee = snapshot->tracee;
    fprintf(tracee->record, "thread %ld", thread);
    for (int i = 0; i < set->count; i++)
        if (set->unknown >> i & 1)
            fputs(" ?", tracee->record);
        else
            fprintf(tracee->record, " %" PRIx64, set->values[i]);
    fputc('\n', tracee->record);
    keep(snapshot, set->values[tracee->sp], STACK_KEPT);
    keep_around(snapshot, set->values[tracee->pc]);
}

static void forget(Tracee *tracee)
{
    rewind(tracee->record);
    if (ftruncate(fileno(tracee->record), 0) == 0)
        tracee->blamed_thread = 0;
}

// Starts the record afresh, with the memory map.
static Snapshot *begin(Tracee *tracee)
{
    static Snapshot snapshot;
    static char map[MOST_REGIONS * 256];
    char *end;
    snapshot.tracee = tracee;
    snapshot.kept_count = snapshot.region_count = 0;
    forget(tracee);
    // Old systems have no open_memstream.
    *map = '\0';
    FILE *stream = fmemopen(map, sizeof map - 1, "w");
    if (!stream)
        return &snapshot;
    tracee->write_map(tracee->context, stream);
    fclose(stream);
    for (char *line = strtok(map, "\n"); line && snapshot.region_count < MOST_REGIONS;
         line = strtok(NULL, "\n")) {
        fprintf(tracee->record, "map %s\n", line);
        snapshot.regions[snapshot.region_count].start = strtoull(line, &end, 16);
        snapshot.regions[snapshot.region_count].end = strtoull(end + (*end == '-'), &end, 16);
        snapshot.regions[snapshot.region_count++].is_generated =
            strlen(end) > 3 && end[3] == 'x' && !strpbrk(end, "/[");
    }
    return &snapshot;
}

// A handler has not finished while the context that the kernel saved for it is still on the live
// part of the stack. That context holds the PC and the SP of the fault, near each other.
static bool is_in_handler(const Tracee *tracee)
{
    RegisterSet set;
    unsigned char bytes[BLOCK];
    uint64_t pc_at = 0, sp_at = 0;
    if (!tracee->blamed_thread)
        return false;
    if (!tracee->registers(tracee->context, tracee->blamed_thread, &set))
        return false;
    uint64_t sp = set.values[tracee->sp], end = sp + HANDLER_DEPTH;
    if (sp >= tracee->blamed_sp && sp - tracee->blamed_sp < HANDLER_DEPTH / 4)
        return false;
    if (tracee->blamed_sp - sp < HANDLER_DEPTH)
        end = tracee->blamed_sp;
    for (uint64_t block = sp / BLOCK * BLOCK;
         block < end && tracee->read(tracee->context, block, bytes, BLOCK); block += BLOCK)
        for (int i = 0; i < BLOCK; i += tracee->word) {
            uint64_t at = block + (uint64_t)i, word = word_at(tracee, bytes + i);
            if (at < sp || at >= end)
                continue;
            // A handler may keep the context elsewhere, and go on as if the fault were a call.
            if (word == tracee->blamed_pc && tracee->blamed_sp - at <= RETURN_SLOT_DEPTH)
                return true;
            pc_at = word == tracee->blamed_pc ? at : pc_at;
            sp_at = word == tracee->blamed_sp ? at : sp_at;
            if (pc_at && sp_at && (pc_at > sp_at ? pc_at - sp_at : sp_at - pc_at) < BLOCK / 2)
                return true;
        }
    return false;
}

void recorder_signal(Tracee *tracee, long thread, const char *name)
{
    size_t kind = 0;
    RegisterSet set;
    while (kind < sizeof faults / sizeof *faults && strcmp(faults[kind].name, name) != 0)
        kind++;
    if (kind == sizeof faults / sizeof *faults)
        return;
    int ordinal = tracee->counts[kind]++;
    if (is_in_handler(tracee))
        return;
    if (!tracee->registers(tracee->context, thread, &set))
        return;
    // A handler that raises its signal again gets it at the same place, once it has returned.
    if (thread == tracee->blamed_thread && set.values[tracee->pc] == tracee->blamed_pc &&
        set.values[tracee->sp] == tracee->blamed_sp)
        return;
    Snapshot *snapshot = begin(tracee);
    fprintf(tracee->record, "signal %s %d\n", name, ordinal);
    write_thread(snapshot, thread, &set);
    keep_pointed_at(snapshot, &set);
    fflush(tracee->record);
    tracee->blamed_thread = thread;
    tracee->blamed_pc = set.values[tracee->pc];
    tracee->blamed_sp = set.values[tracee->sp];
}

void recorder_exit(Tracee *tracee)
{
    if (is_in_handler(tracee))
        fputs("unrecovered\n", tracee->record);
    fflush(tracee->record);
}

int recorder_threads(const Tracee *tracee, long threads[MOST_THREADS])
{
    char path[64];
    int count = 0;
    if (tracee->threads)
        return tracee->threads(tracee->context, threads);
    snprintf(path, sizeof path, "/proc/%ld/task", tracee->process);
    DIR *tasks = opendir(path);
    for (struct dirent *entry; tasks && count < MOST_THREADS && (entry = readdir(tasks));)
        if ((threads[count] = strtol(entry->d_name, NULL, 10)) > 0)
            count++;
    if (tasks)
        closedir(tasks);
    return count;
}

void recorder_hang(Tracee *tracee)
{
    long threads[MOST_THREADS];
    RegisterSet set;
    // A crash handler that hangs is not the news; the crash is.
    if (is_in_handler(tracee)) {
        fputs("stuck\n", tracee->record);
        fflush(tracee->record);
        return;
    }
    Snapshot *snapshot = begin(tracee);
    fputs("hang\n", tracee->record);
    for (int i = 0, count = recorder_threads(tracee, threads); i < count; i++)
        if (tracee->registers(tracee->context, threads[i], &set)) {
            write_thread(snapshot, threads[i], &set);
            write_masks(tracee, threads[i]);
        }
    fflush(tracee->record);
}

const char *recorder_fault_name(int signal)
{
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (faults[i].number == signal)
            return faults[i].name;
    return NULL;
}

const char *recorder_error_name(int error)
{
    switch (error) {
    case EPERM:
        return "EPERM";
    case ENOENT:
        return "ENOENT";
    case EINVAL:
        return "EINVAL";
    case ENOMEM:
        return "ENOMEM";
    case EACCES:
        return "EACCES";
    default:
        return "EOTHER";
    }
}

void recorder_log_neighbours(FILE *log, char *path)
{
    static char listed[64][RECORDER_PATH_SIZE];
    static int count;
    char *slash = strrchr(path, '/');
    if (!slash || !strstr(slash, ".so") || count == 64)
        return;
    *slash = '\0';
    for (int i = 0; i < count; i++)
        if (strcmp(listed[i], path) == 0)
            return;
    DIR *folder = opendir(path);
    if (!folder)
        return;
    snprintf(listed[count++], sizeof *listed, "%s", path);
    for (struct dirent *entry; (entry = readdir(folder));)
        if (strstr(entry->d_name, ".so"))
            fprintf(log, "exists \"%s/%s\"\n", path, entry->d_name);
    closedir(folder);
}
