#include "run/script.h"

#include "base/file.h"
#include "base/shell.h"

#include <stdlib.h>
#include <string.h>

static void add_step(Arena *arena, Script *script, const char *written, const char *failure)
{
    *APPEND(arena, script->steps, script->count) = (Step){.written = written, .failure = failure};
}

// The suffix of the expected-output file beside a plain program, and its path; NULL if none.
static const char *find_expected(Arena *arena, const char *source, const char **suffix)
{
    static const char *const suffixes[] = {".ok", ".expected", ".reference_output"};
    const char *stem = copy_bytes(arena, source, strlen(source) - strlen(path_extension(source)));
    for (size_t i = 0; i < COUNT(suffixes) * 2; i++) {
        *suffix = suffixes[i / 2];
        const char *path = format(arena, "%s%s", i % 2 ? stem : source, *suffix);
        if (is_file(path))
            return path;
    }
    return NULL;
}

static void add_default_steps(Arena *arena, const Site *site, Script *script, Bindings *bindings)
{
    const char *suffix, *expected = find_expected(arena, site->source, &suffix);
    add_step(arena, script, "%compile", "the build failed");
    if (!expected) {
        add_step(arena, script, "%exec", "the program failed");
        return;
    }
    bind_word(arena, bindings, "{expected}", expected);
    add_step(arena, script,
             equal(suffix, ".reference_output")
                 ? "%exec > %t.out 2>&1; echo \"exit $?\" >> %t.out"
                 : "%exec > %t.out 2>&1 || { status=$?; cat %t.out; exit $status; }",
             "the program failed");
    add_step(arena, script,
             "diff -au --strip-trailing-cr --label expected --label actual %{expected} %t.out",
             format(arena, "the output differs from %s", path_name(expected)));
}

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
        text = end + (*end == ')');
    }
    text_add(&result, text);
    return text_string(&result);
}

bool script_make(Arena *arena, const Case *subject, const Site *site, Script *script, Error *error)
{
    *script = (Script){0};
    Bindings bindings = site_bindings(arena, site);
    for (size_t i = 0; i < subject->directive_count; i++) {
        const Directive *line = &subject->directives[i];
        if (line->kind != DIRECTIVE_RUN)
            continue;
        add_step(arena, script, line->text, format(arena, "RUN at line %d failed", line->line));
        const char *text = number_lines(arena, line->text, line->line);
        const char *command = substitute(arena, text, &site->settings, &bindings, error);
        if (!command)
            return fail(error, "%s:%d:1: %s", path_shown(arena, subject->path), line->line,
                        error->text);
        script->steps[script->count - 1].command = command;
    }
    if (script->count)
        return true;
    add_default_steps(arena, site, script, &bindings);
    for (size_t i = 0; i < script->count; i++)
        if (!(script->steps[i].command =
                  substitute(arena, script->steps[i].written, &site->settings, &bindings, error)))
            return false;
    return true;
}

Strings script_argv(Arena *arena, const Script *script, const Site *site)
{
    // With these trapped, bash reports a child's death in two words, and not with its whole
    // command line. The steps' programs still start with the default actions.
    Text code = {.arena = arena};
    text_add(&code, "trap 'exit 1' SEGV BUS ILL FPE ABRT TRAP\n");
    for (size_t i = 0; i < script->count; i++) {
        if (i)
            text_format(&code, "echo step %zu >> %s\n", i, shell_quote(arena, site->notes));
        text_format(&code, "{ %s\n} || exit\n", script->steps[i].command);
    }
    Strings argv = {.arena = arena};
    strings_add_all(&argv, WORDS("bash", "-o", "pipefail", "-c", code.bytes));
    return argv;
}

bool script_mentions(const Script *script, const char *text)
{
    for (size_t i = 0; i < script->count; i++)
        if (strstr(script->steps[i].command, text))
            return true;
    return false;
}
