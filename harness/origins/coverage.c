#include "origins/coverage.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "origins/source_map.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAP_LIMIT = 1 << 30, MOST_UNREACHED = 10, LINE_LIMIT = 10000000 };

typedef enum { LINE_NO_CODE, LINE_MISSED, LINE_RAN } LineState;

typedef struct {
    const char *name, *file;
    int line;
    size_t lines;
    bool ran;
} CoveredFunction;

typedef struct {
    const char *path;
    unsigned char *lines; // a LineState for each, from 0
    size_t line_count;
    CoveredFunction *functions;
    size_t function_count;
} CoveredFile;

typedef struct {
    Arena *arena;
    const Lane *lane;
    CoveredFile *files;
    size_t file_count;
    const char *gap;    // why it is not whole; or NULL
    const char *bare;   // a module of the runtime's that has no debugging information; or NULL
    const char *folder; // the run's
    bool is_shard;
} Coverage;

static bool matches_any(const Strings *patterns, const char *path)
{
    for (EACH(const char *, pattern, patterns->items, patterns->count))
        if (fnmatch(*pattern, strchr(*pattern, '/') ? path : path_name(path), 0) == 0)
            return true;
    return false;
}

// NULL for one that is no part of the back end. The pointer lasts until the next call.
static CoveredFile *file_named(Coverage *coverage, const Strings *back_end, const char *path)
{
    if (!path || (back_end->count && !matches_any(back_end, path)))
        return NULL;
    for (EACH(CoveredFile, file, coverage->files, coverage->file_count))
        if (equal(file->path, path))
            return file;
    CoveredFile *file = APPEND(coverage->arena, coverage->files, coverage->file_count);
    file->path = path;
    return file;
}

static bool has_run(const CoverageMap *map, const SourceMap *module, uint64_t start, uint64_t end)
{
    uint64_t first = source_map_offset(module, start);
    for (uint64_t at = first; at < (uint64_t)map->size && at - first < end - start; at++)
        if (map->ran[at / 8] >> at % 8 & 1)
            return true;
    return false;
}

static size_t count_lines(const SourceMap *module, const Scope *scope)
{
    Arena scratch = {0};
    json_t *lines = json_object();
    for (const SourceRow *row = source_map_row(module, scope->start);
         row < module->rows + module->row_count && row->start < scope->end; row++)
        if (row->file == scope->file)
            json_object_set_new(lines, format(&scratch, "%d", row->line), json_true());
    size_t count = json_object_size(lines);
    json_decref(lines);
    arena_free(&scratch);
    return count;
}

// A function may have several pieces, and several copies, of which one that ran is enough.
static void add_function(Arena *arena, CoveredFile *file, CoveredFunction piece)
{
    for (EACH(CoveredFunction, known, file->functions, file->function_count))
        if (equal(known->name, piece.name) && known->line == piece.line) {
            known->ran = known->ran || piece.ran;
            known->lines = piece.lines > known->lines ? piece.lines : known->lines;
            return;
        }
    *APPEND(arena, file->functions, file->function_count) = piece;
}

static const char *lacks_lines(const Coverage *coverage)
{
    return format(coverage->arena,
                  "%s has no debugging information; build it with -g and do not strip it, or "
                  "install its package of debugging symbols",
                  coverage->bare);
}

static void add_module(Coverage *coverage, const CoverageMap *map)
{
    Arena *arena = coverage->arena;
    Strings back_end = settings_words(arena, &coverage->lane->settings, KEY_BACK_END);
    const SourceMap *module =
        source_map_read(arena, map->path, lane_get(arena, coverage->lane, KEY_SYSROOT));
    CoveredFile *file = NULL;
    const char *path = NULL;
    for (EACH(const SourceRow, row, module->rows, module->row_count)) {
        if (row->file != path)
            file = file_named(coverage, &back_end, row->file);
        path = row->file;
        if (!file || row->line < 0 || row->line > LINE_LIMIT)
            continue;
        while (file->line_count <= (size_t)row->line)
            *APPEND(arena, file->lines, file->line_count) = LINE_NO_CODE;
        if (file->lines[row->line] != LINE_RAN)
            file->lines[row->line] =
                has_run(map, module, row->start, row->end) ? LINE_RAN : LINE_MISSED;
    }
    for (EACH(const Scope, scope, module->scopes.items, module->scopes.count)) {
        file = file_named(coverage, &back_end, scope->file);
        if (file)
            add_function(arena, file,
                         (CoveredFunction){scope->function, scope->file, scope->line,
                                           count_lines(module, scope),
                                           has_run(map, module, scope->start, scope->end)});
    }
    // Nothing says that the back end is not in it.
    if (!module->row_count)
        coverage->bare = path_name(module->path);
    if (!module->row_count && !back_end.count)
        coverage->gap = lacks_lines(coverage);
}

static bool is_the_runtimes(Arena *arena, const Lane *lane, const char *path)
{
    Strings libraries = settings_words(arena, &lane->settings, KEY_OWN_LIBRARIES);
    const char *binary = lane_get(arena, lane, KEY_BINARY);
    const char *root = path_real(arena, lane_get(arena, lane, KEY_ROOT));
    if (root && strings_have(&lane->features, "own-build") && path_below(path, root))
        return true;
    return equal(path, path_real(arena, binary)) || matches_any(&libraries, path);
}

static void read_maps(Coverage *coverage)
{
    Arena *arena = coverage->arena;
    const Lane *lane = coverage->lane;
    Strings names = folder_list(arena, lane->state.coverage);
    const char *binary = path_name(lane_get(arena, lane, KEY_BINARY));
    bool has_started = false;
    for (EACH(const char *, name, names.items, names.count)) {
        size_t size = 0;
        struct stat status;
        const CoverageMap *map = (const CoverageMap *)file_read(
            arena, path_join(arena, lane->state.coverage, *name), MAP_LIMIT, &size, &(Error){0});
        if (size < sizeof *map || size - sizeof *map <= (size_t)map->size / 8) {
            coverage->gap = "the plugin could not write its maps";
        } else if (is_the_runtimes(arena, lane, map->path) &&
                   !path_below(map->path, coverage->folder)) {
            has_started = true;
            if (stat(map->path, &status) == 0 && status.st_size == map->size &&
                coverage_time(&status) == map->changed)
                add_module(coverage, map);
            else
                coverage->gap = format(arena, "%s changed during the run", map->path);
        }
    }
    if (coverage->gap || coverage->file_count)
        return;
    // A shard may have no cell of this lane's.
    if (!has_started && coverage->is_shard)
        return;
    if (!has_started)
        coverage->gap = format(arena, "nothing ran %s", binary);
    else if (coverage->bare)
        coverage->gap = lacks_lines(coverage);
    else
        coverage->gap = format(arena, "no source file of %s fits the key 'back-end'", binary);
}

bool *coverage_pioneers(Arena *arena, const Lane *lane, const char *firsts, size_t count)
{
    bool *is_pioneer = arena_alloc(arena, count * sizeof *is_pioneer);
    Arena scratch = {0};
    Strings back_end = settings_words(&scratch, &lane->settings, KEY_BACK_END);
    Strings lines = split(&scratch, firsts, "\n"), paths = {.arena = &scratch};
    const SourceMap **modules = NULL;
    size_t module_count = 0;
    for (EACH(const char *, line, lines.items, lines.count)) {
        char *rest;
        size_t number = strtoul(*line, &rest, 10);
        uint64_t offset = strtoull(rest, &rest, 10);
        const char *path = skip_space(rest);
        strings_add_once(&paths, path);
        if (paths.count > module_count)
            *APPEND(&scratch, modules, module_count) =
                is_the_runtimes(&scratch, lane, path)
                    ? source_map_read(&scratch, path, lane_get(&scratch, lane, KEY_SYSROOT))
                    : NULL;
        const SourceMap *module =
            modules ? modules[name_index(path, paths.items, paths.count)] : NULL;
        if (!module || number >= count)
            continue;
        const SourceRow *row = source_map_row(module, source_map_address(module, offset));
        if (row < module->rows + module->row_count && row->file &&
            (!back_end.count || matches_any(&back_end, row->file)))
            is_pioneer[number] = true;
    }
    arena_free(&scratch);
    return is_pioneer;
}

static size_t lines_in_state(const CoveredFile *file, LineState least)
{
    size_t count = 0;
    for (size_t i = 0; i < file->line_count; i++)
        count += file->lines[i] >= least;
    return count;
}

// C++ may give several functions of a file one name.
static const char *lcov_name(Arena *arena, const CoveredFile *file, const CoveredFunction *function)
{
    for (EACH(const CoveredFunction, other, file->functions, file->function_count))
        if (other != function && equal(other->name, function->name))
            return format(arena, "%s@%d", function->name, function->line);
    return function->name;
}

static void write_lcov(Text *out, const Coverage *coverage)
{
    const Lane *lane = coverage->lane;
    char *name = format(coverage->arena, "%s_%s", lane->target->name, lane->label);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    for (EACH(const CoveredFile, file, coverage->files, coverage->file_count)) {
        size_t reached = 0;
        text_format(out, "TN:%s\nSF:%s\n", name, file->path);
        for (EACH(const CoveredFunction, each, file->functions, file->function_count))
            text_format(out, "FN:%d,%s\n", each->line, lcov_name(out->arena, file, each));
        for (EACH(const CoveredFunction, each, file->functions, file->function_count)) {
            text_format(out, "FNDA:%d,%s\n", each->ran, lcov_name(out->arena, file, each));
            reached += each->ran;
        }
        text_format(out, "FNF:%zu\nFNH:%zu\n", file->function_count, reached);
        for (size_t line = 0; line < file->line_count; line++)
            if (file->lines[line])
                text_format(out, "DA:%zu,%d\n", line, file->lines[line] == LINE_RAN);
        text_format(out, "LF:%zu\nLH:%zu\nend_of_record\n", lines_in_state(file, LINE_MISSED),
                    lines_in_state(file, LINE_RAN));
    }
}

static int compare_files(const void *a, const void *b)
{
    return strcmp(((const CoveredFile *)a)->path, ((const CoveredFile *)b)->path);
}

static int compare_sizes(const void *a, const void *b)
{
    const CoveredFunction *left = a, *right = b;
    if (left->lines == right->lines)
        return strcmp(left->name, right->name);
    return left->lines < right->lines ? 1 : -1;
}

static json_t *summary_of(const Coverage *coverage)
{
    json_t *files = json_array(), *unreached = json_array();
    CoveredFunction *missed = NULL;
    size_t count = 0;
    for (EACH(const CoveredFile, file, coverage->files, coverage->file_count)) {
        json_array_append_new(files,
                              json_pack("{s:o,s:I,s:I}", "file", json_text(file->path), "lines",
                                        (json_int_t)lines_in_state(file, LINE_MISSED), "ran",
                                        (json_int_t)lines_in_state(file, LINE_RAN)));
        for (EACH(const CoveredFunction, each, file->functions, file->function_count))
            if (!each->ran)
                *APPEND(coverage->arena, missed, count) = *each;
    }
    if (count)
        qsort(missed, count, sizeof *missed, compare_sizes);
    for (size_t i = 0; i < count && i < MOST_UNREACHED; i++)
        json_array_append_new(unreached,
                              json_pack("{s:o,s:o,s:i,s:I}", "function", json_text(missed[i].name),
                                        "file", json_text(missed[i].file), "line", missed[i].line,
                                        "lines", (json_int_t)missed[i].lines));
    return json_pack("{s:o,s:o}", "files", files, "unreached", unreached);
}

static void add_unmet(json_t *about, const char *text)
{
    if (!json_object_get(about, "unmet"))
        json_object_set_new(about, "unmet", json_array());
    json_array_append_new(json_object_get(about, "unmet"), json_text(text));
}

bool coverage_finish(const Plan *plan, const char *folder, json_t *about, Error *error)
{
    Arena arena = {0};
    Text lcov = {.arena = &arena};
    bool has_runtime = false;
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        Coverage coverage = {&arena, lane, .gap = lane->not_covered, .is_shard = plan->shard,
                             .folder = text_or(path_real(&arena, folder), folder)};
        if (lane->state.coverage)
            read_maps(&coverage);
        if (lane->state.coverage || coverage.gap)
            has_runtime = true;
        if (coverage.gap)
            add_unmet(about, format(&arena, "there is no coverage of %s on %s: %s", lane->label,
                                    lane->target->name, coverage.gap));
        if (coverage.gap || !coverage.file_count)
            continue;
        qsort(coverage.files, coverage.file_count, sizeof *coverage.files, compare_files);
        write_lcov(&lcov, &coverage);
        json_object_set_new(json_array_get(json_object_get(about, "lanes"), i), "coverage",
                            summary_of(&coverage));
    }
    if (!has_runtime && !plan->shard)
        add_unmet(about, "there is no coverage, since no runtime with a binary of its own ran");
    bool good =
        file_write(path_join(&arena, folder, COVERAGE_FILE), text_string(&lcov), lcov.size, error);
    arena_free(&arena);
    return good;
}
