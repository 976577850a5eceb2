#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "bisect/bisect.h"

#include <string.h>

// Either the case's sources are compiled with one set of flags or the other, or there are two
// builds already, and the case sees a mixture of them as %{root}.
typedef struct {
    Bisection *bisection;
    bool are_builds;
    Strings objects, sources;
} Objects;

static bool mix_builds(const Objects *objects, const char *key, const char *mixture, Error *error)
{
    Bisection *bisection = objects->bisection;
    Arena *arena = bisection->arena;
    if (!is_folder(mixture)) {
        Command copy_good = {
            .argv = WORDS("cp", "-RPp", "--", format(arena, "%s/.", bisection->good), mixture),
            .seconds = 3600};
        if (!process_check(arena, &copy_good, error))
            return false;
    }
    for (size_t i = 0; i < objects->objects.count; i++) {
        const char *name = objects->objects.items[i], *to = path_join(arena, mixture, name);
        const char *build = key[i] == '1' ? bisection->bad : bisection->good;
        remove_tree(to);
        if (!file_copy(path_join(arena, build, name), to, 1 << 30, error))
            return false;
    }
    bisection->options.worktree = mixture;
    return true;
}

static bool lane_for(const Objects *objects, const char *key, Lane *lane, Error *error)
{
    Bisection *bisection = objects->bisection;
    Text chosen = {.arena = bisection->arena};
    if (objects->are_builds) {
        if (!mix_builds(objects, key, path_join(chosen.arena, bisection->folder, "mixture"), error))
            return false;
        return trial_lane(bisection, lane, error);
    }
    for (size_t i = 0; i < objects->sources.count; i++)
        if (key[i] == '1')
            text_format(&chosen, ":%s:", objects->sources.items[i]);
    if (!trial_lane(bisection, lane, error))
        return false;
    return trial_split_compiles(
        bisection, lane, WORDS("objects", text_string(&chosen), bisection->good, bisection->bad),
        error);
}

static RunReport observe(void *context, const char *key, bool afresh)
{
    const Objects *objects = context;
    Lane lane;
    Error error;
    (void)afresh;
    if (!lane_for(objects, key, &lane, &error))
        return (RunReport){RUN_TROUBLE, .text = copy(objects->bisection->arena, error.text)};
    return trial_observe(objects->bisection, &lane, false);
}

static const char *label(void *context, const char *key)
{
    const Objects *objects = context;
    return subset_label(objects->bisection->arena, &objects->objects, key, "from the bad build");
}

static void list_differing(Objects *objects)
{
    Bisection *bisection = objects->bisection;
    Strings files = {.arena = bisection->arena};
    remove_tree(path_join(files.arena, bisection->folder, "mixture"));
    folder_walk(bisection->good, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = path_below(files.items[i], bisection->good),
                   *other = path_join(files.arena, bisection->bad, name);
        if (ends_with(name, ".o") && is_file(other) &&
            hash_file(0, other) != hash_file(0, files.items[i]))
            strings_add(&objects->objects, name);
    }
}

static bool list_compiled(Objects *objects)
{
    Bisection *bisection = objects->bisection;
    Arena *arena = bisection->arena;
    Lane lane;
    if (!lane_for(objects, "", &lane, &bisection->referee.error))
        return false;
    Result result = trial_run(bisection, &lane, &bisection->subject);
    Strings compiled = split(arena, result_file(arena, &result, "split/sources"), "\n");
    for (size_t i = 0; i < compiled.count; i++)
        strings_add_once(&objects->sources, compiled.items[i]);
    for (size_t i = 0; i < objects->sources.count; i++)
        strings_add(&objects->objects,
                    format(arena, "%.*so", (int)strlen(objects->sources.items[i]) - 1,
                           objects->sources.items[i]));
    return true;
}

bool bisect_objects(Bisection *bisection)
{
    Arena *arena = bisection->arena;
    bisection->good = text_or(bisection->good, "-O0");
    bisection->bad = text_or(bisection->bad, "-O2");
    Objects objects = {bisection,
                       is_folder(bisection->good) && is_folder(bisection->bad),
                       {.arena = arena},
                       {.arena = arena}};
    if (objects.are_builds)
        list_differing(&objects);
    else if (!list_compiled(&objects))
        return false;
    if (!objects.objects.count)
        return fail(&bisection->referee.error,
                    objects.are_builds ? "no .o file differs between the two builds"
                                       : "the case compiles no C source; give --good and "
                                         "--bad flags, or two build folders");
    trial_start(bisection, observe, label, &objects);
    bool good = trial_solve_subset(bisection, &objects.objects);
    remove_tree(path_join(arena, bisection->folder, "mixture"));
    return good;
}
