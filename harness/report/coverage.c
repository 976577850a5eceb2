#include "report/coverage.h"

#include "base/path.h"

enum { MOST_FILES = 40 };

static long long number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

// The share is rounded down, so that 100% means every line.
static void add_share(Text *out, long long ran, long long lines, const char *name)
{
    text_format(out, "  %3lld%%  %5lld of %5lld  %s\n", lines ? ran * 100 / lines : 0, ran, lines,
                name);
}

static void add_lane(Text *out, const json_t *lane)
{
    const json_t *coverage = json_object_get(lane, "coverage");
    const json_t *files = json_object_get(coverage, "files");
    const json_t *unreached = json_object_get(coverage, "unreached");
    long long ran = 0, lines = 0;
    text_format(out, "\nLines of %s that ran on %s:\n", json_get_text(lane, "runtime", ""),
                json_get_text(lane, "target", ""));
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        ran += number_at(file, "ran");
        lines += number_at(file, "lines");
        if (i < MOST_FILES)
            add_share(out, number_at(file, "ran"), number_at(file, "lines"),
                      path_name(json_get_text(file, "file", "")));
    }
    if (json_array_size(files) > MOST_FILES)
        text_format(out, "  and %zu more files; the key 'back-end' picks those that matter\n",
                    json_array_size(files) - MOST_FILES);
    add_share(out, ran, lines, "in all");
    if (json_array_size(unreached))
        text_add(out, "The largest functions that were never reached:\n");
    for (size_t i = 0; i < json_array_size(unreached); i++) {
        const json_t *each = json_array_get(unreached, i);
        text_format(out, "  %4lld lines  %s %s:%lld\n", number_at(each, "lines"),
                    json_get_text(each, "function", ""), path_name(json_get_text(each, "file", "")),
                    number_at(each, "line"));
    }
}

void coverage_text(Text *out, const Results *results)
{
    const json_t *lanes = json_object_get(results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++)
        if (json_object_get(json_array_get(lanes, i), "coverage"))
            add_lane(out, json_array_get(lanes, i));
}
