#include "probes/fire.h"

#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "debug/gdb.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define MARK "@bringup "

enum { OUTPUT_LIMIT = 64 << 20 };

// Each argument is shown twice, as a number and as a string, for gdb cannot be asked which it is.
static void add_breakpoint(Text *script, const Probe *probe, size_t index, long limit)
{
    text_format(script,
                "break -probe-stap %s:%s\nset $hits%zu = 0\ncommands\nsilent\n"
                "echo \\n" MARK "hit %zu\\n\nset $i = 0\nwhile $i < $_probe_argc\n"
                "eval \"set $value = $_probe_arg%%d\", $i\n"
                "echo " MARK "number\\040\noutput/d $value\n"
                "if sizeof($value) == sizeof(char *)\necho \\n" MARK
                "string\\040\noutput (char *)$value\nend\n"
                "echo \\n\nset $i = $i + 1\nend\n"
                "if ++$hits%zu == %ld\ndisable %zu\nend\ncontinue\nend\n",
                probe->provider, probe->name, index, index, index, limit, index + 1);
}

static const char *declared_type(const Firing *firing, const Hit *hit)
{
    for (EACH(const Declaration, each, firing->declared->items, firing->declared->count))
        if (probe_is(hit->probe, each->provider, each->name) &&
            hit->arguments.count <= each->types.count)
            return each->types.items[hit->arguments.count - 1];
    return NULL;
}

// `shown` is gdb's: 0x4006f4 <name> "text", or 0x10 <error: ...>.
static void consider_string(Arena *arena, const Firing *firing, Hit *hit, const char *shown)
{
    const char *type = declared_type(firing, hit), *text = strstr(shown, " \"");
    const char **argument = &hit->arguments.items[hit->arguments.count - 1];
    bool is_string = type ? strstr(type, "char *") || starts_with(type, "string")
                          : text && text[2] != '"' && !strstr(text, "\\0") &&
                                !strstr(text, "\\2") && !strstr(text, "\\3");
    if (is_string && text)
        *argument = text + 1;
    else if (type ? strchr(type, '*') != NULL : text != NULL)
        *argument = copy_bytes(arena, shown, strcspn(shown, " "));
}

static void read_line(Arena *arena, Firing *firing, const char *line)
{
    Hit *hit = firing->count ? &firing->hits[firing->count - 1] : NULL;
    const char *rest = line + strcspn(line, " ");
    rest += *rest != '\0';
    size_t number = strtoul(rest, NULL, 10);
    if (starts_with(line, "hit ") && number < firing->watched_count)
        *APPEND(arena, firing->hits, firing->count) =
            (Hit){firing->watched[number], {.arena = arena}};
    else if (starts_with(line, "number ") && hit)
        strings_add(&hit->arguments, rest);
    else if (starts_with(line, "string ") && hit && hit->arguments.count)
        consider_string(arena, firing, hit, rest);
    else if (starts_with(line, "exit "))
        firing->ending = format(arena, "exit status %zu", number);
    else if (starts_with(line, "signal "))
        firing->ending = signal_name(arena, (int)number);
}

static bool is_plain_name(const char *name)
{
    return *name &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.")];
}

static bool run(Arena *arena, Gdb *gdb, Firing *firing, const char *log, Error *error)
{
    // gdb's words go to a file of their own, apart from a native program's output.
    text_format(&gdb->script,
                "set logging file %s\nset logging redirect on\nset logging enabled on\n"
                "handle all nostop noprint pass\nset print repeats unlimited\n",
                log);
    for (size_t i = 0; i < firing->watched_count; i++) {
        const Probe *probe = firing->watched[i];
        if (!is_plain_name(probe->provider) || !is_plain_name(probe->name))
            return fail(error, "'%s:%s' is not a probe's name that gdb can take", probe->provider,
                        probe->name);
        add_breakpoint(&gdb->script, probe, i, firing->limit);
    }
    text_add(&gdb->script,
             "continue\nif $_isvoid($_exitcode)\nprintf \"\\n" MARK "signal %d\\n\", $_exitsignal\n"
             "else\nprintf \"\\n" MARK "exit %d\\n\", $_exitcode\nend\n");
    Outcome outcome;
    if (!gdb_run(arena, gdb, firing->seconds, true, &outcome, error))
        return false;
    firing->output = outcome.output;
    char *cursor = file_read(arena, log, OUTPUT_LIMIT, NULL, &(Error){0});
    const char *last_words = cursor ? "" : outcome.output;
    for (const char *line; cursor && (line = next_line(&cursor));)
        if (starts_with(line, MARK))
            read_line(arena, firing, line + strlen(MARK));
        else if (*line)
            last_words = line;
    if (outcome.ending == TIMED_OUT)
        firing->ending = format(arena, "killed after %g s", firing->seconds);
    if (!firing->ending)
        return fail(error, "gdb could not follow the program: %s %s", last_words, outcome.output);
    return true;
}

bool probes_fire(Arena *arena, const Workspace *workspace, const Launch *launch, Firing *firing,
                 Error *error)
{
    const char *output_path = path_join(arena, workspace->folder, "output");
    int output = open(output_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    Gdb gdb;
    bool good = gdb_prepare(arena, workspace, launch, NULL, output, &gdb, error);
    if (good)
        good = run(arena, &gdb, firing, path_join(arena, gdb.folder, "log"), error);
    gdb_finish(&gdb);
    close_descriptor(&output);
    const char *printed = file_read(arena, output_path, OUTPUT_LIMIT, NULL, &(Error){0});
    if (good && printed)
        firing->output = format(arena, "%s%s", printed, firing->output);
    return good;
}
