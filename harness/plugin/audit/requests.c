// Reading the guest's registers through the calls of qemu 9 and later. They come in gdb's order and
// under its names, and may be read only while a block runs.
#include "../../../platform/audit/patterns.h"
#include "audit.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static const QemuArray *all;
static const QemuRegister *link_source, *saved_sources[SAVED_COUNT];
static _Thread_local QemuArray *bytes;

static const QemuRegister *find_named(const char *name)
{
    for (unsigned i = 0; i < all->count; i++)
        if (strcmp(((const QemuRegister *)all->items)[i].name, name) == 0)
            return (const QemuRegister *)all->items + i;
    return NULL;
}

static const QemuRegister *find_general(int number)
{
    unsigned place = (unsigned)gdb_number(number);
    return place < all->count ? (const QemuRegister *)all->items + place : NULL;
}

static void find_all(void)
{
    all = qemu_plugin_get_registers();
    link_source = find_named("lr");
    for (int i = 0; i < SAVED_COUNT; i++) {
        const SavedRegister *saved = &saved_registers[i];
        const char *word = saved->run->qemu_names;
        char name[16];
        saved_sources[i] = word ? NULL : find_general(saved->number);
        for (; word && !saved_sources[i]; word = strchr(word, ' ') ? strchr(word, ' ') + 1 : NULL) {
            spell_register(saved, word, name, sizeof name);
            saved_sources[i] = find_named(name);
        }
    }
}

static void prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (bytes)
        return;
    pthread_once(&once, find_all);
    bytes = g_byte_array_new();
}

// Up to eight of its bytes, from `start` on. One that this qemu lacks is 0.
static uint64_t request(const QemuRegister *source, size_t start)
{
    uint64_t value = 0;
    bytes->count = 0;
    if (source)
        qemu_plugin_read_register(source->handle, bytes);
    size_t size = bytes->count <= start ? 0 : bytes->count - start < 8 ? bytes->count - start : 8;
    if (size)
        memcpy(&value, (const char *)bytes->items + start, size);
    return AUDIT_BIG_ENDIAN && size ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
}

static uint64_t read_general(const char *state, int number)
{
    (void)state;
    prepare();
    return request(find_general(number), 0);
}

static uint64_t read_link(const char *state)
{
    (void)state;
    prepare();
    return request(link_source, 0);
}

static void read_saved(const char *state, uint64_t values[SAVED_COUNT])
{
    (void)state;
    prepare();
    for (int i = 0; i < SAVED_COUNT; i++) {
        const SavedRegister *saved = &saved_registers[i];
        uint64_t value = request(saved_sources[i], 8 * (size_t)saved->half);
        values[i] =
            saved->run->bank == BANK_CONDITION ? CONDITION_FIELD(value, saved->number) : value;
    }
}

// The file is empty, and says only that the probe's patterns came back.
static void check_probe(const char *path, const char *state)
{
    bool is_right = general_register(state, FIRST_PROBED) == as_address(PATTERN(PATTERN_FIRST)) &&
                    general_register(state, LAST_PROBED) == as_address(PATTERN(PATTERN_LAST));
    uint64_t values[SAVED_COUNT];
    read_saved(state, values);
    for (int i = 0; i < SAVED_COUNT; i++)
        if (saved_registers[i].run->bank != BANK_GENERAL && values[i] != probed_value(i))
            is_right = false;
    if (is_right)
        close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
}

static bool start(const char *path)
{
    return access(path, F_OK) == 0;
}

const RegisterSource registers_by_request = {check_probe, start, read_general, read_link,
                                             read_saved};
