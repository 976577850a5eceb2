#include "evidence/recording.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "evidence/code_map.h"
#include "evidence/record.h"

#include <stdlib.h>
#include <string.h>

enum { FILE_LIMIT = 512 << 20 };

static const char about_name[] = "about.json";

static const JsonField fields[] = {
    {MEMBER("patience", Recording, patience)},
    {MEMBER("ended", Recording, ended)},
    {MEMBER("target", Recording, target)},
    {MEMBER("runtime", Recording, runtime)},
    {MEMBER("current_folder", Recording, current_folder), .is_exact = true},
    {MEMBER("argv", Recording, argv), .is_exact = true, .is_kept_empty = true},
    {MEMBER("environment", Recording, environment), .is_exact = true, .is_kept_empty = true},
    {MEMBER("modules", Recording, modules), .is_exact = true, .is_kept_empty = true},
    {MEMBER("remarks", Recording, remarks), .is_exact = true, .is_kept_empty = true},
    {0},
};

Recording recording_at(Arena *arena, const char *folder)
{
    Strings none = {.arena = arena};
    return (Recording){.folder = folder,
                       .record = path_join(arena, folder, "record"),
                       .calls = path_join(arena, folder, "calls"),
                       .output = path_join(arena, folder, "output"),
                       .code_map = path_join(arena, folder, "code-map"),
                       .progress = path_join(arena, folder, "progress"),
                       .argv = none,
                       .environment = none,
                       .modules = none,
                       .remarks = none};
}

static const char *describe_ending(Arena *arena, const Outcome *outcome)
{
    return outcome->ending == OVER_LIMIT ? "over a limit" : outcome_describe(arena, outcome);
}

static Outcome parse_ending(Arena *arena, const char *text)
{
    if (starts_with(text, "exit status "))
        return (Outcome){EXITED, .code = (int)strtol(text + strlen("exit status "), NULL, 10)};
    if (signal_number(text))
        return (Outcome){SIGNALLED, .code = signal_number(text)};
    if (starts_with(text, "SIG"))
        return (Outcome){SIGNALLED, .foreign_signal = copy(arena, text)};
    if (equal(text, "over a limit"))
        return (Outcome){OVER_LIMIT, .excess = "over a limit"};
    return (Outcome){.ending = equal(text, "timed out") ? TIMED_OUT : INTERRUPTED};
}

bool recording_save(Arena *arena, const Recording *recording, Error *error)
{
    json_t *json = json_put_fields(json_object(), fields, recording);
    json_set_text(json, "route", recording->route->name);
    json_set_text(json, "ending", describe_ending(arena, &recording->outcome));
    const char *path = path_join(arena, recording->folder, about_name);
    bool saved = json_dump_file(json, path, JSON_INDENT(1)) == 0;
    json_decref(json);
    if (!saved)
        return fail(error, "%s: cannot write it", path);
    return true;
}

bool recording_load(Arena *arena, const char *folder, Recording *recording, Error *error)
{
    const char *path = path_join(arena, folder, about_name);
    json_t *json = is_file(path) ? json_load_file(path, 0, NULL) : NULL;
    *recording = recording_at(arena, folder);
    json_take_fields(arena, json, fields, recording);
    recording->runtime = text_or(recording->runtime, "c");
    recording->route = route_find(json_get_text(json, "route", ""));
    recording->outcome = parse_ending(arena, json_get_text(json, "ending", ""));
    json_decref(json);
    if (!recording->target || !recording->route || !recording->current_folder)
        return fail(error, "it is a folder, and not the evidence/ of a failed cell; give a file");
    return true;
}

// A file that is not there is one that could not be recorded.
static char *read_part(Arena *arena, const char *path)
{
    char *text = file_read(arena, path, FILE_LIMIT, NULL, &(Error){0});
    return text ? text : copy(arena, "");
}

bool recording_shows_hang(Arena *arena, const Recording *recording)
{
    char *cursor = read_part(arena, recording->record);
    for (const char *line; (line = next_line(&cursor));)
        if (equal(line, "hang") || equal(line, "stuck"))
            return true;
    return false;
}

static void name_module(Evidence *evidence, const char *module)
{
    char *at;
    uint64_t start = strtoull(module, &at, 16), size = strtoull(at, &at, 16);
    for (EACH(Region, region, evidence->map, evidence->region_count))
        if (region->end > start && region->start < start + size) {
            region->path = region->local = path_absolute(evidence->arena, skip_space(at));
            region->offset = region->start - start;
            region->is_xcoff = true;
        }
}

static bool is_fault(const char *name)
{
    return strstr(" SIGSEGV SIGBUS SIGILL SIGFPE SIGTRAP SIGABRT SIGSYS SIGEMT", name) != NULL;
}

void recording_read(const Recording *recording, Evidence *evidence)
{
    Arena *arena = evidence->arena;
    const Outcome *outcome = &recording->outcome;
    const char *signal = outcome->ending == SIGNALLED ? outcome_describe(arena, outcome) : NULL;
    strings_add_all(&evidence->argv, recording->argv.items);
    strings_add_all(&evidence->environment, recording->environment.items);
    for (size_t i = 0; i < recording->remarks.count; i++)
        strings_add_once(&evidence->remarks, recording->remarks.items[i]);
    evidence->hung_after = recording->patience;
    evidence->output = read_part(arena, recording->output);
    evidence->ending = outcome_describe(arena, outcome);
    long ordinal =
        record_read(evidence, read_part(arena, recording->record), signal && is_fault(signal));
    evidence->earlier_signals = ordinal;
    evidence->progress_log = read_part(arena, recording->progress);
    if (!evidence->signal)
        evidence->signal = signal;
    calls_read(evidence, read_part(arena, recording->calls), ordinal);
    evidence_check_address(evidence);
    code_map_read(evidence, read_part(arena, recording->code_map));
    for (size_t i = 0; i < recording->modules.count; i++)
        name_module(evidence, recording->modules.items[i]);
}

void recording_read_last_fault(const Recording *recording, Evidence *evidence)
{
    evidence->region_count = evidence->thread_count = 0;
    long ordinal = record_read(evidence, read_part(evidence->arena, recording->record), true);
    calls_read(evidence, read_part(evidence->arena, recording->calls), ordinal);
}
