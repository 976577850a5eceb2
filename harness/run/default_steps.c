#include "run/default_steps.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "run/expected.h"
#include "suite/dejagnu.h"

#include <stdlib.h>
#include <string.h>

enum { TEXT_LIMIT = 16 << 20 };

// Of files in the work folder, after %t.
#define OUTPUT_ENDING ".out"
#define RESULTS_ENDING ".xml"

typedef struct {
    Arena *arena;
    const Case *subject;
    Workspace *workspace;
    Bindings bindings;
    Script *script;
    Error *error;
    bool has_failed;
} Maker;

static const char *suite_value(const Maker *maker, SuiteKey key)
{
    return test_suite_get(maker->subject->tests, key, &maker->workspace->features);
}

static const char *substituted(Maker *maker, const char *text, const Bindings *bindings)
{
    const char *command =
        substitute(maker->arena, text, &maker->workspace->settings, bindings, maker->error);
    if (!command)
        maker->has_failed = true;
    return text_or(command, "");
}

// The key as shell code, with its substitutions made. Of a key that adds up, all of its values.
static const char *suite_code(Maker *maker, SuiteKey key)
{
    const TestSuite *tests = maker->subject->tests;
    bool adds = key == SUITE_ENVIRONMENT || key == SUITE_CFLAGS || key == SUITE_LIBS;
    const SuiteSetting *last = test_suite_find(tests, key, &maker->workspace->features);
    Strings pieces = {.arena = maker->arena};
    for (const SuiteSetting *each = adds && last ? tests->settings : last;
         each && each <= last && !maker->has_failed; each++) {
        TestSuite alone = {.settings = (SuiteSetting *)each, .count = 1};
        if (!test_suite_find(&alone, key, &maker->workspace->features))
            continue;
        maker->bindings.items[0].value = path_folder(maker->arena, each->file);
        strings_add(&pieces, substituted(maker, each->value, &maker->bindings));
        if (maker->has_failed)
            error_set_at(maker->error, path_shown(maker->arena, each->file), each->line, 1, "%s",
                         maker->error->text);
    }
    return strings_join(maker->arena, &pieces, " ");
}

static void add_step(Maker *maker, const char *command, const char *failure, const char *xfail)
{
    *APPEND(maker->arena, maker->script->steps, maker->script->count) =
        (Step){.command = command, .failure = failure, .xfail = xfail};
}

static const char *helper(const Maker *maker, const char *verb)
{
    return workspace_helper(maker->arena, maker->workspace, verb);
}

static const char *temp_file(const Maker *maker, const char *ending)
{
    return shell_quote(maker->arena, format(maker->arena, "%s%s", maker->workspace->temp, ending));
}

static void add_words(Text *command, const char *words)
{
    if (*words)
        text_format(command, " %s", words);
}

// `more` is shell words.
static const char *build_command(Maker *maker, const char *more, bool links)
{
    Arena *arena = maker->arena;
    Text command = {.arena = arena};
    Strings sources =
        test_suite_words(arena, maker->subject->tests, SUITE_SOURCES, &maker->workspace->features);
    text_add(&command, helper(maker, "compile"));
    if (sources.count || *more)
        add_words(&command, shell_quote(arena, maker->workspace->source));
    for (size_t i = 0; i < sources.count && links; i++)
        add_words(&command, shell_quote(arena, path_join(arena, maker->subject->tests->folder,
                                                         sources.items[i])));
    add_words(&command, suite_code(maker, SUITE_CFLAGS));
    add_words(&command, more);
    if (links)
        add_words(&command, suite_code(maker, SUITE_LIBS));
    return command.bytes;
}

static const char *with_environment(Maker *maker, const char *verb)
{
    Text command = {.arena = maker->arena};
    Strings variables = {.arena = maker->arena};
    if (!shell_split(suite_code(maker, SUITE_ENVIRONMENT), &variables) && !maker->has_failed) {
        maker->has_failed = true;
        error_set(maker->error, "%s: 'environment' must be NAME=VALUE words; quote each value",
                  path_shown(maker->arena, maker->subject->tests->path));
    }
    text_add(&command, helper(maker, verb));
    for (size_t i = 0; i < variables.count; i++)
        text_format(&command, " -e %s", shell_quote(maker->arena, variables.items[i]));
    return command.bytes;
}

// A script that runs in the copy is named as its own driver would name it, relative to there.
static const char *test_word(const Maker *maker, const char *folder)
{
    const char *copied = path_join(maker->arena, maker->script->copy.folder,
                                   case_file_name(maker->arena, maker->subject));
    return path_below(copied, folder) ? path_below(copied, folder) : copied;
}

static const char *run_command(Maker *maker)
{
    Arena *arena = maker->arena;
    const char *working = suite_value(maker, SUITE_WORKING_FOLDER),
               *test = maker->workspace->source;
    Text command = {.arena = arena};
    if (*working) {
        const char *folder = maker->script->copy.folder;
        if (!equal(working, "."))
            folder = path_join(arena, folder, working);
        test = test_word(maker, folder);
        text_format(&command, "cd %s && ", shell_quote(arena, folder));
    }
    bind_word(arena, &maker->bindings, "{test}", test);
    bind_code(arena, &maker->bindings, "exec", with_environment(maker, "exec"));
    bind_code(arena, &maker->bindings, "run", with_environment(maker, "run"));
    if (*suite_value(maker, SUITE_RUN)) {
        text_format(&command, "{ %s; }", suite_code(maker, SUITE_RUN));
        return command.bytes;
    }
    text_add(&command, with_environment(maker, "exec"));
    add_words(&command, suite_code(maker, SUITE_OPTIONS));
    if (maker->script->protocol == PROTOCOL_MONO_REGRESSION)
        add_words(&command, "--regression");
    if (*working && !*workspace_get(arena, maker->workspace, KEY_COMPILE))
        add_words(&command, shell_quote(arena, test));
    if (*suite_value(maker, SUITE_ARGUMENTS))
        text_format(&command, " -- %s", suite_code(maker, SUITE_ARGUMENTS));
    return command.bytes;
}

static void add_dejagnu_run(Maker *maker, const Dejagnu *plan)
{
    Arena *arena = maker->arena;
    const char *out = temp_file(maker, OUTPUT_ENDING), *run = run_command(maker);
    if (plan->output)
        run = format(arena, "{ %s; } 2>&1 | tee %s", run, out);
    if (plan->must_fail)
        add_step(maker, format(arena, "! { %s; }", run), "dg-shouldfail wants the program to fail",
                 plan->run_xfail);
    else
        add_step(maker, run, "the program failed", plan->run_xfail);
    if (!plan->output)
        return;
    // The line break makes even an empty output something that grep tries.
    const char *pattern = shell_quote(arena, format(arena, "(?s)%s", plan->output));
    add_step(maker,
             format(arena,
                    "test -s %s || echo >%s; grep -aPzq -e %s %s || { printf 'expected: %%s\\n' "
                    "%s; false; }",
                    out, out, pattern, out, shell_quote(arena, plan->output)),
             "the output does not match dg-output", plan->output_xfail);
}

// DejaGnu fails a test for any diagnostic that it does not prune. Clang's are about the target's flags.
static void add_dejagnu_build(Maker *maker, const Dejagnu *plan)
{
    Arena *arena = maker->arena;
    const char *log = temp_file(maker, ".log");
    const char *build = build_command(maker, shell_join(arena, plan->options.items),
                                      plan->action != DEJAGNU_COMPILE);
    add_step(maker, format(arena, "%s 2>&1 | tee %s", build, log), "the build failed",
             plan->build_xfail);
    add_step(maker,
             format(arena,
                    "test ! -s %s || awk '/(arning|rror):/ && !/is dangerous|will always fail|"
                    "executable stack|RWX permissions|"
                    "input file unused|unused-command-line-argument/ { exit 1 }' %s",
                    log, log),
             "the compiler printed excess errors", plan->build_xfail);
}

static void add_dejagnu_steps(Maker *maker)
{
    Arena *arena = maker->arena;
    const Workspace *workspace = maker->workspace;
    const char *text = file_read(arena, workspace->source, TEXT_LIMIT, NULL, maker->error);
    if (!text) {
        maker->has_failed = true;
        return;
    }
    const char *flags = format(arena, "%s %s", workspace_get(arena, workspace, KEY_CFLAGS),
                               suite_code(maker, SUITE_CFLAGS));
    Dejagnu plan = dejagnu_read(arena, text, &workspace->settings, &workspace->features, flags);
    maker->script->unsupported = plan.unsupported;
    maker->script->timeout_factor = plan.timeout_factor;
    if (plan.timeout)
        maker->script->timeout = plan.timeout;
    for (size_t i = 0; i < plan.sources.count; i++)
        strings_add(&plan.options,
                    path_join(arena, path_folder(arena, workspace->source), plan.sources.items[i]));
    if (plan.action == DEJAGNU_COMPILE)
        strings_add(&plan.options, "-c");
    add_dejagnu_build(maker, &plan);
    if (plan.action == DEJAGNU_RUN)
        add_dejagnu_run(maker, &plan);
}

static void add_comparison(Maker *maker, Expected expected)
{
    Arena *arena = maker->arena;
    if (!file_check_ordinary(expected.path, maker->error)) {
        maker->has_failed = true;
        return;
    }
    if (!is_file(expected.path)) {
        maker->has_failed = true;
        error_set(maker->error, "%s: this link leads to no file; mend it, or remove it",
                  expected.path);
        return;
    }
    const char *run = run_command(maker);
    bind_word(arena, &maker->bindings, "{expected}", expected.path);
    bind_code(arena, &maker->bindings, "exec", run);
    add_step(maker, substituted(maker, expected.command, &maker->bindings), "the program failed",
             NULL);
    add_step(maker,
             substituted(maker,
                         "sed '1s/^\xef\xbb\xbf//' %{expected} | "
                         "diff -au --strip-trailing-cr --label expected --label actual - %t.out",
                         &maker->bindings),
             format(arena, "the output differs from %s", path_name(expected.path)), NULL);
}

// Extends the command so that it leaves in a file what the protocol reads.
static const char *keeping_results(Maker *maker, const char *run)
{
    Arena *arena = maker->arena;
    Protocol protocol = maker->script->protocol;
    if (protocol == PROTOCOL_NONE || protocol == PROTOCOL_AUTOMAKE ||
        (protocol == PROTOCOL_MAYBE_TAP && !maker->subject->mentions_tap))
        return run;
    const char *ending = protocol == PROTOCOL_JUNIT ? RESULTS_ENDING : OUTPUT_ENDING;
    const char *out = temp_file(maker, ending);
    maker->script->results = format(arena, "%s%s", maker->workspace->temp, ending);
    if (protocol == PROTOCOL_JUNIT)
        return run;
    // tee goes on reading when the file is full, so that endless TAP is a hang and fills no disk.
    if (protocol == PROTOCOL_TAP)
        return format(arena, "%s | (ulimit -f %d; trap '' XFSZ; tee %s; true) >/dev/null 2>&1", run,
                      RESULTS_LIMIT / 1024, out);
    return format(arena, "%s%s | tee %s", run, protocol == PROTOCOL_MAYBE_TAP ? "" : " 2>&1", out);
}

static void add_plain_steps(Maker *maker)
{
    Protocol *protocol = &maker->script->protocol;
    Expected expected = {0};
    if (*protocol == PROTOCOL_MAYBE_TAP || *protocol == PROTOCOL_NONE)
        expected = expected_find(maker->arena, maker->workspace);
    if (!*suite_value(maker, SUITE_RUN)) {
        add_step(maker, build_command(maker, "", true), "the build failed", NULL);
        maker->script->steps[0].only_builds = true;
    }
    if (expected.path) {
        *protocol = PROTOCOL_NONE;
        add_comparison(maker, expected);
        return;
    }
    add_step(maker, keeping_results(maker, run_command(maker)), "the program failed", NULL);
}

static Protocol choose_protocol(const Maker *maker)
{
    static const char *const names[] = {
        [PROTOCOL_NONE] = "exit",         [PROTOCOL_TAP] = "tap",
        [PROTOCOL_AUTOMAKE] = "automake", [PROTOCOL_MONO_REGRESSION] = "mono-regression",
        [PROTOCOL_JUNIT] = "junit",       [PROTOCOL_PATTERNS] = "patterns",
        [PROTOCOL_GO_TEST] = "go-test"};
    for (Protocol protocol = 0; protocol < COUNT(names); protocol++)
        if (equal(names[protocol], suite_value(maker, SUITE_PROTOCOL)))
            return protocol;
    if (*suite_value(maker, SUITE_TEST_FAILS))
        return PROTOCOL_PATTERNS;
    return ends_with(maker->workspace->source, ".t") ? PROTOCOL_TAP : PROTOCOL_MAYBE_TAP;
}

static void use_suite(Maker *maker)
{
    Arena *arena = maker->arena;
    const TestSuite *tests = maker->subject->tests;
    Workspace *workspace = maker->workspace;
    const char *name = path_name(workspace->source);
    workspace->settings = settings_copy(arena, &workspace->settings);
    if (*suite_value(maker, SUITE_CHILDREN))
        parse_flag(suite_value(maker, SUITE_CHILDREN), &workspace->state.follows_children);
    settings_add(arena, &workspace->settings, KEY_SYSROOT_ALLOWS,
                 suite_value(maker, SUITE_SYSROOT_ALLOWS));
    maker->script->timeout = strtod(suite_value(maker, SUITE_TIMEOUT), NULL);
    bind_word(arena, &maker->bindings, "{suite}", tests->folder);
    bind_word(arena, &maker->bindings, "{stem}",
              copy_bytes(arena, name, strlen(name) - strlen(path_extension(name))));
    bind_word(arena, &maker->bindings, "{results}",
              format(arena, "%s" RESULTS_ENDING, workspace->temp));
    bool is_copied = *suite_value(maker, SUITE_WORKING_FOLDER) ||
                     *suite_value(maker, SUITE_FILES) || *suite_value(maker, SUITE_PREPARE);
    const char *folder = is_copied ? suite_copy_place(arena, tests, workspace) : "";
    bind_word(arena, &maker->bindings, "{suite-copy}", folder);
    if (!is_copied)
        return;
    workspace->state.suite_copy = folder;
    maker->script->copy = (SuiteCopy){tests, folder, suite_code(maker, SUITE_PREPARE)};
}

bool default_steps_make(Arena *arena, const Case *subject, Workspace *workspace, Bindings bindings,
                        Script *script, Error *error)
{
    Maker maker = {arena, subject, workspace, .script = script, .error = error};
    // suite_code() keeps the first one up to date.
    bind_word(arena, &maker.bindings, "{dir}", "");
    for (size_t i = 0; i < bindings.count; i++)
        *APPEND(arena, maker.bindings.items, maker.bindings.count) = bindings.items[i];
    if (subject->tests)
        use_suite(&maker);
    const char *protocol = suite_value(&maker, SUITE_PROTOCOL);
    if (equal(protocol, "dejagnu") || (!*protocol && subject->has_dejagnu)) {
        add_dejagnu_steps(&maker);
    } else {
        script->protocol = choose_protocol(&maker);
        add_plain_steps(&maker);
    }
    return !maker.has_failed;
}
