#include "suite/survey.h"

#include "base/file.h"
#include "base/path.h"
#include "suite/test_suite.h"

#include <string.h>

enum { FILES_READ = 50, TEXT_LIMIT = 4 << 20 };

static bool recognises(Arena *arena, const TestSuite *pattern, const char *folder)
{
    Strings signs = split_words(arena, test_suite_get(pattern, SUITE_RECOGNISED_BY, NULL));
    for (size_t i = 0; i < signs.count; i++)
        if (!path_exists(path_join(arena, folder, signs.items[i])))
            return false;
    return signs.count && !pattern->folder;
}

// Of the files that some runtime claims. Perl's .t are tests, however many helpers they have.
static const char *commonest_extension(const Suite *suite, const Strings *files)
{
    json_t *counts = json_object();
    const char *best = NULL;
    json_int_t most = 0;
    for (size_t i = 0; i < files->count && !equal(best, ".t"); i++) {
        const char *extension = path_extension(files->items[i]);
        json_int_t count = json_integer_value(json_object_get(counts, extension)) + 1;
        json_object_set_new_nocheck(counts, extension, json_integer(count));
        if ((count > most || equal(extension, ".t")) && suite_runtime_of(suite, files->items[i])) {
            best = extension;
            most = count;
        }
    }
    json_decref(counts);
    return best;
}

static const char *describe_files(const Suite *suite, const char *folder, const Strings *files,
                                  const char *extension)
{
    Arena *arena = suite->arena;
    Strings patterns = {.arena = arena};
    const Definition *runtime = NULL;
    bool has_dejagnu = false;
    for (size_t i = 0, read = 0; i < files->count; i++) {
        const char *name = files->items[i];
        if (!ends_with(name, extension))
            continue;
        runtime = suite_runtime_of(suite, path_join(arena, folder, name));
        strings_add_once(&patterns,
                         format(arena, "%.*s*%s", (int)(path_name(name) - name), name, extension));
        const char *text = read++ < FILES_READ ? file_read(arena, path_join(arena, folder, name),
                                                           TEXT_LIMIT, NULL, &(Error){0})
                                               : NULL;
        has_dejagnu = has_dejagnu || (text && strstr(text, "{ dg-"));
    }
    Text keys = {.arena = arena};
    text_format(&keys, "runtime = %s\ntests = %s\n", runtime ? runtime->name : "c",
                strings_join(arena, &patterns, " "));
    if (has_dejagnu)
        text_add(&keys, "protocol = dejagnu\n");
    // Scripts mostly find their helpers relative to where they are run.
    if (runtime && !settings_find(&runtime->general, KEY_COMPILE))
        text_add(&keys, "working-folder = .\n");
    return keys.bytes;
}

const char *survey_suite(const Suite *suite, const char *folder, Error *error)
{
    Arena *arena = suite->arena;
    const TestSuite **known = NULL;
    size_t count = 0;
    if (!test_suites_in_reach(suite, &known, &count, error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (recognises(arena, known[i], folder))
            return format(arena, "# %s.\nlike = %s\n",
                          test_suite_get(known[i], SUITE_DESCRIPTION, NULL),
                          path_name(path_folder(arena, known[i]->path)));
    Strings everything = split_words(arena, ".");
    Strings files = test_suite_files(arena, &(TestSuite){.folder = folder}, &everything);
    const char *extension = commonest_extension(suite, &files);
    if (extension)
        return describe_files(suite, folder, &files, extension);
    error_set(error,
              "%s has no file with the extension of a runtime; add one with `bringup new runtime`",
              path_shown(arena, folder));
    return NULL;
}
