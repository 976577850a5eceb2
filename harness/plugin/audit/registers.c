// Reading the guest's registers out of qemu's state. Their places are found once for each emulator,
// by running platform/audit/probe.c, which fills them with patterns.
#include "../../../platform/audit/patterns.h"
#include "audit.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STATE_LIMIT = 128 << 10, PIECE = 512 };

static struct {
    long general, link, real[REAL_COUNT];
} places;

bool registers_load_places(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool whole = fread(&places, sizeof places, 1, file) == 1;
    fclose(file);
    return whole;
}

static long find_pattern(const char *state, size_t size, int number, size_t width)
{
    uint64_t pattern = PATTERN(number);
    for (size_t at = 0; at + width <= size; at += width)
        if (memcmp(state + at, &pattern, width) == 0)
            return (long)at;
    return -1;
}

// Through a file, so that an address which is no such state gives an error and not a fault.
static size_t copy_state(const char *state, char *into)
{
    int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    while (size < STATE_LIMIT &&
           pread(memory, into + size, PIECE, (off_t)((uintptr_t)state + size)) == PIECE)
        size += PIECE;
    close(memory);
    return size;
}

bool registers_find_places(const char *path, const char *state)
{
    static char copy[STATE_LIMIT];
    size_t size = copy_state(state, copy);
    long first = find_pattern(copy, size, PATTERN_FIRST, AUDIT_WORD);
    long last = find_pattern(copy, size, PATTERN_LAST, AUDIT_WORD);
    places.general = first - FIRST_SAVED * (long)AUDIT_WORD;
    places.link = find_pattern(copy, size, PATTERN_LINK, AUDIT_WORD);
    if (places.general < 0 || last != places.general + LAST_SAVED * (long)AUDIT_WORD ||
        places.link < 0)
        return false;
    for (int i = 0; i < REAL_COUNT; i++) {
        places.real[i] = find_pattern(copy, size, PATTERN_REALS + i, sizeof(uint64_t));
        if (places.real[i] < 0)
            return false;
    }
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    fwrite(&places, sizeof places, 1, file);
    return fclose(file) == 0;
}

static uint64_t word_at(const char *place)
{
    uint64_t value;
    memcpy(&value, place, sizeof value);
    return as_address(value);
}

uint64_t general_register(const char *state, int number)
{
    return word_at(state + places.general + (size_t)number * AUDIT_WORD);
}

// Less the bit that says Thumb.
uint64_t link_register(const char *state)
{
    return word_at(state + places.link) & ~(uint64_t)1;
}

bool registers_hold(const char *state, uint64_t code_address)
{
    for (int i = 0; i <= LAST_SAVED || i <= STACK_REGISTER; i++)
        if ((general_register(state, i) & ~(uint64_t)1) == code_address)
            return true;
    return false;
}

void read_saved_registers(const char *state, uint64_t values[SAVED_COUNT])
{
    for (int i = 0; i < GENERAL_COUNT; i++)
        values[i] = general_register(state, FIRST_SAVED + i);
    for (int i = 0; i < REAL_COUNT; i++)
        memcpy(&values[GENERAL_COUNT + i], state + places.real[i], sizeof *values);
    if (TOC_REGISTER >= 0)
        values[SAVED_COUNT - 1] = general_register(state, TOC_REGISTER);
}

void name_saved_register(int index, char *name, size_t room)
{
    if (index < GENERAL_COUNT)
        snprintf(name, room, GENERAL_PREFIX "%d", FIRST_SAVED + index);
    else if (index < GENERAL_COUNT + REAL_COUNT)
        snprintf(name, room, REAL_PREFIX "%d", FIRST_SAVED_REAL + index - GENERAL_COUNT);
    else
        snprintf(name, room, GENERAL_PREFIX "%d", TOC_REGISTER);
}
