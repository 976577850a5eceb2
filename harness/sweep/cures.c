#include "base/path.h"
#include "base/pool.h"
#include "sweep/inquiry.h"

#include <string.h>

// So many flags are turned off at once, and then those of a group that cured something one by one.
enum { GROUP = 5 };

typedef struct {
    const char *label; // NULL for a group
    Lane lane;
    size_t first_flag;
    bool *passes; // beside the findings
} Change;

typedef struct {
    const Inquiries *inquiries;
    const bool *is_wanted; // beside the findings; NULL for all
    Change *items;
    size_t count;
} Changes;

static Change *add_change(Changes *changes, const char *label, Lane lane)
{
    Change *change = APPEND(changes->inquiries->arena, changes->items, changes->count);
    *change = (Change){label, .lane = lane};
    return change;
}

// Replies with a letter for each finding.
static const char *try_change(Arena *arena, size_t number, void *context)
{
    const Changes *changes = context;
    const Inquiries *inquiries = changes->inquiries;
    BatchSetting setting = inquiries->sweep->batches.setting;
    Checks checks = {0};
    Text letters = {.arena = arena};
    setting.lane = &changes->items[number].lane;
    setting.folder = format(arena, "%s/cure-%zu", setting.folder, number);
    for (size_t i = 0; i < inquiries->count; i++)
        if (!changes->is_wanted || changes->is_wanted[i])
            *APPEND(arena, checks.items, checks.count) = inquiries->items[i].check;
    const Answer *answer = batch_run(arena, &setting, checks, false).answers;
    for (size_t i = 0; i < inquiries->count; i++) {
        AnswerKind kind =
            !changes->is_wanted || changes->is_wanted[i] ? answer++->kind : CHECK_NOT_REACHED;
        text_add_char(&letters, kind == CHECK_HOLDS || kind == CHECK_NOT_COMPILED ? 'p' : '-');
    }
    return letters.bytes;
}

static void try_changes(Changes *changes)
{
    const Inquiries *inquiries = changes->inquiries;
    const char **replies = pool_map(inquiries->arena, inquiries->sweep->batches.jobs,
                                    changes->count, try_change, changes);
    for (size_t i = 0; i < changes->count; i++) {
        changes->items[i].passes = arena_alloc(inquiries->arena, inquiries->count * sizeof(bool));
        for (size_t at = 0; replies[i] && at < inquiries->count; at++)
            changes->items[i].passes[at] = replies[i][at] == 'p';
    }
}

// Only those that differ in their options, which need nothing more to be set up.
static void add_variants(Changes *changes)
{
    Arena *arena = changes->inquiries->arena;
    const Hunt *hunt = changes->inquiries->hunt;
    const Lane *lane = changes->inquiries->sweep->batches.setting.lane;
    Strings variants = definition_variants(arena, lane->runtime);
    for (size_t i = 0; i < variants.count; i++) {
        const char *label = format(arena, "%s:%s", lane->runtime->name, variants.items[i]);
        Lane other, changed = *lane;
        if (!lane_make(hunt->suite, lane->target, label, hunt->lane_options, &other, &(Error){0}))
            continue;
        const char *options = lane_get(arena, &other, KEY_OPTIONS);
        if (other.unavailable || equal(options, lane_get(arena, lane, KEY_OPTIONS)) ||
            (*options && equal(options, lane_get(arena, lane, KEY_BISECT_GOOD))))
            continue;
        changed.settings = settings_copy(arena, &lane->settings);
        settings_set(arena, &changed.settings, KEY_OPTIONS, options);
        add_change(changes, format(arena, "-r %s", label), changed);
    }
}

static bool cures_any(const Inquiries *inquiries, const bool *passes)
{
    return memchr(passes, true, inquiries->count) != NULL;
}

static Changes try_flags(const Inquiries *inquiries, const bool *is_wanted)
{
    Arena *arena = inquiries->arena;
    const Lane *lane = inquiries->sweep->batches.setting.lane;
    Strings flags = settings_words(arena, &lane->settings, KEY_BISECT_FLAGS);
    Changes groups = {inquiries, .is_wanted = is_wanted}, singles = groups;
    for (size_t i = 0; i < flags.count && cures_any(inquiries, is_wanted); i++) {
        flags.items[i] = lane_flag_off(arena, lane, flags.items[i]);
        if (i % GROUP == 0)
            add_change(&groups, NULL, *lane)->first_flag = i;
        Change *group = &groups.items[groups.count - 1];
        group->lane = lane_with_flags(arena, &group->lane, flags.items[i]);
    }
    try_changes(&groups);
    for (EACH(const Change, group, groups.items, groups.count))
        for (size_t i = group->first_flag; i < flags.count && i < group->first_flag + GROUP; i++)
            if (cures_any(inquiries, group->passes))
                add_change(&singles, flags.items[i], lane_with_flags(arena, lane, flags.items[i]));
    try_changes(&singles);
    return singles;
}

static void add_labels(const Changes *changes, size_t finding, Strings *labels)
{
    for (EACH(const Change, change, changes->items, changes->count))
        if (change->label && change->passes[finding])
            strings_add(labels, change->label);
}

// The findings share each run. One that passes there with no change has no cure to be told.
void find_cures(const Inquiries *inquiries)
{
    Arena *arena = inquiries->arena;
    const Lane *lane = inquiries->sweep->batches.setting.lane;
    const char *plain = lane_get(arena, lane, KEY_BISECT_GOOD);
    Changes broad = {.inquiries = inquiries};
    add_change(&broad, NULL, *lane);
    add_variants(&broad);
    if (*plain)
        add_change(&broad, plain, lane_with_flags(arena, lane, plain));
    if (broad.count == 1)
        return;
    try_changes(&broad);
    bool *is_wanted = arena_alloc(arena, inquiries->count * sizeof *is_wanted);
    for (size_t i = 0; i < inquiries->count && *plain; i++)
        is_wanted[i] = broad.items[broad.count - 1].passes[i] && !broad.items->passes[i];
    Changes narrow = try_flags(inquiries, is_wanted);
    for (size_t i = 0; i < inquiries->count; i++) {
        Strings labels = {.arena = arena};
        add_labels(&narrow, i, &labels);
        add_labels(&broad, i, &labels);
        Result *result = inquiries->items[i].result;
        if (broad.items->passes[i])
            continue;
        if (labels.count) {
            result->finding.cure =
                format(arena, "it passes with %s", strings_join(arena, &labels, ", or with "));
            continue;
        }
        for (size_t at = 1; at < broad.count; at++)
            strings_add(&labels, broad.items[at].label);
        result->explanation.evidence.remarks.arena = arena;
        strings_add(&result->explanation.evidence.remarks,
                    format(arena, "it does not pass with %s either",
                           strings_join(arena, &labels, ", or with ")));
    }
}
