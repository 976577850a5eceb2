#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "base/signals.h"
#include "bisect/bisect.h"

#include <stdlib.h>
#include <string.h>

enum { GIT_PATIENCE = 1800, BUILD_PATIENCE = 12 * 3600, HASH_DIGITS = 40 };

typedef struct {
    Bisection *bisection;
    const char *tree;
    const char *built; // the commit that the tree is a build of; or NULL
} History;

// Its output, both streams; whether it succeeded is in *good.
static char *git(Arena *arena, const char *folder, const char *const *arguments, bool *good)
{
    Strings argv = strings_of(arena, WORDS("env", "-u", "GIT_DIR", "-u", "GIT_WORK_TREE", "-u",
                                           "GIT_INDEX_FILE", "LC_ALL=C", "git", "-C", folder));
    strings_add_all(&argv, arguments);
    Outcome outcome;
    Error error;
    bool started = process_run(arena, &(Command){.argv = argv.items, .seconds = GIT_PATIENCE},
                               &outcome, &error);
    *good = started && outcome_succeeded(&outcome);
    return trim(copy(arena, started ? outcome.output : error.text));
}

static const char *with_root(Arena *arena, const char *text, const char *tree)
{
    const char *mark = strstr(text, "%{root}");
    return mark
               ? format(arena, "%.*s%s%s", (int)(mark - text), text, tree, mark + strlen("%{root}"))
               : text;
}

static RunReport build_tree(Bisection *bisection, const char *tree)
{
    Arena *arena = bisection->arena;
    Command command = {
        .argv = WORDS("bash", "-c", with_root(arena, bisection->build, shell_quote(arena, tree))),
        .folder = tree,
        .seconds = BUILD_PATIENCE,
        .keep_limit = 1 << 20};
    Outcome outcome;
    Error error;
    bool started = process_run(arena, &command, &outcome, &error);
    if (signals_interrupted())
        return (RunReport){RUN_TROUBLE, .text = "interrupted"};
    if (!started)
        return (RunReport){RUN_TROUBLE, .text = copy(arena, error.text)};
    file_write(path_join(arena, bisection->folder, "build.log"), outcome.output,
               outcome.output_size, &error);
    if (outcome_succeeded(&outcome))
        return (RunReport){.kind = RUN_PASSED};
    const char *last = strrchr(
        trim(format(arena, "\n\n%s", printable(arena, outcome.output, outcome.output_size))), '\n');
    return (RunReport){RUN_UNTESTABLE, .text = format(arena, "it does not build (%s)%s%.120s",
                                                      outcome_describe(arena, &outcome),
                                                      last ? ": " : "", last ? last + 1 : "")};
}

RunReport bisect_try_tree(Bisection *bisection, const char *tree, bool build)
{
    Arena *arena = bisection->arena;
    RunReport built =
        build && bisection->build ? build_tree(bisection, tree) : (RunReport){.kind = RUN_PASSED};
    Strings *roots = &bisection->options.runtime_roots;
    Lane lane;
    Error error;
    if (built.kind != RUN_PASSED)
        return built;
    bisection->options.worktree = tree;
    for (size_t i = 0; i < roots->count; i++)
        roots->items[i] = with_root(arena, roots->items[i], tree);
    if (!trial_lane(bisection, &lane, &error))
        return (RunReport){RUN_UNTESTABLE, .text = copy(arena, error.text)};
    lane.state.rebuild = (int)bisection->referee.steps + 1;
    return trial_observe(bisection, &lane, true);
}

// Builds follow one another, as a developer's do, but those that the answer rests on start clean.
static RunReport observe(void *context, const char *commit, bool afresh)
{
    History *history = context;
    Arena *arena = history->bisection->arena;
    bool good = true, build = afresh || !equal(history->built, commit);
    const char *output = build ? git(arena, history->tree,
                                     WORDS("checkout", "-q", "--force", "--detach", commit), &good)
                               : "";
    if (good && afresh)
        output = git(arena, history->tree, WORDS("clean", "-qffdx"), &good);
    if (!good)
        return (RunReport){RUN_TROUBLE, .text = output};
    RunReport seen = bisect_try_tree(history->bisection, history->tree, build);
    history->built = seen.kind <= RUN_FAILED ? copy(arena, commit) : NULL;
    return seen;
}

static const char *label(void *context, const char *commit)
{
    const History *history = context;
    bool good;
    const char *line =
        git(history->bisection->arena, history->tree,
            WORDS("log", "-1", "--no-show-signature", "--format=%h %s", commit), &good);
    return printable(history->bisection->arena, line, strnlen(line, 72));
}

static bool is_hash(const char *line)
{
    return strspn(line, "0123456789abcdef") >= HASH_DIGITS;
}

// Leaves git's last words in the culprits: the first commit that is after, or all that may be.
static bool follow_git(History *history, const char *before, const char *after)
{
    static const char *const words[] = {"good", "bad", "skip"};
    Bisection *bisection = history->bisection;
    Arena *arena = bisection->arena;
    bool good;
    char *said = git(arena, history->tree,
                     WORDS("bisect", "start", "--no-checkout", after, before, "--"), &good);
    while (good && starts_with(said, "Bisecting:")) {
        const char *roughly = strstr(said, "(roughly "),
                   *commit = git(arena, history->tree, WORDS("rev-parse", "BISECT_HEAD"), &good);
        Side side = referee_side(&bisection->referee, commit,
                                 roughly ? strtoul(roughly + strlen("(roughly "), NULL, 10) : 0);
        if (side == SIDE_STOP)
            return false;
        said = git(arena, history->tree, WORDS("bisect", words[side], commit), &good);
        said = strstr(said, "Bisecting:") && starts_with(said, "Warning:")
                   ? strstr(said, "Bisecting:")
                   : said;
    }
    bisection->exact = is_hash(said);
    bisection->culprits.count = 0;
    char *cursor = copy(arena, said);
    bool names_commits = bisection->exact || strstr(said, "could be any of");
    for (const char *line; names_commits && (line = next_line(&cursor));) {
        if (!is_hash(line))
            continue;
        strings_add(&bisection->culprits, copy_bytes(arena, line, strcspn(line, " ")));
        if (bisection->exact)
            break;
    }
    if (!bisection->culprits.count)
        return fail_as(&bisection->referee.error, ERROR_UNDECIDED,
                       "cannot tell: git bisect says: %s", said);
    return true;
}

// The newest culprit must be after, and each commit just outside them all must not be.
static Side verify(History *history, const char *after)
{
    Bisection *bisection = history->bisection;
    Arena *arena = bisection->arena;
    bool good;
    Strings parents = {.arena = arena};
    const char *newest = git(arena, history->tree, WORDS("rev-parse", "refs/bisect/bad"), &good);
    Side side = referee_verify(&bisection->referee, good ? newest : after);
    for (size_t i = 0; i < bisection->culprits.count; i++) {
        Strings own = split_words(
            arena,
            git(arena, history->tree,
                WORDS("rev-parse", format(arena, "%s^@", bisection->culprits.items[i])), &good));
        for (size_t j = 0; j < own.count; j++)
            if (!strings_have(&bisection->culprits, own.items[j]))
                strings_add_once(&parents, own.items[j]);
    }
    for (size_t i = 0; i < parents.count && side == SIDE_AFTER; i++) {
        Side parent = referee_verify(&bisection->referee, parents.items[i]);
        if (parent == SIDE_STOP)
            return SIDE_STOP;
        if (parent == SIDE_AFTER)
            return SIDE_BEFORE;
    }
    return side;
}

static bool search(History *history, const char *before, const char *after)
{
    Bisection *bisection = history->bisection;
    trial_start(bisection, observe, label, history);
    if (!referee_ends(&bisection->referee, before, after))
        return false;
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        if (!follow_git(history, before, after))
            return false;
        Side side = verify(history, after);
        for (size_t i = 0; side == SIDE_AFTER && i < bisection->culprits.count; i++)
            text_format(&bisection->notes, "%s\n", label(history, bisection->culprits.items[i]));
        if (side == SIDE_STOP || side == SIDE_AFTER)
            return side == SIDE_AFTER;
    }
    return solve_failed(&bisection->referee);
}

bool bisect_commits(Bisection *bisection)
{
    Arena *arena = bisection->arena;
    Error *error = &bisection->referee.error;
    if (!bisection->good || !bisection->bad)
        return fail(error, "bisect commits needs --good REV and --bad REV");
    const char *repository = text_or(bisection->repository, "."),
               *ends[] = {bisection->good, bisection->bad};
    bool good;
    for (size_t i = 0; i < COUNT(ends); i++) {
        const char *hash = git(arena, repository,
                               WORDS("rev-parse", "-q", "--verify", "--end-of-options",
                                     format(arena, "%s^{commit}", ends[i])),
                               &good);
        if (!good)
            return fail(error, "%s has no commit '%s'; check --repo, --good and --bad%s%s",
                        repository, ends[i], *hash ? ": " : "", hash);
        ends[i] = hash;
    }
    // Looking for a cure, people call the old, failing commit either of the two.
    git(arena, repository, WORDS("merge-base", "--is-ancestor", ends[1], ends[0]), &good);
    bool swapped = good && bisection->referee.fixed;
    if (good && !swapped)
        return fail(
            error, "--bad is not newer than --good; swap them, or give --fixed to look for a cure");
    // A clone that shares the objects leaves even the user's .git as it was.
    History history = {bisection, .tree = path_join(arena, bisection->folder, "tree")};
    const char *objects = git(
        arena, repository, WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"), &good);
    remove_tree(history.tree);
    const char *said =
        git(arena, bisection->folder,
            WORDS("clone", "-q", "--shared", "--no-checkout", "--", objects, "tree"), &good);
    if (good)
        good = search(&history, ends[swapped], ends[!swapped]);
    else
        error_set(error, "cannot make a work tree: %s", said);
    remove_tree(history.tree);
    return good;
}
