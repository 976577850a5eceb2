#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#include "witness.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK = 1024, // memory is kept in aligned blocks of this size
    MOST_BLOCKS = 2048,
    STACK_KEPT = 32 * BLOCK,
    HANDLER_DEPTH = 256 * BLOCK,
    STACK_WORDS_FOLLOWED = 64,
};

static const char *const faults[] = {"SIGSEGV", "SIGBUS",  "SIGILL", "SIGFPE",
                                     "SIGTRAP", "SIGABRT", "SIGSYS"};

typedef struct {
    Subject *subject;
    uint64_t kept[MOST_BLOCKS];
    int kept_count;
    struct {
        uint64_t start, end;
    } regions[MOST_REGIONS];
    int region_count;
} Snapshot;

static uint64_t word_at(const Subject *subject, const unsigned char *bytes)
{
    uint64_t word = 0;
    for (int i = 0; i < subject->word; i++)
        word = word << 8 | bytes[subject->big_endian ? i : subject->word - 1 - i];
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
    Subject *subject = snapshot->subject;
    unsigned char bytes[BLOCK];
    for (uint64_t block = start / BLOCK * BLOCK; block < start + size; block += BLOCK) {
        int at = 0;
        while (at < snapshot->kept_count && snapshot->kept[at] != block)
            at++;
        if (at < snapshot->kept_count || at == MOST_BLOCKS || !is_mapped(snapshot, block))
            continue;
        snapshot->kept[snapshot->kept_count++] = block;
        if (!subject->read(subject->context, block, bytes, BLOCK))
            continue;
        fprintf(subject->record, "memory %" PRIx64 " ", block);
        for (int i = 0; i < BLOCK; i++)
            fprintf(subject->record, "%02x", bytes[i]);
        fputc('\n', subject->record);
    }
}

static void keep_around(Snapshot *snapshot, uint64_t address)
{
    keep(snapshot, address < 128 ? 0 : address - 128, 256);
}

// What a register or the top of the stack points at may be code, a call site or a descriptor.
static void keep_pointed_at(Snapshot *snapshot, const RegisterSet *set)
{
    const Subject *subject = snapshot->subject;
    unsigned char bytes[STACK_WORDS_FOLLOWED * sizeof(uint64_t)];
    for (int i = 0; i < set->count; i++)
        keep_around(snapshot, set->values[i]);
    if (subject->read(subject->context, set->values[subject->sp], bytes,
                      (size_t)subject->word * STACK_WORDS_FOLLOWED))
        for (int i = 0; i < STACK_WORDS_FOLLOWED; i++)
            keep_around(snapshot, word_at(subject, bytes + i * subject->word));
}

void witness_note_masks(Subject *subject)
{
    long threads[MOST_THREADS];
    char text[256];
    for (int i = 0, count = witness_threads(subject, threads); i < count; i++) {
        snprintf(text, sizeof text, "/proc/%ld/task/%ld/status", subject->process, threads[i]);
        FILE *status = fopen(text, "r");
        if (!status)
            continue;
        subject->masks[i].thread = threads[i];
        while (fgets(text, sizeof text, status))
            if (strncmp(text, "SigBlk:", 7) == 0)
                subject->masks[i].blocked = strtoull(text + 7, NULL, 16);
            else if (strncmp(text, "SigPnd:", 7) == 0)
                subject->masks[i].pending = strtoull(text + 7, NULL, 16);
        fclose(status);
    }
}

static void write_masks(const Subject *subject, long thread)
{
    for (int i = 0; i < MOST_THREADS; i++)
        if (subject->masks[i].thread == thread)
            fprintf(subject->record, "masks %ld %llx %llx\n", thread, subject->masks[i].blocked,
                    subject->masks[i].pending);
}

static void write_thread(Snapshot *snapshot, long thread, const RegisterSet *set)
{
    const Subject *subject = snapshot->subject;
    fprintf(subject->record, "thread %ld", thread);
    for (int i = 0; i < set->count; i++)
        if (set->unknown >> i & 1)
            fputs(" ?", subject->record);
        else
            fprintf(subject->record, " %" PRIx64, set->values[i]);
    fputc('\n', subject->record);
    keep(snapshot, set->values[subject->sp], STACK_KEPT);
    keep_around(snapshot, set->values[subject->pc]);
}

static void forget(Subject *subject)
{
    rewind(subject->record);
    if (ftruncate(fileno(subject->record), 0) == 0)
        subject->blamed_thread = 0;
}

// Starts the record afresh, with the memory map.
static Snapshot *begin(Subject *subject)
{
    static Snapshot snapshot;
    char *map = NULL, *end;
    size_t size = 0;
    snapshot.subject = subject;
    snapshot.kept_count = snapshot.region_count = 0;
    forget(subject);
    FILE *stream = open_memstream(&map, &size);
    if (!stream)
        return &snapshot;
    subject->write_map(subject->context, stream);
    fclose(stream);
    for (char *line = strtok(map, "\n"); line && snapshot.region_count < MOST_REGIONS;
         line = strtok(NULL, "\n")) {
        fprintf(subject->record, "map %s\n", line);
        snapshot.regions[snapshot.region_count].start = strtoull(line, &end, 16);
        snapshot.regions[snapshot.region_count++].end = strtoull(end + (*end == '-'), NULL, 16);
    }
    free(map);
    return &snapshot;
}

// A handler has not finished while the context that the kernel saved for it is still on the live
// part of the stack. That context holds the PC and the SP of the fault, near each other.
static bool is_in_handler(const Subject *subject)
{
    RegisterSet set;
    unsigned char bytes[BLOCK];
    uint64_t pc_at = 0, sp_at = 0;
    if (!subject->blamed_thread ||
        !subject->registers(subject->context, subject->blamed_thread, &set))
        return false;
    uint64_t sp = set.values[subject->sp], end = sp + HANDLER_DEPTH;
    if (sp >= subject->blamed_sp && sp - subject->blamed_sp < HANDLER_DEPTH / 4)
        return false;
    if (subject->blamed_sp - sp < HANDLER_DEPTH)
        end = subject->blamed_sp;
    for (uint64_t block = sp / BLOCK * BLOCK;
         block < end && subject->read(subject->context, block, bytes, BLOCK); block += BLOCK)
        for (int i = 0; i < BLOCK; i += subject->word) {
            uint64_t at = block + (uint64_t)i, word = word_at(subject, bytes + i);
            if (at < sp || at >= end)
                continue;
            pc_at = word == subject->blamed_pc ? at : pc_at;
            sp_at = word == subject->blamed_sp ? at : sp_at;
            if (pc_at && sp_at && (pc_at > sp_at ? pc_at - sp_at : sp_at - pc_at) < BLOCK / 2)
                return true;
        }
    return false;
}

void witness_signal(Subject *subject, long thread, const char *name)
{
    size_t kind = 0;
    RegisterSet set;
    while (kind < sizeof faults / sizeof *faults && strcmp(faults[kind], name) != 0)
        kind++;
    if (kind == sizeof faults / sizeof *faults)
        return;
    int ordinal = subject->counts[kind]++;
    if (is_in_handler(subject) || !subject->registers(subject->context, thread, &set))
        return;
    // A handler that raises its signal again gets it at the same place, once it has returned.
    if (thread == subject->blamed_thread && set.values[subject->pc] == subject->blamed_pc &&
        set.values[subject->sp] == subject->blamed_sp)
        return;
    Snapshot *snapshot = begin(subject);
    fprintf(subject->record, "signal %s %d\n", name, ordinal);
    write_thread(snapshot, thread, &set);
    keep_pointed_at(snapshot, &set);
    fflush(subject->record);
    subject->blamed_thread = thread;
    subject->blamed_pc = set.values[subject->pc];
    subject->blamed_sp = set.values[subject->sp];
}

void witness_exit(Subject *subject)
{
    if (is_in_handler(subject))
        fputs("unrecovered\n", subject->record);
    fflush(subject->record);
}

int witness_threads(const Subject *subject, long threads[MOST_THREADS])
{
    char path[64];
    int count = 0;
    snprintf(path, sizeof path, "/proc/%ld/task", subject->process);
    DIR *tasks = opendir(path);
    for (struct dirent *entry; tasks && count < MOST_THREADS && (entry = readdir(tasks));)
        if ((threads[count] = strtol(entry->d_name, NULL, 10)) > 0)
            count++;
    if (tasks)
        closedir(tasks);
    return count;
}

void witness_hang(Subject *subject)
{
    long threads[MOST_THREADS];
    RegisterSet set;
    // A crash handler that hangs is not the news; the crash is.
    if (is_in_handler(subject)) {
        witness_exit(subject);
        return;
    }
    Snapshot *snapshot = begin(subject);
    fputs("hang\n", subject->record);
    for (int i = 0, count = witness_threads(subject, threads); i < count; i++)
        if (subject->registers(subject->context, threads[i], &set)) {
            write_thread(snapshot, threads[i], &set);
            write_masks(subject, threads[i]);
        }
    fflush(subject->record);
}
