#include "sweep/inquiry.h"

#include "base/path.h"
#include "base/shell.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 200 };

typedef struct {
    Arena *arena;
    Strings labels;
    Lane *lanes; // beside them
    size_t count;
} Changes;

static void add_change(Changes *changes, const char *label, Lane lane)
{
    strings_add(&changes->labels, label);
    *APPEND(changes->arena, changes->lanes, changes->count) = lane;
}

// The labels of those that pass.
static Strings try_changes(const Changes *changes, const Hunt *hunt, const char *reproducer,
                           const char *folder)
{
    Arena *arena = changes->arena;
    Case subject = {.path = reproducer, .name = path_name(reproducer)};
    case_read(arena, &subject);
    Case *subjects = arena_alloc(arena, changes->count * sizeof *subjects);
    Cell *cells = arena_alloc(arena, changes->count * sizeof *cells);
    for (size_t i = 0; i < changes->count; i++) {
        subjects[i] = subject;
        subjects[i].name = format(arena, "cure-%zu", i);
        cells[i] = (Cell){.subject = &subjects[i], .lane = &changes->lanes[i]};
    }
    CellOptions options = {folder, .timeout = hunt->cell.timeout};
    const Result *runs = cells_run_isolated(arena, cells, changes->count, &options, hunt->jobs);
    Strings cures = {.arena = arena};
    for (size_t i = 0; i < changes->count; i++)
        if (runs[i].verdict.status == STATUS_PASS)
            strings_add(&cures, changes->labels.items[i]);
    return cures;
}

// Only those that differ in their options, which need nothing more to be set up.
static void add_variants(Changes *changes, const Hunt *hunt)
{
    Arena *arena = changes->arena;
    const Lane *lane = hunt->lane;
    Strings variants = definition_variants(arena, lane->runtime);
    for (size_t i = 0; i < variants.count; i++) {
        const char *label = format(arena, "%s:%s", lane->runtime->name, variants.items[i]);
        Lane other, changed = *lane;
        if (!lane_make(hunt->suite, lane->target, label, hunt->lane_options, &other, &(Error){0}))
            continue;
        const char *options = lane_get(arena, &other, KEY_OPTIONS);
        if (other.unavailable || equal(options, lane_get(arena, lane, KEY_OPTIONS)))
            continue;
        changed.settings = settings_copy(arena, &lane->settings);
        settings_set(arena, &changed.settings, KEY_OPTIONS, options);
        add_change(changes, format(arena, "-r %s", label), changed);
    }
}

const char *find_cure(Arena *arena, const Hunt *hunt, const char *reproducer, const char *folder)
{
    const Lane *lane = hunt->lane;
    const char *plain = lane_get(arena, lane, KEY_BISECT_GOOD);
    Changes broad = {arena, .labels.arena = arena}, narrow = broad;
    add_variants(&broad, hunt);
    if (*plain)
        add_change(&broad, plain, lane_with_flags(arena, lane, plain));
    Strings cures = try_changes(&broad, hunt, reproducer, folder);
    Strings flags = settings_words(arena, &lane->settings, KEY_BISECT_FLAGS);
    for (size_t i = 0; i < flags.count && strings_have(&cures, plain); i++) {
        const char *off = lane_flag_off(arena, lane, flags.items[i]);
        add_change(&narrow, off, lane_with_flags(arena, lane, off));
    }
    Strings each = try_changes(&narrow, hunt, reproducer, folder);
    strings_add_all(&each, cures.items);
    return each.count ? format(arena, "it passes with %s", strings_join(arena, &each, ", or with "))
                      : NULL;
}

Strings list_native_code(Arena *arena, const Hunt *hunt, const char *reproducer, const char *folder)
{
    Strings code = {.arena = arena};
    if (!hunt->generator->breakpoint)
        return code;
    // `debug` takes the lane of a cell whose case has the same extension.
    const char *path = format(arena, "%s/listing%s", folder, path_extension(reproducer));
    const char *command =
        format(arena, "%%{bringup} debug %s --break %s --batch > listing",
               shell_quote(arena, reproducer), shell_quote(arena, hunt->generator->breakpoint));
    Case subject = case_of_command(arena, path, command, 0);
    CellOptions options = {folder, hunt->cell.timeout, .keep = true};
    Result run =
        cell_run_isolated(arena, &(Cell){.subject = &subject, .lane = hunt->lane}, &options);
    Strings lines = split(arena, result_file(arena, &run, "listing"), "\n");
    for (size_t i = 0; i < lines.count && code.count < MOST_INSTRUCTIONS; i++) {
        const char *instruction = strstr(lines.items[i], ":\t");
        if (instruction)
            strings_add(&code, instruction + strlen(":\t"));
    }
    return code;
}
