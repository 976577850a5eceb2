// Reading the guest's registers out of the state of qemu 7.2, which has no call for that. Their
// places are found once for each emulator, by running platform/audit/probe.c, which fills them with
// patterns.
#include "../../../platform/audit/patterns.h"
#include "audit.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STATE_LIMIT = 128 << 10, PIECE = 512 };

// A register's halves may lie apart. One of 32 bits has no high one.
typedef struct {
    long low, high;
} Halves;

static struct {
    long general, link;
    Halves saved[SAVED_COUNT];
} places;

typedef struct {
    char bytes[STATE_LIMIT];
    size_t size;
} StateCopy;

static bool load_places(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool whole = fread(&places, sizeof places, 1, file) == 1;
    fclose(file);
    return whole;
}

// Through a file, so that an address which is no such state gives an error and not a fault.
static void copy_state(const char *state, StateCopy *copy)
{
    int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    while (copy->size < STATE_LIMIT && pread(memory, copy->bytes + copy->size, PIECE,
                                             (off_t)((uintptr_t)state + copy->size)) == PIECE)
        copy->size += PIECE;
    close(memory);
}

static long find_bytes(const StateCopy *copy, const void *bytes, size_t size)
{
    for (size_t at = 0; at + size <= copy->size; at += sizeof(uint32_t))
        if (memcmp(copy->bytes + at, bytes, size) == 0)
            return (long)at;
    return -1;
}

static long find_word(const StateCopy *copy, uint64_t word, size_t size)
{
    return find_bytes(copy, &word, size);
}

// `low` is negative if it is not found.
static Halves find_saved(const StateCopy *copy, int place)
{
    const SavedRegister *saved = &saved_registers[place];
    if (saved->run->bank == BANK_GENERAL) {
        long at = places.general + saved->number * (long)AUDIT_WORD;
        return (Halves){at, AUDIT_WORD == 8 ? at + 4 : 0};
    }
    if (saved->run->bank == BANK_CONDITION) {
        uint32_t fields[8];
        for (int i = 0; i < 8; i++)
            fields[i] = CONDITION_FIELD(PATTERN_CONDITIONS, i);
        long at = find_bytes(copy, fields, sizeof fields);
        return (Halves){at < 0 ? at : at + saved->number * 4L, 0};
    }
    uint64_t value = probed_value(place);
    long whole = find_word(copy, value, 8), high = find_word(copy, value >> 32, 4);
    if (whole >= 0)
        return (Halves){whole, whole + 4};
    return (Halves){high < 0 ? high : find_word(copy, value, 4), high};
}

static void find_places(const char *path, const char *state)
{
    static StateCopy copy;
    copy.size = 0;
    copy_state(state, &copy);
    places.general =
        find_word(&copy, PATTERN(PATTERN_FIRST), AUDIT_WORD) - FIRST_PROBED * (long)AUDIT_WORD;
    places.link = find_word(&copy, PATTERN(PATTERN_LINK), AUDIT_WORD);
    if (places.general < 0 || (LINK_REGISTER == (int)LINK_IS_SPECIAL && places.link < 0) ||
        find_word(&copy, PATTERN(PATTERN_LAST), AUDIT_WORD) !=
            places.general + LAST_PROBED * (long)AUDIT_WORD)
        return;
    for (int i = 0; i < SAVED_COUNT; i++) {
        places.saved[i] = find_saved(&copy, i);
        if (places.saved[i].low < 0)
            return;
    }
    FILE *file = fopen(path, "wbe");
    if (file && (fwrite(&places, sizeof places, 1, file) != 1) + (fclose(file) != 0))
        unlink(path);
}

static uint64_t word_at(const char *place, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, place, size);
    return value;
}

static uint64_t read_general(const char *state, int number)
{
    return word_at(state + places.general + (size_t)number * AUDIT_WORD, AUDIT_WORD);
}

static uint64_t read_link(const char *state)
{
    return word_at(state + places.link, AUDIT_WORD);
}

static void read_saved(const char *state, uint64_t values[SAVED_COUNT])
{
    for (int i = 0; i < SAVED_COUNT; i++) {
        Halves at = places.saved[i];
        values[i] = word_at(state + at.low, 4) | (at.high ? word_at(state + at.high, 4) << 32 : 0);
    }
}

const RegisterSource registers_in_state = {find_places, load_places, read_general, read_link,
                                           read_saved};
