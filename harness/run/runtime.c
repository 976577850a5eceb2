#include "run/runtime.h"

#include "base/path.h"
#include "base/shell.h"
#include "route/local.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *shift(Strings *arguments)
{
    arguments->count--;
    return *arguments->items++;
}

bool take_environment(Strings *arguments, Strings *environment, Error *error)
{
    while (arguments->count && equal(arguments->items[0], "-e")) {
        shift(arguments);
        if (!arguments->count || !strchr(arguments->items[0], '='))
            return fail(error, "-e needs NAME=VALUE after it");
        strings_add(environment, shift(arguments));
    }
    return true;
}

const char *runtime_command(Arena *arena, const Workspace *workspace, const char *command,
                            const Strings *environment, Bindings *more, Error *error)
{
    Strings settings = {.arena = arena};
    if (!shell_split(workspace_get(arena, workspace, KEY_ENVIRONMENT), &settings)) {
        error_set(error, "the runtime's 'environment' must be NAME=VALUE words; quote each value");
        return NULL;
    }
    strings_add_all(&settings, environment->items);
    Text run = {.arena = arena};
    text_add(&run, workspace_helper(arena, workspace, "run"));
    for (size_t i = 0; i < settings.count; i++)
        text_format(&run, " -e %s", shell_quote(arena, settings.items[i]));
    Bindings bindings = workspace_bindings(arena, workspace);
    bind_code(arena, &bindings, "run", run.bytes);
    for (size_t i = 0; i < more->count; i++)
        *APPEND(arena, bindings.items, bindings.count) = more->items[i];
    return substitute(arena, command, &workspace->settings, &bindings, error);
}

static bool is_source(Arena *arena, const Workspace *workspace, const char *path)
{
    Strings extensions = settings_words(arena, &workspace->settings, KEY_EXTENSIONS);
    const char *extension = path_extension(path);
    return equal(path, workspace->source) ||
           (*extension && is_file(path) &&
            (strings_have(&extensions, extension) || strings_have(&extensions, extension + 1)));
}

const char *runtime_compile_command(Arena *arena, const Workspace *workspace, Strings arguments,
                                    const char **output, Error *error)
{
    Strings sources = {.arena = arena}, flags = {.arena = arena};
    *output = workspace->temp;
    while (arguments.count) {
        const char *word = shift(&arguments);
        if (equal(word, "-o") && arguments.count)
            *output = shift(&arguments);
        else
            strings_add(is_source(arena, workspace, word) ? &sources : &flags, word);
    }
    if (!sources.count)
        strings_add(&sources, workspace->source);
    Bindings bindings = {0};
    bind_code(arena, &bindings, "{sources}", shell_join(arena, sources.items));
    bind_code(arena, &bindings, "{arguments}", shell_join(arena, flags.items));
    bind_word(arena, &bindings, "{output}", *output);
    return runtime_command(arena, workspace, "%{compile}", &(Strings){0}, &bindings, error);
}

static bool is_program(Arena *arena, const Workspace *workspace, const char *path)
{
    if (equal(path, workspace->temp) || is_source(arena, workspace, path))
        return true;
    return path_below(path_absolute(arena, path), workspace->work) && is_file(path) &&
           access(path, X_OK) == 0 &&
           !strstr(path_name(path), workspace_get(arena, workspace, KEY_SO));
}

const char *runtime_exec_command(Arena *arena, const Workspace *workspace, Strings arguments,
                                 Error *error)
{
    Strings environment = {.arena = arena}, options = {.arena = arena};
    if (!take_environment(&arguments, &environment, error))
        return NULL;
    while (arguments.count && *arguments.items[0] == '-' && !equal(arguments.items[0], "--"))
        strings_add(&options, shift(&arguments));
    bool compiled = *workspace_get(arena, workspace, KEY_COMPILE);
    const char *program = workspace->temp;
    if (arguments.count && is_program(arena, workspace, arguments.items[0]))
        program = shift(&arguments);
    if (equal(program, compiled ? workspace->source : workspace->temp))
        program = compiled ? workspace->temp : workspace->source;
    if (arguments.count && equal(arguments.items[0], "--"))
        shift(&arguments);
    Bindings bindings = {0};
    bind_code(arena, &bindings, "{options}",
              format(arena, "%s %s", workspace_get(arena, workspace, KEY_OPTIONS),
                     shell_join(arena, options.items)));
    bind_code(arena, &bindings, "{arguments}", shell_join(arena, arguments.items));
    bind_word(arena, &bindings, "{program}", program);
    return runtime_command(arena, workspace, "%{exec}", &environment, &bindings, error);
}

static bool is_elf(const char *path)
{
    char start[4] = "";
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    return size == sizeof start && memcmp(start, "\177ELF", size) == 0;
}

bool runtime_take_launch(Arena *arena, const Workspace *workspace, Launch *launch, Outcome *built,
                         Error *error)
{
    Workspace own = *workspace;
    const char *program = launch->argv.items[0];
    bool has_binary = *workspace_get(arena, workspace, KEY_BINARY);
    bool is_own = is_source(arena, workspace, program);
    *built = (Outcome){.ending = EXITED};
    if (!is_own && !(has_binary && is_file(program) && !is_elf(program)))
        return true;
    own.source = own.temp = program;
    if (is_own && *workspace_get(arena, workspace, KEY_COMPILE)) {
        own.temp = path_join(arena, workspace->folder, "program");
        const char *command = runtime_compile_command(arena, &own, (Strings){0}, &program, error);
        if (!command || !local_shell(arena, workspace, command, built, error))
            return false;
    }
    Strings arguments = strings_of(arena, WORDS("--"));
    strings_add_all(&arguments, launch->argv.items + 1);
    const char *command = runtime_exec_command(arena, &own, arguments, error);
    if (!command)
        return false;
    const char *run = workspace_helper(arena, workspace, "run");
    Strings words = {.arena = arena}, environment = {.arena = arena};
    if (!starts_with(command, run) || !shell_split(command + strlen(run), &words))
        return fail(error,
                    "the runtime's 'exec' is more than one %%run; run the program as a case");
    if (!take_environment(&words, &environment, error))
        return false;
    strings_add_all(&environment, launch->environment.items);
    launch->argv = words;
    launch->environment = environment;
    return true;
}
