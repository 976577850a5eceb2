#include "run/inputs.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "results/journal.h"
#include "suite/test_suite.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { SCAN_LIMIT = 4 << 20 };

static const char separators[] = " \t\r\n\"'`<>()[]{},;:=|&\\";

// What has been read already, for all the cases of a plan.
typedef struct {
    Arena arena;
    json_t *trees;  // a hash for each folder
    json_t *places; // for each folder, its index in `listings`
    Strings *listings;
    size_t listing_count;
} Memory;

// The search from one case.
typedef struct {
    Arena arena;
    Memory *memory;
    json_t *seen;
    Strings files; // in the order found
    uint64_t hash;
} Search;

const char *inputs_spelling(Arena *arena, uint64_t hash)
{
    return format(arena, "%016" PRIx64, hash);
}

// `mix` is given each file. Links to folders are not followed.
static uint64_t hash_tree(uint64_t hash, const char *folder, uint64_t mix(uint64_t, const char *))
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, folder);
    if (strings_have(&names, JOURNAL_LOCK))
        names.count = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = path_join(&scratch, folder, name);
        if (is_file(path)) {
            hash = mix(hash_text(hash, name), path);
        } else if (*name != '.' && !path_read_link(&scratch, path)) {
            uint64_t below = hash_tree(0, path, mix);
            if (below)
                hash = hash_bytes(hash_text(hash, name), &below, sizeof below);
        }
    }
    arena_free(&scratch);
    return hash;
}

static uint64_t stamp_file(uint64_t hash, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return hash_bytes(hash, stamp, sizeof stamp);
}

uint64_t inputs_stamp(uint64_t hash, const char *path)
{
    return is_folder(path) ? hash_tree(hash, path, stamp_file) : stamp_file(hash, path);
}

static Strings listing_of(Memory *memory, const char *folder)
{
    const json_t *place = json_object_get(memory->places, folder);
    if (place)
        return memory->listings[json_integer_value(place)];
    Strings names = folder_list(&memory->arena, folder);
    json_object_set_new_nocheck(memory->places, folder,
                                json_integer((json_int_t)memory->listing_count));
    *APPEND(&memory->arena, memory->listings, memory->listing_count) = names;
    return names;
}

// The index of the first of the sorted names that does not come before `name`.
static size_t first_from(const Strings *names, const char *name)
{
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names->items[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_listed(const Strings *names, const char *name)
{
    size_t at = first_from(names, name);
    return at < names->count && equal(names->items[at], name);
}

static void add_folder(Search *search, const char *path)
{
    json_t *trees = search->memory->trees;
    if (!json_object_get(trees, path))
        json_object_set_new_nocheck(trees, path,
                                    json_integer((json_int_t)hash_tree(0, path, hash_file)));
    json_int_t tree = json_integer_value(json_object_get(trees, path));
    search->hash = hash_text(search->hash, inputs_spelling(&search->arena, (uint64_t)tree));
}

static void add_file(Search *search, const char *path)
{
    const char *real = is_file(path) ? path_real(&search->arena, path) : NULL;
    if (!real || json_object_get(search->seen, real))
        return;
    json_object_set_new_nocheck(search->seen, real, json_true());
    strings_add(&search->files, path);
}

// Most words name nothing, which the folder's listing tells without a system call.
static void add_named(Search *search, const char *folder, const Strings *names, const char *word)
{
    const char *first = copy_bytes(&search->arena, word, strcspn(word, "/"));
    if (equal(first, ".") || equal(first, "..") || is_listed(names, first))
        add_file(search, path_join(&search->arena, folder, word));
}

// `rest` is what follows %S.
static void add_below_source(Search *search, const char *folder, const char *rest)
{
    char *path = format(&search->arena, "%s%s", folder, rest);
    char *computed = strpbrk(path + strlen(folder), "*?$%");
    if (computed) {
        *computed = '\0';
        *strrchr(path, '/') = '\0';
    }
    if (is_folder(path))
        add_folder(search, path);
    else if (is_file(path))
        add_file(search, path);
    else if (path_below(path, folder) && !strstr(rest, "/.."))
        add_folder(search, path_folder(&search->arena, path));
}

static void scan_words(Search *search, const char *path, const char *text, bool is_case)
{
    Arena *arena = &search->arena;
    const char *folder = path_folder(arena, path);
    Strings names = listing_of(search->memory, folder), words = split(arena, text, separators);
    // A module of Perl's is spelt A::B, and has an extension of its own.
    if (strstr(text, "::"))
        strings_add_all(&words,
                        split(arena, replace_all(arena, text, "::", "."), separators).items);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const char *source = strstr(word, "%S") ? strstr(word, "%S") : strstr(word, "%p/");
        if (is_case && source && (source[2] == '/' || !source[2])) {
            add_below_source(search, folder, source + 2);
            continue;
        }
        // A program may put its own folder before such a word.
        add_named(search, folder, &names, word + (*word == '/'));
        if (!isalpha((unsigned char)*word) && *word != '_' && *word != '.')
            continue;
        char *module = copy(arena, word);
        for (char *dot = module; *word != '.' && (dot = strchr(dot, '.'));)
            *dot = '/';
        add_named(search, folder, &names, format(arena, "%s%s", module, path_extension(path)));
        add_named(search, folder, &names, format(arena, "%s.pm", module));
    }
}

static void add_companions(Search *search, const char *path)
{
    Arena *arena = &search->arena;
    const char *folder = path_folder(arena, path), *name = path_name(path);
    const char *stem =
        format(arena, "%.*s.", (int)(strlen(name) - strlen(path_extension(name))), name);
    Strings names = listing_of(search->memory, folder);
    for (size_t i = first_from(&names, stem); i < names.count && starts_with(names.items[i], stem);
         i++)
        if (!equal(names.items[i], name))
            add_file(search, path_join(arena, folder, names.items[i]));
    if (is_listed(&names, "Inputs"))
        add_folder(search, path_join(arena, folder, "Inputs"));
}

static uint64_t search_from(Memory *memory, const char *path, bool is_case)
{
    Search search = {.memory = memory, .seen = json_object()};
    search.files.arena = &search.arena;
    add_file(&search, path);
    if (is_case)
        add_companions(&search, path);
    for (size_t i = 0; i < search.files.count; i++) {
        const char *file = search.files.items[i];
        size_t size;
        const char *text = file_read(&search.arena, file, SCAN_LIMIT, &size, &(Error){0});
        search.hash = hash_text(search.hash, path_name(file));
        search.hash = text ? hash_bytes(search.hash, text, size) : hash_file(search.hash, file);
        if (text)
            scan_words(&search, file, text, is_case && !i);
    }
    json_decref(search.seen);
    arena_free(&search.arena);
    return search.hash;
}

static Memory memory_make(void)
{
    return (Memory){.trees = json_object(), .places = json_object()};
}

static void memory_free(Memory *memory)
{
    json_decref(memory->trees);
    json_decref(memory->places);
    arena_free(&memory->arena);
}

uint64_t inputs_of_file(const char *path)
{
    Memory memory = memory_make();
    uint64_t hash = search_from(&memory, path, false);
    memory_free(&memory);
    return hash;
}

Strings inputs_named_by(Arena *arena, const char *path)
{
    Memory memory = memory_make();
    Search search = {.memory = &memory, .seen = json_object()};
    Strings named = {.arena = arena};
    search.files.arena = &search.arena;
    scan_words(&search, path,
               text_or(file_read(&search.arena, path, SCAN_LIMIT, NULL, &(Error){0}), ""), false);
    for (EACH(const char *, file, search.files.items, search.files.count))
        strings_add(&named, copy(arena, *file));
    json_decref(search.seen);
    arena_free(&search.arena);
    memory_free(&memory);
    return named;
}

static uint64_t hash_entry(uint64_t hash, const KnownFailure *known)
{
    const char *fields[] = {known->name,   known->runtime, known->route, known->cause,
                            known->manner, known->signal,  known->step,  known->answer};
    for (size_t i = 0; i < COUNT(fields); i++)
        hash = hash_text(hash, fields[i] ? fields[i] : "any");
    return hash_bytes(hash, &known->occurrence, sizeof known->occurrence) + known->tests;
}

// The cell's own entry, and those of its parts.
static uint64_t hash_known(uint64_t hash, const Cell *cell)
{
    const KnownFailures *known = &cell->lane->known;
    Arena scratch = {0};
    const char *name =
        known->count ? known_spelling(&scratch, case_file_name(&scratch, cell->subject)) : "";
    for (size_t i = known_first_from(known, name);
         i < known->count && starts_with(known->by_name[i]->name, name); i++)
        if (strchr("#", known->by_name[i]->name[strlen(name)]))
            hash = hash_entry(hash, known->by_name[i]);
    arena_free(&scratch);
    return hash;
}

// Any of a suite's files may be a helper of any of its tests.
static uint64_t hash_suite(Memory *memory, uint64_t hash, const TestSuite *tests)
{
    if (!json_object_get(memory->trees, tests->path)) {
        uint64_t own = hash_tree(0, tests->folder, stamp_file);
        for (EACH(const SuiteSetting, setting, tests->settings, tests->count))
            own = hash_text(hash_text(own + setting->key, setting->value),
                            text_or(setting->when, ""));
        json_object_set_new_nocheck(memory->trees, tests->path, json_integer((json_int_t)own));
    }
    return hash ^ (uint64_t)json_integer_value(json_object_get(memory->trees, tests->path));
}

const uint64_t *inputs_of_plan(Arena *arena, const Plan *plan)
{
    uint64_t *hashes = arena_alloc(arena, (plan->cell_count + 1) * sizeof *hashes);
    Memory memory = memory_make();
    json_t *cases = json_object();
    for (size_t i = 0; i < plan->cell_count; i++) {
        const char *path = plan->cells[i].subject->path;
        const json_t *known = json_object_get(cases, path);
        if (plan->cells[i].subject->tests) {
            hashes[i] =
                hash_known(hash_suite(&memory, hash_file(0, path), plan->cells[i].subject->tests),
                           &plan->cells[i]);
            continue;
        }
        uint64_t hash =
            known ? (uint64_t)json_integer_value(known) : search_from(&memory, path, true);
        if (!known && plan->lane_count > 1)
            json_object_set_new_nocheck(cases, path, json_integer((json_int_t)hash));
        hashes[i] = hash_known(hash, &plan->cells[i]);
    }
    json_decref(cases);
    memory_free(&memory);
    return hashes;
}
