#include "suite/test_suite.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "suite/expression.h"

#include <fnmatch.h>
#include <string.h>

enum { LIKE_LIMIT = 8 };

static const char *const key_spellings[SUITE_KEY_COUNT] = {
#define KEY(id, name) name,
#include "suite/test_suite_keys.def"
};

static bool check_value(const Suite *suite, SuiteKey key, const char *value, Error *error)
{
    static const char protocols[] =
        "exit automake tap dejagnu mono-regression junit go-test patterns";
    double seconds;
    bool flag;
    if (!*value)
        return true;
    if (key >= SUITE_TEST_STARTS && !pattern_check(value, error))
        return fail(error, "this needs a POSIX extended regular expression (%s)", error->text);
    bool is_free_text = key == SUITE_DESCRIPTION || key == SUITE_UNSUPPORTED ||
                        key == SUITE_PREPARE || key >= SUITE_TEST_STARTS;
    if (!is_free_text && shell_has_bare(value, "#"))
        return fail(error, "a comment cannot follow a value; put it on its own line");
    if (key == SUITE_TIMEOUT && (!parse_number(value, &seconds) || seconds <= 0))
        return fail(error, "'timeout' needs a number of seconds, not '%s'", value);
    if (key == SUITE_CHILDREN && !parse_flag(value, &flag))
        return fail(error, "'children' needs yes or no, not '%s'", value);
    if (key == SUITE_WORKING_FOLDER && (*value == '/' || strstr(value, "..")))
        return fail(error,
                    "'working-folder' must be inside the suite's folder; write . for that itself");
    if (key == SUITE_RUNTIME)
        return suite_find(suite, RUNTIME, copy_bytes(suite->arena, value, strcspn(value, ":")),
                          error);
    if (key == SUITE_PROTOCOL)
        return check_choice(suite->arena, "protocol", value, split_words(suite->arena, protocols),
                            error);
    return true;
}

static bool find_key(Arena *arena, const IniEntry *entry, SuiteKey *key, Error *error)
{
    *key = name_index(entry->key, key_spellings, SUITE_KEY_COUNT);
    Strings names = {.items = (const char **)key_spellings, .count = SUITE_KEY_COUNT};
    if (!check_choice(arena, "key", entry->key, names, error))
        return false;
    if (*key < SUITE_PROTOCOL && equal(entry->section, "when"))
        return fail(error, "'%s' is the same for every target; move it to [suite]", entry->key);
    return true;
}

static bool check_entry(const Suite *suite, const IniEntry *entry, SuiteKey *key, Error *error)
{
    if (!*entry->section)
        return fail(error, "this key is in no section; put [suite] above it");
    Strings sections = split_words(suite->arena, "suite when");
    if (!check_choice(suite->arena, "section", entry->section, sections, error))
        return false;
    if (!entry->key)
        return !equal(entry->section, "when") || expression_check(entry->argument, NULL, error);
    if (!find_key(suite->arena, entry, key, error))
        return false;
    return check_value(suite, *key, entry->value, error);
}

// A suite may be like a shipped one of its own name.
static const char *find_base(const Suite *suite, const char *name, const char *own)
{
    for (size_t i = 0; i < suite->roots.count; i++) {
        const char *path =
            format(suite->arena, "%s/suites/%s/" TEST_SUITE_FILE, suite->roots.items[i], name);
        if (is_file(path) && !equal(path_real(suite->arena, path), path_real(suite->arena, own)))
            return path;
    }
    return NULL;
}

static bool add_file(const Suite *suite, const char *path, int depth, TestSuite *tests,
                     Error *error)
{
    Arena *arena = suite->arena;
    Ini ini;
    if (!ini_read(arena, path, &ini, error))
        return false;
    for (EACH(const IniEntry, entry, ini.entries, ini.count)) {
        SuiteKey key = SUITE_KEY_COUNT;
        if (!check_entry(suite, entry, &key, error))
            return fail_at(error, path_shown(arena, path), entry->line, entry->column, "%s",
                           error->text);
        const char *base = key == SUITE_LIKE ? find_base(suite, entry->value, path) : NULL;
        if (key == SUITE_LIKE && (!base || depth == LIKE_LIMIT))
            return fail_at(error, path_shown(arena, path), entry->line, entry->column,
                           "there is no other suite '%s' to be like; name a folder of suites/",
                           entry->value);
        if (base && !add_file(suite, base, depth + 1, tests, error))
            return false;
        if (entry->key)
            *APPEND(arena, tests->settings, tests->count) =
                (SuiteSetting){key, entry->value, path, entry->line,
                               equal(entry->section, "when") ? entry->argument : NULL};
    }
    return true;
}

const TestSuite *test_suite_read(const Suite *suite, const char *path, Error *error)
{
    Arena *arena = suite->arena;
    TestSuite *tests = arena_alloc(arena, sizeof *tests);
    tests->path = path_absolute(arena, path);
    if (!add_file(suite, tests->path, 0, tests, error))
        return NULL;
    const SuiteSetting *folder = test_suite_find(tests, SUITE_FOLDER, NULL);
    const SuiteSetting *signs = test_suite_find(tests, SUITE_RECOGNISED_BY, NULL);
    if (folder)
        tests->folder =
            path_real(arena, path_join(arena, path_folder(arena, folder->file), folder->value));
    else if (!signs || !equal(signs->file, tests->path))
        tests->folder = path_real(arena, path_folder(arena, tests->path));
    return tests;
}

bool test_suites_in_reach(const Suite *suite, const TestSuite ***all, size_t *count, Error *error)
{
    for (size_t i = 0; i < suite->roots.count; i++) {
        const char *folder = path_join(suite->arena, suite->roots.items[i], "suites");
        Strings names = folder_list(suite->arena, folder);
        for (size_t j = 0; j < names.count; j++) {
            const char *path =
                format(suite->arena, "%s/%s/" TEST_SUITE_FILE, folder, names.items[j]);
            if (!is_file(path))
                continue;
            const TestSuite *tests = test_suite_read(suite, path, error);
            if (!tests)
                return false;
            *APPEND(suite->arena, *all, *count) =
                tests; // NOLINT(bugprone-sizeof-expression): an array of pointers
        }
    }
    return true;
}

static bool holds(const SuiteSetting *setting, SuiteKey key, const Strings *features)
{
    if (setting->key != key)
        return false;
    return !setting->when || (features && expression_holds(setting->when, features));
}

const SuiteSetting *test_suite_find(const TestSuite *tests, SuiteKey key, const Strings *features)
{
    for (size_t i = tests ? tests->count : 0; i--;)
        if (holds(&tests->settings[i], key, features))
            return &tests->settings[i];
    return NULL;
}

const char *test_suite_get(const TestSuite *tests, SuiteKey key, const Strings *features)
{
    const SuiteSetting *setting = test_suite_find(tests, key, features);
    return setting ? setting->value : "";
}

Strings test_suite_words(Arena *arena, const TestSuite *tests, SuiteKey key,
                         const Strings *features)
{
    Strings words = {.arena = arena};
    for (size_t i = 0; tests && i < tests->count; i++)
        if (holds(&tests->settings[i], key, features))
            strings_add_all(&words, split_words(arena, tests->settings[i].value).items);
    return words;
}

static bool pattern_names(const char *pattern, const char *relative)
{
    if (starts_with(pattern, "./"))
        pattern += strlen("./");
    if (equal(pattern, ".") || fnmatch(pattern, relative, FNM_PATHNAME) == 0)
        return true;
    if (ends_with(pattern, "/") && starts_with(relative, pattern))
        return true;
    if (!starts_with(pattern, "**/"))
        return false;
    const char *slash = strchr(relative, '/');
    return pattern_names(pattern + strlen("**/"), relative) ||
           (slash && pattern_names(pattern, slash + 1));
}

bool patterns_name(const Strings *patterns, const char *relative)
{
    Arena scratch = {0};
    bool found = false;
    for (char *path = copy(&scratch, relative); path && !found;) {
        for (size_t i = 0; i < patterns->count && !found; i++)
            found = pattern_names(patterns->items[i], path);
        char *slash = strrchr(path, '/');
        if (slash)
            *slash = '\0';
        else
            path = NULL;
    }
    arena_free(&scratch);
    return found;
}

// A run's folder may lie among the tests.
static void add_files(const TestSuite *tests, const char *folder, const Strings *patterns,
                      Strings *found)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, folder);
    for (size_t i = 0; i < names.count && !strings_have(&names, "journal.jsonl"); i++) {
        const char *path = path_join(&scratch, folder, names.items[i]);
        if (*names.items[i] == '.')
            continue;
        if (is_folder(path) && !path_read_link(&scratch, path))
            add_files(tests, path, patterns, found);
        else if (is_file(path) && patterns_name(patterns, path_below(path, tests->folder)))
            strings_add(found, copy(found->arena, path_below(path, tests->folder)));
    }
    arena_free(&scratch);
}

Strings test_suite_files(Arena *arena, const TestSuite *tests, const Strings *patterns)
{
    Strings found = {.arena = arena};
    add_files(tests, tests->folder, patterns, &found);
    return found;
}

// A pattern for others describes every version of a tree, and not all have the same files.
static bool is_from_pattern(const TestSuite *tests, const SuiteSetting *setting)
{
    for (EACH(const SuiteSetting, other, tests->settings, tests->count))
        if (other->key == SUITE_RECOGNISED_BY && equal(other->file, setting->file))
            return !equal(setting->file, tests->path);
    return false;
}

static bool check_names_some(const TestSuite *tests, const char *pattern, const Strings *files,
                             Error *error)
{
    Arena *arena = files->arena;
    Strings patterns = split_words(arena, pattern), everything = split_words(arena, ".");
    for (size_t i = 0; i < files->count; i++)
        if (patterns_name(&patterns, files->items[i]))
            return true;
    Strings names = test_suite_files(arena, tests, &everything);
    for (size_t i = 0, count = names.count; i < count; i++) {
        const char *folder = path_folder(arena, names.items[i]);
        const char *glob = format(arena, "*%s", path_extension(names.items[i]));
        strings_add_all(&names,
                        WORDS(folder, equal(folder, ".") ? glob : path_join(arena, folder, glob)));
    }
    const char *meant = nearest(pattern, &names);
    const SuiteSetting *setting = test_suite_find(tests, SUITE_TESTS, NULL);
    return fail_at(error, path_shown(arena, setting->file), setting->line, 1,
                   "'%s' in 'tests' names no file in %s; %s", pattern,
                   path_shown(arena, tests->folder),
                   meant ? format(arena, "did you mean '%s'?", meant) : "correct it, or remove it");
}

bool test_suite_tests(const TestSuite *tests, Strings *found, Error *error)
{
    Arena *arena = found->arena;
    const SuiteSetting *setting = test_suite_find(tests, SUITE_TESTS, NULL);
    Strings wanted = split_words(arena, setting->value);
    Strings unwanted = test_suite_words(arena, tests, SUITE_LEAVE_OUT, NULL);
    Strings all = test_suite_files(arena, tests, &wanted);
    bool needs_each = !all.count || !is_from_pattern(tests, setting);
    for (size_t i = 0; i < wanted.count && needs_each; i++)
        if (!check_names_some(tests, wanted.items[i], &all, error))
            return false;
    for (size_t i = 0; i < all.count; i++)
        if (!patterns_name(&unwanted, all.items[i]))
            strings_add(found, all.items[i]);
    return true;
}
