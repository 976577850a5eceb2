#include "run/configuration.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/shell.h"
#include "run/inputs.h"

#include <string.h>

// These change no verdict, or are recorded in another way.
static const Key idle_keys[] = {KEY_DESCRIPTION,
                                KEY_DEFAULT,
                                KEY_PACKAGES,
                                KEY_JOBS,
                                KEY_BRINGUP,
                                KEY_INSTALLED,
                                KEY_CACHE,
                                KEY_PATH,
                                KEY_SSH_CONFIG,
                                KEY_HOST_FOLDER,
                                KEY_FEATURES,
                                KEY_LINK_TIMEOUT,
                                KEY_CONNECT_TIMEOUT,
                                KEY_TARGET_CC,
                                KEY_AUDIT,
                                KEY_AUDIT_CC,
                                KEY_AUDIT_CFLAGS,
                                KEY_EXPERIMENT_SECONDS,
                                KEY_EXPERIMENT_RUNS,
                                KEY_BACK_END,
                                KEY_IR};
// These may differ between the machines that share a run.
static const Key machine_keys[] = {KEY_HOST,     KEY_SHELL,       KEY_IMAGE,        KEY_IMAGE_USER,
                                   KEY_ROOT,     KEY_SHIPPED,     KEY_SYSROOT,      KEY_HOST_OS,
                                   KEY_HOST_CPU, KEY_ACCELERATOR, KEY_TIMEOUT_SCALE};
static const Key hook_keys[] = {KEY_EMITTER, KEY_CONTEXT, KEY_STACK, KEY_MEMORY, KEY_SHIM};

static bool is_among(Key key, const Key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (keys[i] == key)
            return true;
    return false;
}

static void put_hash(Arena *arena, json_t *object, const char *name, uint64_t hash)
{
    json_set_text(object, name, inputs_spelling(arena, hash));
}

// Leaves out where this machine keeps its `folders`, and the quotes that such a path may need.
static uint64_t hash_anywhere(Arena *arena, const char *value, const Strings *folders)
{
    Text text = {.arena = arena};
    while (*value) {
        size_t longest = 0;
        for (size_t i = 0; i < folders->count; i++)
            if (starts_with(value, folders->items[i]) && strlen(folders->items[i]) > longest)
                longest = strlen(folders->items[i]);
        if (longest > 1) {
            value += longest;
            continue;
        }
        if (*value != '\'')
            text_add_char(&text, *value);
        value++;
    }
    return hash_text(0, text_string(&text));
}

static void put_settings(Arena *arena, const Suite *suite, const Lane *lane, json_t *shared,
                         json_t *machine)
{
    Strings folders = strings_of(arena, suite->roots.items);
    strings_add_all(&folders, WORDS(suite->installed, suite->cache, lane_get(arena, lane, KEY_ROOT),
                                    lane_get(arena, lane, KEY_SYSROOT), path_real(arena, ".")));
    for (Key key = 0; key < KEY_COUNT; key++) {
        if (!settings_find(&lane->settings, key) || is_among(key, idle_keys, COUNT(idle_keys)))
            continue;
        const char *name = key_info(key)->name, *value = lane_get(arena, lane, key);
        if (is_among(key, machine_keys, COUNT(machine_keys)))
            put_hash(arena, machine, name, hash_text(0, value));
        else if (is_among(key, hook_keys, COUNT(hook_keys)))
            put_hash(arena, shared, name, inputs_of_file(value));
        else if (!equal(value, key_info(key)->fallback))
            put_hash(arena, shared, name, hash_anywhere(arena, value, &folders));
    }
    // The user's own substitutions. A later value may build on an earlier one.
    for (EACH(const Setting, setting, lane->settings.items, lane->settings.count))
        if (!key_find(setting->key))
            put_hash(arena, shared, setting->key,
                     hash_text(hash_anywhere(arena, setting->value, &folders),
                               json_get_text(shared, setting->key, "")));
}

// Each program or file that a word of the lane's commands names, and those that a compiler and
// a case look for in PATH.
static uint64_t stamp_tools(Arena *arena, const Lane *lane)
{
    static const Key keys[] = {KEY_CC,      KEY_CFLAGS, KEY_LIBS,    KEY_EMULATOR,
                               KEY_COMPILE, KEY_EXEC,   KEY_PROGRAMS};
    const char *search = lane_get(arena, lane, KEY_PATH);
    const char *triple = lane_get(arena, lane, KEY_TRIPLE);
    Strings words =
        split_words(arena, format(arena, "as ld %s-as %s-ld FileCheck", triple, triple));
    for (size_t i = 0; i < COUNT(keys); i++)
        strings_add_all(&words, split(arena, lane_get(arena, lane, keys[i]), " \t'\"").items);
    uint64_t hash = 0;
    for (EACH(const char *, word, words.items, words.count)) {
        const char *path = **word == '/' ? *word : path_find_program(arena, *word, search);
        if (path && is_file(path))
            hash = inputs_stamp(hash, path);
    }
    return hash;
}

// What follows the flag, in its own word or in the next; NULL if the word is no such flag.
static const char *named_by_flag(const char *word, const char *next)
{
    for (const char *const *flag = WORDS("-I", "-L", "-isystem", "-iquote", "-idirafter",
                                         "-include", "-imacros", "-Wl,-rpath,", "-Wl,-rpath=");
         *flag; flag++)
        if (starts_with(word, *flag))
            return word[strlen(*flag)] ? word + strlen(*flag) : next;
    return NULL;
}

// The folders and files that the compiler's flags name.
static uint64_t stamp_headers(Arena *arena, const Lane *lane)
{
    Strings words = {.arena = arena};
    uint64_t hash = 0;
    shell_split(lane_get(arena, lane, KEY_CFLAGS), &words);
    shell_split(lane_get(arena, lane, KEY_LIBS), &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *path =
            named_by_flag(words.items[i], i + 1 < words.count ? words.items[i + 1] : NULL);
        if (!path && is_file(words.items[i]))
            path = words.items[i];
        if (path && *path == '/')
            hash = inputs_stamp(hash, path);
    }
    return hash;
}

void configuration_record(json_t *about, const Suite *suite, const Lane *lane,
                          const CellOptions *options)
{
    Arena scratch = {0};
    json_t *shared = json_object(), *machine = json_object();
    put_settings(&scratch, suite, lane, shared, machine);
    Strings features = {.arena = &scratch};
    for (size_t i = 0; i < lane->features.count; i++)
        strings_add_once(&features, lane->features.items[i]);
    strings_sort(&features);
    put_hash(&scratch, shared, "features", hash_text(0, strings_join(&scratch, &features, " ")));
    put_hash(&scratch, shared, "platform files",
             hash_folder(0, path_join(&scratch, suite->installed, "platform")));
    if (lane->state.is_audited)
        put_hash(&scratch, shared, "--audit", 1);
    if (lane->state.is_interrupted)
        put_hash(&scratch, shared, "--interrupt",
                 hash_text(1, text_or(lane->state.interrupt_at, "")));
    if (lane->state.coverage)
        put_hash(&scratch, shared, "--coverage", 1);
    if (options->repeat > 1)
        put_hash(&scratch, shared, "--repeat", options->repeat);
    put_hash(&scratch, machine, "tools", stamp_tools(&scratch, lane));
    put_hash(&scratch, machine, "headers", stamp_headers(&scratch, lane));
    const char *binary = lane_get(&scratch, lane, KEY_BINARY);
    const char *shipped = lane_get(&scratch, lane, KEY_SHIPPED);
    if (is_file(binary))
        put_hash(&scratch, machine, "runtime binary", hash_file(0, binary));
    if (*shipped && !lane->own_sysroot)
        put_hash(&scratch, machine, "runtime files", inputs_stamp(0, shipped));
    json_object_set_new(about, "configuration", shared);
    json_object_set_new(about, "machine", machine);
    arena_free(&scratch);
}
