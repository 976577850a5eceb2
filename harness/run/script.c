#include "run/script.h"

#include "base/chain.h"
#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/system.h"
#include "base/time_credit.h"
#include "route/landings.h"
#include "run/default_steps.h"
#include "suite/lit_syntax.h"
#include "suite/regime.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 64 << 10 };

// lit's %(line), %(line+N) and %(line-N).
static const char *number_lines(Arena *arena, const char *text, int line)
{
    Text result = {.arena = arena};
    for (const char *at; (at = strstr(text, "%(line"));) {
        char *end;
        long offset = strtol(at + strlen("%(line"), &end, 10);
        text_add_bytes(&result, text, (size_t)((*end == ')' ? at : end) - text));
        if (*end == ')')
            text_format(&result, "%ld", line + offset % 1000000);
        text = *end == ')' ? end + 1 : end;
    }
    text_add(&result, text);
    return text_string(&result);
}

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    Bindings builtin, defined;
    bool has_path_spellings;
} Expansion;

static bool add_run_line(Expansion *expansion, const Directive *line, Script *script, Error *error)
{
    Arena *arena = expansion->arena;
    const Workspace *workspace = expansion->workspace;
    const char *text = lit_expand(arena, number_lines(arena, line->text, line->line),
                                  &expansion->defined, &workspace->features, error);
    if (!text)
        return false;
    // They cost system calls, and few cases use them.
    if (!expansion->has_path_spellings &&
        (strstr(text, "%/") || strstr(text, "%:") || strstr(text, "%{"))) {
        lit_bind_paths(arena, &expansion->builtin);
        expansion->has_path_spellings = true;
    }
    const char *command = substitute(arena, text, &workspace->settings, &expansion->builtin, error);
    *APPEND(arena, script->steps, script->count) =
        (Step){line->text, command, .failure = format(arena, "RUN at line %d failed", line->line)};
    return command != NULL;
}

bool script_make(Arena *arena, const Case *subject, Workspace *workspace, Script *script,
                 Error *error)
{
    *script = (Script){0};
    if (subject->regime && !regime_enter(arena, &workspace->settings, subject->regime))
        return fail(error,
                    "neither this target nor this runtime has the regime '%s' here; give the -t "
                    "and -r that the case was made for, or remove its REGIME: line",
                    subject->regime);
    Expansion expansion = {arena, workspace, .builtin = workspace_bindings(arena, workspace)};
    if (*workspace_get(arena, workspace, KEY_WORKTREE))
        bind_word(arena, &expansion.builtin, "{root}",
                  workspace_get(arena, workspace, KEY_WORKTREE));
    if (!case_has_script(subject))
        return default_steps_make(arena, subject, workspace, expansion.builtin, script, error);
    for (EACH(Directive, line, subject->directives, subject->directive_count)) {
        bool good = true;
        Directive numbered = *line;
        if (line->kind == DIRECTIVE_RUN) {
            good = add_run_line(&expansion, line, script, error);
        } else if (line->kind == DIRECTIVE_DEFINE || line->kind == DIRECTIVE_REDEFINE) {
            numbered.text = number_lines(arena, line->text, line->line);
            good = lit_define(arena, &numbered, &expansion.builtin, &expansion.defined, error);
        }
        if (!good)
            return fail_at(error, path_shown(arena, subject->path), line->line, 1, "%s",
                           error->text);
    }
    return true;
}

static const char *script_code(Arena *arena, const Script *script, const Workspace *workspace)
{
    // With these trapped, bash reports a child's death in two words, and not with its whole
    // command line. The steps' programs still start with the default actions.
    Text code = {.arena = arena};
    for (const char *const *name = WORDS("SEGV", "BUS", "ILL", "FPE", "ABRT", "TRAP"); *name;
         name++)
        text_format(&code, "trap 'trap - %s; kill -%s $$' %s\n", *name, *name, *name);
    const char *on_failure = "exit";
    // A step that asks for the debugger fails when it is replayed, as does any that checks its output.
    if (workspace->mode.kind == MODE_CAPTURED)
        on_failure =
            format(arena, "{ status=$?; test -e %s || exit $status; }",
                   shell_quote(arena, workspace_mark(arena, workspace, MARK_DEBUGGER_WANTED)));
    for (size_t i = 0; i < script->count; i++) {
        if (i)
            text_format(&code, "echo step %zu >> %s\n", i, shell_quote(arena, workspace->notes));
        text_format(&code, "{ %s\n} || %s\n", script->steps[i].command, on_failure);
    }
    return code.bytes;
}

// Code that is too long to be an argument goes through a file.
static bool run_in_bash(Arena *arena, const char *code, const Workspace *workspace, Command command,
                        Outcome *outcome, Error *error)
{
    const char *path = path_join(arena, workspace->folder, "script");
    bool is_long = strlen(code) > SHELL_ARGUMENT_LIMIT;
    if (is_long && !file_write(path, code, strlen(code), error))
        return false;
    command.argv = is_long ? WORDS("bash", "-o", "pipefail", path)
                           : WORDS("bash", "-o", "pipefail", "-c", code);
    bool ran = process_run(arena, &command, outcome, error);
    if (is_long)
        unlink(path);
    return ran;
}

// NULL if any step takes a shell, whose variables and folder then last from one to the next.
static Chain *as_chains(Arena *arena, const Script *script, const Command *command)
{
    Chain *chains = arena_alloc(arena, (script->count + 1) * sizeof *chains);
    const char *search = environment_get(command->environment, "PATH");
    for (size_t i = 0; i < script->count; i++)
        if (!chain_parse(arena, script->steps[i].command, search, &chains[i]))
            return NULL;
    return chains;
}

static bool run_chains(Arena *arena, const Script *script, Chain *chains, const Command *command,
                       const Workspace *workspace, Outcome *outcome, Error *error)
{
    ChainRunner runner;
    if (!chain_begin(arena, command, &runner, error))
        return false;
    bool good = true;
    for (size_t i = 0; i < script->count && good && outcome_succeeded(&runner.outcome); i++) {
        if (i)
            notes_add(workspace->notes, "step", format(arena, "%zu", i));
        good = chain_run(&runner, &chains[i], error);
    }
    chain_end(&runner, outcome);
    return good;
}

static bool run_steps(Arena *arena, const Script *script, const Workspace *workspace,
                      double timeout, const char *credit_file, Outcome *outcome, Error *error)
{
    Command command = {.environment = workspace_environment(arena, workspace).items,
                       .folder = workspace->work,
                       .limits = workspace_limits(workspace),
                       .seconds = timeout,
                       .keep_limit =
                           script->protocol == PROTOCOL_MAYBE_TAP ? KEPT_FOR_READING : KEPT_OUTPUT,
                       .credit_file = credit_file};
    Chain *chains = NULL;
    if (workspace->mode.kind == MODE_CAPTURED)
        command.call_off_file = workspace_mark(arena, workspace, MARK_CALLED_OFF);
    else
        chains = as_chains(arena, script, &command);
    if (chains)
        return run_chains(arena, script, chains, &command, workspace, outcome, error);
    return run_in_bash(arena, script_code(arena, script, workspace), workspace, command, outcome,
                       error);
}

static void shorten_output(Arena *arena, Outcome *outcome)
{
    enum { HALF = KEPT_OUTPUT / 2, MARK_ROOM = 100 };
    if (outcome->output_size <= KEPT_OUTPUT + MARK_ROOM)
        return;
    Text text = {.arena = arena};
    text_add_bytes(&text, outcome->output, HALF);
    text_format(&text, "\n[%zu bytes left out]\n", outcome->output_size - KEPT_OUTPUT);
    text_add_bytes(&text, outcome->output + outcome->output_size - HALF, HALF);
    outcome->output = text_string(&text);
    outcome->output_size = text.size;
}

bool script_run(Arena *arena, const Script *script, const Workspace *workspace, double timeout,
                ScriptRun *run, Error *error)
{
    if (!suite_copy_make(arena, &script->copy, workspace, error))
        return false;
    bool earns_credit = workspace->route->is_remote || landings_are_on(workspace);
    const char *credit_file = earns_credit ? workspace_mark(arena, workspace, MARK_CREDIT) : NULL;
    if (credit_file && !file_write(credit_file, "", 0, error))
        return false;
    bool ran = run_steps(arena, script, workspace, timeout, credit_file, &run->outcome, error);
    if (credit_file)
        unlink(credit_file);
    if (!ran)
        return false;
    if (credit_file && run->outcome.ending == TIMED_OUT &&
        run->outcome.seconds >= timeout + TIME_CREDIT_LIMIT)
        notes_add(
            workspace->notes, "trouble",
            workspace->route->is_remote
                ? "the cell waited an hour for the link; send less over it, or use a faster one"
                : "the events took an hour; give --interrupt a shorter case");
    run->whole_output = run->outcome.output;
    run->whole_size = run->outcome.output_size;
    shorten_output(arena, &run->outcome);
    run->notes = notes_read(arena, workspace->notes);
    run->last = &script->steps[(size_t)run->notes.step < script->count ? run->notes.step : 0];
    return true;
}

bool script_run_afresh(Arena *arena, const Script *script, const Workspace *workspace,
                       double timeout, ScriptRun *run, Error *error)
{
    if (!workspace_clear(workspace, error))
        return false;
    if (script_calls_bringup(arena, script, workspace) && !workspace_save(arena, workspace, error))
        return false;
    system_adopt_orphans();
    bool ran = script_run(arena, script, workspace, timeout, run, error);
    system_kill_children();
    return ran;
}

// However its path has been quoted, its name is there.
bool script_calls_bringup(Arena *arena, const Script *script, const Workspace *workspace)
{
    return script->copy.tests ||
           script_mentions(script, path_name(workspace_get(arena, workspace, KEY_BRINGUP)));
}

bool script_mentions(const Script *script, const char *text)
{
    for (size_t i = 0; i < script->count; i++)
        if (strstr(script->steps[i].command, text))
            return true;
    return false;
}
