#include "base/path.h"
#include "bisect/bisect.h"

#include <string.h>

typedef struct {
    Bisection *bisection;
    Strings names, removals; // side by side: a flag, and what takes it away
    const char *base;
} Flags;

static RunReport observe_flags(Bisection *bisection, const char *flags)
{
    Lane lane;
    Error error;
    if (!trial_lane(bisection, &lane, &error))
        return (RunReport){RUN_TROUBLE, .text = copy(bisection->arena, error.text)};
    lane = lane_with_flags(bisection->arena, &lane, flags);
    return trial_observe(bisection, &lane, false);
}

// A key says which flags are taken away, or else is "good".
static RunReport observe(void *context, const char *key, bool afresh)
{
    const Flags *flags = context;
    Text text = {.arena = flags->bisection->arena};
    (void)afresh;
    if (equal(key, "good"))
        return observe_flags(flags->bisection, flags->bisection->good);
    text_add(&text, flags->base);
    for (size_t i = 0; i < flags->removals.count; i++)
        if (key[i] == '1')
            text_format(&text, " %s", flags->removals.items[i]);
    return observe_flags(flags->bisection, text_string(&text));
}

static const char *label(void *context, const char *key)
{
    const Flags *flags = context;
    Arena *arena = flags->bisection->arena;
    const char *base = equal(key, "good") ? flags->bisection->good : flags->base;
    base = *base ? base : "the default";
    return strchr(key, '1')
               ? subset_label(arena, &flags->names, key, format(arena, "%s without", base))
               : base;
}

// gcc prints "  -fname  [enabled]" or "  -fname=[a|b]  a". Returns the flag that gives that state.
static const char *flag_in(Arena *arena, const char *line)
{
    Strings words = split(arena, line, " \t");
    if (words.count != 2 || !starts_with(words.items[0], "-f"))
        return NULL;
    const char *name = words.items[0], *state = words.items[1], *equals = strchr(name, '=');
    if (equals)
        return *state == '[' ? NULL
                             : format(arena, "%.*s%s", (int)(equals + 1 - name), name, state);
    if (equal(state, "[disabled]"))
        return starts_with(name, "-fno-") ? NULL : format(arena, "-fno-%s", name + strlen("-f"));
    return equal(state, "[enabled]") ? name : NULL;
}

static bool list_gcc_flags(Flags *flags, const Lane *lane, Error *error)
{
    Bisection *bisection = flags->bisection;
    Arena *arena = bisection->arena;
    const char *command = format(
        arena, "%%cc -c %s -Q --help=optimizers > good && %%cc -c %s -Q --help=optimizers > bad",
        bisection->good, bisection->bad);
    Case query =
        case_of_command(arena, path_join(arena, bisection->folder, "flags.test"), command, 0);
    Result result = trial_run(bisection, lane, &query);
    char *good = result_file(arena, &result, "good"), *bad = result_file(arena, &result, "bad");
    if (result.verdict.status != STATUS_PASS || !good || !bad)
        return fail(error,
                    "cannot list the compiler's optimisation flags (%s); this needs gcc, and "
                    "`bisect passes` is for clang\n%.500s",
                    result.verdict.reason, text_or(result.verdict.output, ""));
    Strings suspects = settings_words(arena, &lane->settings, KEY_BISECT_SUSPECTS),
            off = split(arena, good, "\n"), on = split(arena, bad, "\n");
    // Where several flags each cure it, one that says what the program may do tells the most.
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < on.count && i < off.count; i++) {
            const char *name = flag_in(arena, on.items[i]), *removal = flag_in(arena, off.items[i]);
            if (name && removal && !equal(name, removal) &&
                strings_have(&suspects, name) == !pass) {
                strings_add(&flags->names, name);
                strings_add(&flags->removals, removal);
            }
        }
    return true;
}

static void list_runtime_flags(Flags *flags, const Lane *lane)
{
    Arena *arena = flags->bisection->arena;
    flags->names = settings_words(arena, &lane->settings, KEY_BISECT_FLAGS);
    for (size_t i = 0; i < flags->names.count; i++)
        strings_add(&flags->removals, lane_flag_off(arena, lane, flags->names.items[i]));
}

static bool search(Flags *flags, const Lane *lane, bool is_c)
{
    Bisection *bisection = flags->bisection;
    Arena *arena = bisection->arena;
    Referee *referee = &bisection->referee;
    size_t count = flags->names.count;
    char *none = arena_alloc(arena, count + 1), *all = arena_alloc(arena, count + 1);
    for (size_t i = 0; i < count; i++) {
        none[i] = '0';
        all[i] = '1';
    }
    trial_start(bisection, observe, label, flags);
    if (!referee_ends(referee, "good", none))
        return false;
    Side without_any = count ? referee_verify(referee, all) : SIDE_AFTER;
    // From here on the change that is looked for is the removal, which goes the other way.
    referee->fixed = !referee->fixed;
    if (without_any == SIDE_STOP)
        return false;
    if (without_any == SIDE_BEFORE) {
        if (!trial_solve_subset(bisection, &flags->names))
            return false;
    } else {
        text_format(&bisection->notes,
                    "No flag does it: with all %zu that differ taken away, it %s.\n", count,
                    without_any == SIDE_SKIP ? "fails in another way" : "is as before");
    }
    Strings suspects = settings_words(arena, &lane->settings, KEY_BISECT_SUSPECTS);
    for (size_t i = 0; i < bisection->culprits.count; i++)
        if (strings_have(&suspects, bisection->culprits.items[i]))
            text_format(&bisection->notes,
                        "The program itself looks at fault: %s only lets the compiler rely on a "
                        "rule of C.\n",
                        bisection->culprits.items[i]);
    if (is_c)
        trial_sanitise(bisection, referee->fixed ? bisection->bad : bisection->good);
    return true;
}

bool bisect_flags(Bisection *bisection)
{
    Arena *arena = bisection->arena;
    Lane lane;
    if (!trial_lane(bisection, &lane, &bisection->referee.error))
        return false;
    bool is_c = !*lane_get(arena, &lane, KEY_BISECT_FLAGS);
    if (is_c && *lane_get(arena, &lane, KEY_BINARY))
        return fail(
            &bisection->referee.error,
            "%s declares no flags; give its runtime.ini 'bisect-flags' and 'bisect-flag-off'",
            lane.label);
    bisection->good = bisection->good ? bisection->good : lane_get(arena, &lane, KEY_BISECT_GOOD);
    bisection->bad = bisection->bad ? bisection->bad : lane_get(arena, &lane, KEY_BISECT_BAD);
    Flags flags = {bisection, {.arena = arena}, {.arena = arena}, bisection->bad};
    if (!is_c)
        list_runtime_flags(&flags, &lane);
    else if (!list_gcc_flags(&flags, &lane, &bisection->referee.error))
        return false;
    return search(&flags, &lane, is_c);
}
