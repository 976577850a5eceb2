#include "export/commands.h"

#include "base/path.h"
#include "base/shell.h"
#include "route/local.h"
#include "run/expected.h"
#include "run/runtime.h"
#include "run/script.h"
#include "suite/hooks.h"
#include "sweep/template.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

// A folder of this machine's, for which the reader will have another.
typedef struct {
    const char *name, *path;
} Variable;

enum { VARIABLE_COUNT = 2 };

typedef struct {
    Arena *arena;
    Bundle *bundle;
    Workspace workspace;
    const char *helper; // how each call of it starts
    Variable variables[VARIABLE_COUNT];
    Strings *settings;
    Error *error;
} Translator;

static const char *translate(Translator *translator, const char *code);

static const char *spell_word(Translator *translator, const char *word)
{
    Arena *arena = translator->arena;
    for (EACH(const Variable, variable, translator->variables, VARIABLE_COUNT)) {
        const char *at = variable->path ? strstr(word, variable->path) : NULL;
        const char *rest = at ? at + strlen(variable->path) : NULL;
        if (!at || (at > word && !strchr("=:;,", at[-1])) || !strchr("/:;,", *rest))
            continue;
        strings_add_once(translator->settings,
                         format(arena, "%s=${%s:-%s}", variable->name, variable->name,
                                shell_quote(arena, variable->path)));
        const char *before = copy_bytes(arena, word, (size_t)(at - word));
        return format(arena, "%s\"$%s\"%s", *before ? spell_word(translator, before) : "",
                      variable->name, *rest ? spell_word(translator, rest) : "");
    }
    const char *installed = workspace_get(arena, &translator->workspace, KEY_INSTALLED);
    if (*word == '/' && path_below(word, installed) && is_file(word)) {
        const char *name = path_join(arena, "support", path_name(word));
        bundle_add_path(translator->bundle, name, word, true);
        word = name;
    }
    return shell_quote(arena, word);
}

// Code that needs a shell stays as it is.
static const char *respell(Translator *translator, const char *code)
{
    Strings words = {.arena = translator->arena};
    if (!shell_split(code, &words))
        return code;
    for (EACH(const char *, word, words.items, words.count))
        *word = spell_word(translator, *word);
    return strings_join(translator->arena, &words, " ");
}

static const char *compile_command(Translator *translator, Strings arguments, bool is_targets)
{
    Arena *arena = translator->arena;
    Workspace workspace = translator->workspace;
    workspace.uses_target_cc = is_targets;
    Strings hooks = hooks_compiler_flags(arena, &workspace.settings);
    const char *code = route_local_compile_command(arena, &workspace, &arguments);
    return respell(translator, replace_all(arena, code, shell_join(arena, hooks.items),
                                           shell_join(arena, translator->bundle->flags.items)));
}

static const char *run_command(Translator *translator, Strings arguments)
{
    Arena *arena = translator->arena;
    const Workspace *workspace = &translator->workspace;
    Launch launch = {.environment.arena = arena};
    if (!take_environment(&arguments, &launch.environment, translator->error))
        return NULL;
    if (arguments.count) {
        launch.argv = arguments;
        launch = launch_exactly(arena, &launch);
    }
    Strings pieces = {.arena = arena};
    if (workspace->route->is_emulated)
        launch.environment = guest_environment(arena, &launch.environment);
    if (launch.environment.count)
        strings_add(&pieces, "env");
    for (size_t i = 0; i < launch.environment.count; i++)
        strings_add(&pieces, spell_word(translator, launch.environment.items[i]));
    if (workspace->route->is_emulated)
        strings_add(&pieces, respell(translator, workspace_get(arena, workspace, KEY_EMULATOR)));
    for (size_t i = 0; i < launch.argv.count; i++)
        strings_add(&pieces, spell_word(translator, launch.argv.items[i]));
    return strings_join(arena, &pieces, " ");
}

static const char *real_command(Translator *translator, const char *verb, Strings arguments)
{
    Arena *arena = translator->arena;
    const Workspace *workspace = &translator->workspace;
    if (equal(verb, "cc") || equal(verb, "target_cc"))
        return compile_command(translator, arguments, equal(verb, "target_cc"));
    if (equal(verb, "run"))
        return run_command(translator, arguments);
    const char *output, *code = NULL;
    if (equal(verb, "compile"))
        code = runtime_compile_command(arena, workspace, arguments, &output, translator->error);
    else if (equal(verb, "exec"))
        code = runtime_exec_command(arena, workspace, arguments, translator->error);
    else
        error_set(translator->error, "its steps need bringup's helper '%s'", verb);
    if (!code)
        return NULL;
    if (strstr(code, translator->helper))
        return translate(translator, code);
    return *skip_space(code) ? respell(translator, code) : "true";
}

// They end at an operator or a redirection, or at the first that only a shell can work out.
static const char *take_words(const char *at, Strings *words)
{
    for (;;) {
        const char *start = at + strspn(at, " \t");
        if (strchr("|&;<>()\n#", start[strspn(start, "0123456789")]) &&
            (!isdigit((unsigned char)*start) || strpbrk(start, "<>") == start + 1))
            return at;
        Strings word = {.arena = words->arena};
        const char *end = shell_take_word(start, &word);
        // A word may touch the operator that ends it.
        size_t length = strcspn(start, " \t|&;<>()");
        if (!end && strchr("|&;<>)", start[length]) &&
            shell_split(copy_bytes(words->arena, start, length), &word))
            end = start + length;
        if (!end || !word.count)
            return at;
        strings_add(words, word.items[word.count - 1]);
        at = end;
        while (at[-1] == ' ')
            at--;
    }
}

static const char *translate(Translator *translator, const char *code)
{
    enum { VERB, FOLDER, ARGUMENTS };
    Text out = {.arena = translator->arena};
    for (const char *at; (at = strstr(code, translator->helper));) {
        Strings words = {.arena = translator->arena};
        text_add_bytes(&out, code, (size_t)(at - code));
        code = take_words(at + strlen(translator->helper), &words);
        if (words.count < ARGUMENTS) {
            error_set(translator->error, "its steps use bringup's helper in a way of their own");
            return NULL;
        }
        const char *command = real_command(translator, words.items[VERB],
                                           strings_of(translator->arena, words.items + ARGUMENTS));
        if (!command)
            return NULL;
        text_add(&out, command);
    }
    text_add(&out, code);
    return text_string(&out);
}

// Brings along what a line names as %S/PATH. What lies above the case's folder moves into it.
static const char *bring_inputs(Bundle *bundle, const char *folder, const char *line)
{
    Arena *arena = bundle->arena;
    Text out = {.arena = arena};
    for (const char *at = line; *at;) {
        if (!starts_with_any(at, WORDS("%S/", "%p/"))) {
            text_add_char(&out, *at++);
            continue;
        }
        at += strlen("%S/");
        const char *name = copy_bytes(arena, at, strcspn(at, " \t'\"|&;<>():,"));
        const char *path = path_real(arena, path_join(arena, folder, name));
        at += strlen(name);
        while (starts_with(name, "../"))
            name += strlen("../");
        if (path && *name && *name != '/' && !strstr(name, ".."))
            bundle_add_path(bundle, name, path, false);
        text_format(&out, "./%s", name);
    }
    return text_string(&out);
}

static Case with_inputs(Bundle *bundle, const Original *original)
{
    Arena *arena = bundle->arena;
    Case subject = *original->subject;
    subject.directives = NULL;
    subject.directive_count = 0;
    for (EACH(const Directive, each, original->subject->directives,
              original->subject->directive_count)) {
        Directive *line = APPEND(arena, subject.directives, subject.directive_count);
        *line = *each;
        line->text =
            bring_inputs(bundle, path_folder(arena, subject.path), text_or(each->text, ""));
    }
    Workspace workspace = workspace_make(arena, original->lane, original->work, subject.path);
    const char *expected = case_has_script(&subject) ? NULL : expected_find(arena, &workspace).path;
    if (expected)
        bundle_add_path(bundle, path_name(expected), expected, false);
    return subject;
}

// Which words are sources and programs is told by the files in the current folder.
static bool enter(const char *folder, Error *error)
{
    return chdir(folder) == 0 || fail(error, "cannot enter %s: %s", folder, strerror(errno));
}

static bool translate_steps(Translator *translator, const Original *original, Commands *commands)
{
    Arena *arena = translator->arena;
    Workspace *workspace = &translator->workspace;
    Case subject = with_inputs(translator->bundle, original);
    Script script;
    workspace->source = original->name;
    workspace->temp = format(arena, "./%s", original->program);
    workspace->work = ".";
    if (!case_has_script(&subject) && !enter(path_folder(arena, subject.path), translator->error))
        return false;
    if (!script_make(arena, &subject, workspace, &script, translator->error))
        return false;
    workspace->work = original->work;
    if (!enter(original->work, translator->error))
        return false;
    const char *bringup = shell_quote(arena, workspace_get(arena, workspace, KEY_BRINGUP));
    translator->helper = format(arena, "%s helper ", bringup);
    for (EACH(const Step, step, script.steps, script.count)) {
        const char *command = translate(translator, step->command);
        if (!command)
            return false;
        if (strstr(command, bringup) || script.copy.tests)
            return fail(translator->error, "its steps need bringup itself");
        strings_add(&commands->steps, trim(copy(arena, command)));
    }
    return true;
}

// Debian keeps LLVM's tools off the PATH.
static void add_search_path(Arena *arena, const Lane *lane, Commands *commands)
{
    const char *all = strings_join(arena, &commands->steps, "\n");
    for (const char *const *tool = WORDS("FileCheck", "not", "count", "split-file"); *tool;
         tool++) {
        const char *path = path_find_program(arena, *tool, lane_get(arena, lane, KEY_PATH));
        if (path && text_uses_word(all, *tool))
            strings_add_once(
                &commands->settings,
                format(arena, "PATH=$PATH:%s", shell_quote(arena, path_folder(arena, path))));
    }
}

static Variable variable_for(Arena *arena, const Lane *lane, const char *name, Key key)
{
    const char *path = lane_get(arena, lane, key);
    bool is_ordinary =
        *path != '/' || equal(path, "/") || equal(path, "/usr") || starts_with(path, "/usr/");
    return (Variable){name, is_ordinary ? NULL : path};
}

bool commands_make(Bundle *bundle, const Original *original, Commands *commands, Error *error)
{
    Arena *arena = bundle->arena;
    const Lane *lane = original->lane;
    *commands = (Commands){{.arena = arena}, {.arena = arena}};
    Translator translator = {arena,
                             bundle,
                             workspace_make(arena, lane, "cell", original->name),
                             .variables = {variable_for(arena, lane, "SYSROOT", KEY_SYSROOT),
                                           variable_for(arena, lane, "RUNTIME", KEY_ROOT)},
                             .settings = &commands->settings,
                             .error = error};
    const char *here = path_real(arena, ".");
    bool good = translate_steps(&translator, original, commands);
    if (here && !enter(here, error))
        return false;
    add_search_path(arena, lane, commands);
    return good;
}

const char *commands_script(Arena *arena, const Commands *commands, size_t count)
{
    Strings steps = {.arena = arena};
    bool has_pipe = false;
    for (size_t i = 0; i < commands->steps.count && i < count; i++) {
        const char *step = commands->steps.items[i];
        while (starts_with(step, "true && "))
            step += strlen("true && ");
        has_pipe = has_pipe || strchr(step, '|');
        bool is_list = strpbrk(replace_all(arena, step, "&&", ""), ";#&\n") || strstr(step, "||");
        if (!equal(step, "true"))
            strings_add(&steps, is_list ? format(arena, "{\n%s\n}", step) : step);
    }
    Text script = {.arena = arena};
    text_add(&script, has_pipe ? "set -o pipefail\n" : "");
    for (size_t i = 0; i < commands->settings.count; i++)
        text_format(&script, "%s\n", commands->settings.items[i]);
    text_format(&script, "%s\n", strings_join(arena, &steps, " &&\n"));
    return script.bytes;
}
