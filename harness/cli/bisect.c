#include "bisect/bisect.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/suggest.h"
#include "base/system.h"
#include "cli/outputs.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// What `git bisect run` takes for "skip this commit", and for "stop".
enum { EXIT_SKIP = 125, EXIT_ABORT = 255 };

static const struct {
    const char *name, *noun;
    bool (*search)(Bisection *bisection);
} modes[] = {
    {"commits", "commit", bisect_commits}, {"flags", "flag", bisect_flags},
    {"passes", "pass", bisect_passes},     {"objects", "object", bisect_objects},
    {"methods", "method", bisect_methods}, {"check", NULL, NULL},
};

static bool choose(Invocation *invocation, Bisection *bisection, size_t *mode)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const Selection *selection = &invocation->selection;
    Strings names = {.arena = arena};
    if (selection->paths.count != 2 || selection->targets.count != 1 ||
        selection->runtimes.count > 1)
        return fail(error, "give a mode, one case and one target: bringup bisect "
                           "commits|flags|passes|objects|methods CASE -t TARGET");
    for (*mode = 0; *mode < COUNT(modes) && !equal(modes[*mode].name, selection->paths.items[0]);
         ++*mode)
        strings_add(&names, modes[*mode].name);
    if (*mode == COUNT(modes))
        return fail(error, "unknown mode '%s'; %s", selection->paths.items[0],
                    suggest(arena, selection->paths.items[0], &names));
    bisection->target = suite_find(&invocation->suite, TARGET, selection->targets.items[0], error);
    if (!bisection->target)
        return false;
    const Case *subject = catalogue_one(&invocation->suite, selection->paths.items[1], error);
    if (!subject)
        return false;
    bisection->subject = *subject;
    bisection->subject.retries = 0;
    bisection->options = selection->lane;
    bool wants_clang =
        modes[*mode].search == bisect_passes && equal(bisection->subject.runtime, "c");
    bisection->runtime = wants_clang ? "c:clang" : subject->runtime;
    if (selection->runtimes.count)
        bisection->runtime = selection->runtimes.items[0];
    return true;
}

// The same command, in the same place, on the same case, comes back to the same folder. A log that
// is still called "unfinished" there is taken up.
static int open_folder(Invocation *invocation, const char *given, Bisection *bisection)
{
    Arena *arena = invocation->arena;
    uint64_t hash = hash_file(hash_text(0, path_absolute(arena, "")), bisection->subject.path);
    for (char **word = invocation->argv + 1; *word; word++)
        hash = equal(*word, "--json") ? hash : hash_text(hash, *word);
    const char *name = format(arena, "bisect-%016" PRIx64, hash);
    bisection->folder = path_absolute(
        arena,
        path_join(arena, given ? given : path_join(arena, invocation->suite.cache, "searches"),
                  name));
    bisection->referee.log = path_join(arena, bisection->folder, "unfinished.jsonl");
    if (!folder_make(bisection->folder, &invocation->error))
        return -1;
    return file_lock(path_join(arena, bisection->folder, "lock"), 0, &invocation->error);
}

static void print_answer(const Bisection *bisection, size_t mode, const char *log)
{
    const Referee *referee = &bisection->referee;
    size_t count = bisection->culprits.count;
    bool is_ordered = modes[mode].search == bisect_commits || modes[mode].search == bisect_passes;
    if (count && !bisection->exact)
        printf(is_ordered
                   ? "It is one of these %zu; the steps that could tell them apart were skipped:\n"
                   : "These %zu are enough; the steps that could show fewer to be were skipped:\n",
               count);
    else if (count && referee->fixed)
        printf(count > 1 ? "These %ss mend it together:\n" : "This %s mends it:\n",
               modes[mode].noun);
    else if (count)
        printf(count > 1 ? "These %ss are to blame together:\n" : "This %s is to blame:\n",
               modes[mode].noun);
    for (size_t i = 0; i < count; i++)
        printf("  %s\n", bisection->culprits.items[i]);
    printf("%s%zu steps; it failed in %zu of %zu runs where it could, so confidence is %.1f%%. The "
           "log is %s\n",
           text_string(&bisection->notes), referee->steps, referee->failures, referee->runs,
           (double)(int)(referee_confidence(referee) * 1000) / 10, log);
}

static void print_json(const Bisection *bisection, bool found, const char *log)
{
    const Referee *referee = &bisection->referee;
    json_t *json =
        json_pack("{sosIsbsb}", "culprits", found ? json_texts(&bisection->culprits) : json_array(),
                  "steps", (json_int_t)referee->steps, "exact", found && bisection->exact, "flaky",
                  referee_is_flaky(referee));
    if (found)
        json_object_set_new(json, "confidence", json_real(referee_confidence(referee)));
    json_set_text(json, "notes", found ? text_string(&bisection->notes) : referee->error.text);
    json_set_text(json, "log", log);
    cli_print_json(json);
}

static int search(Bisection *bisection, size_t mode, bool json)
{
    Referee *referee = &bisection->referee;
    bool found = modes[mode].search(bisection),
         resumable = !found && (referee->troubled || signals_interrupted());
    const char *log =
        resumable ? referee->log : path_join(bisection->arena, bisection->folder, "steps.jsonl");
    rename(referee->log, log);
    if (json)
        print_json(bisection, found, log);
    else if (found)
        print_answer(bisection, mode, log);
    if (found)
        return bisection->exact ? 0 : EXIT_UNEXPECTED;
    if (resumable) {
        error_set(&referee->error, "%s; the same command will resume", referee->error.text);
        return cli_fail(&referee->error, EXIT_TROUBLE);
    }
    bool undecided = referee->error.kind == ERROR_UNDECIDED;
    return cli_fail(&referee->error, undecided ? EXIT_UNEXPECTED : EXIT_USAGE);
}

static int check(Bisection *bisection)
{
    RunReport seen = bisect_try_tree(bisection, path_absolute(bisection->arena, "."), true);
    if (equal(seen.text, BUILD_FAILED))
        seen.kind = RUN_UNTESTABLE;
    printf("%s%s\n", (const char *[]){"passes", "fails: ", "skipped: ", "no verdict: "}[seen.kind],
           text_or(seen.text, ""));
    if (seen.kind <= RUN_FAILED)
        return (seen.kind == RUN_FAILED) != bisection->referee.fixed;
    return seen.kind == RUN_UNTESTABLE ? EXIT_SKIP : EXIT_ABORT;
}

int command_bisect(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Bisection bisection = {arena,
                           &invocation->suite,
                           .timeout = DEFAULT_TIMEOUT,
                           .announce = cli_announce,
                           .culprits.arena = arena,
                           .notes.arena = arena};
    const char *output = NULL;
    bool json = false;
    const Option table[] = {
        {"--good", 0, "REV|FLAGS", "where the case passes", .text = &bisection.good},
        {"--bad", 0, "REV|FLAGS", "where it fails", .text = &bisection.bad},
        {"--repo", 0, "DIR", "the git repository (default: this one)",
         .text = &bisection.repository},
        {"--build", 0, "CMD", "builds a commit, in the work tree that is %{root}",
         .text = &bisection.build},
        {"--cc", 0, "COMMAND", "use this C compiler, which may be in %{root}",
         .text = &invocation->selection.lane.cc},
        {"--fixed", 0, NULL, "look for what cured it", .flag = &bisection.referee.fixed},
        {"--timeout", 0, "S", "seconds a run, before the target's scale (default: 30)",
         .number = &bisection.timeout},
        {"--output", 'o', "DIR", "keep the search's folder here (default: in the cache)",
         .text = &output},
        {"--json", 0, NULL, "print JSON", .flag = &json},
        {0},
    };
    size_t mode = 0;
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    int lock = -1;
    if (choose(invocation, &bisection, &mode))
        lock = open_folder(invocation, output, &bisection);
    if (lock < 0)
        return cli_fail(&invocation->error, mode == COUNT(modes) - 1 ? EXIT_ABORT : EXIT_USAGE);
    signals_catch_interrupts();
    system_adopt_orphans();
    int status = modes[mode].search ? search(&bisection, mode, json) : check(&bisection);
    bisection_end(&bisection);
    system_kill_children();
    close(lock);
    fflush(stdout);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
