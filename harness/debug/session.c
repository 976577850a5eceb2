#include "debug/session.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "debug/prompt.h"
#include "debug/stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LISTING_LIMIT = 64 << 20, TAIL = 800 };
enum { EXIT_NOT_REACHED = 3, EXIT_DIED = 4, EXIT_AT_FAULT = 5 }; // gdb's own errors give 1

// gdb's language has no other way to carry on after an error.
#define TRY "thread apply 1 -q -s "
#define ALIVE "$_isvoid($_exitcode) && $_isvoid($_exitsignal)"

static bool match_method(Arena *arena, const char *pattern, Session *session, Error *error)
{
    Groups groups;
    Pattern *method = pattern_compile(arena, pattern, PATTERN_EXACT_CASE, error);
    Match match = pattern_match(method, session->name, &groups);
    if (match == MATCH_UNFINISHED)
        return fail(error, "the runtime's 'debug-method' is not a regular expression that works");
    if (match == MATCH_FOUND) {
        session->scope = group_text(arena, &groups, 1);
        session->member = group_text(arena, &groups, 2);
    }
    return true;
}

static void extend(Arena *arena, Workspace *workspace, Key key, Key more)
{
    settings_set(arena, &workspace->settings, key,
                 format(arena, "%s %s", workspace_get(arena, workspace, key),
                        workspace_get(arena, workspace, more)));
}

bool session_configure(Arena *arena, Workspace *workspace, Session *session, Error *error)
{
    const char *pattern = workspace_get(arena, workspace, KEY_DEBUG_METHOD);
    session->listing = "";
    if (!*session->name || strpbrk(session->name, "\"'\\\n\r"))
        return fail(error, "--break needs the name of a function or a method");
    if (!*pattern)
        return true;
    if (!match_method(arena, pattern, session, error))
        return false;
    if (!session->member)
        return true;
    settings_set(arena, &workspace->settings, KEY_DEBUG_SCOPE, session->scope);
    settings_set(arena, &workspace->settings, KEY_DEBUG_MEMBER, session->member);
    extend(arena, workspace, KEY_OPTIONS, KEY_DEBUG_OPTIONS);
    extend(arena, workspace, KEY_ENVIRONMENT, KEY_DEBUG_ENVIRONMENT);
    if (!is_file(workspace_get(arena, workspace, KEY_DEBUG_SCRIPT)))
        return fail(error, "the runtime's 'debug-script' must name a file of gdb commands");
    return true;
}

// The first breakpoint is on the very first instruction. The second is past the prologue, for a
// function in a library that is yet to load, or one that is entered by a second entry point.
static void run_to_function(Text *script, const char *name)
{
    // In quotes, a name of one letter would be a character.
    text_format(script,
                "set $before = $_isvoid($bpnum) ? 0 : $bpnum\n" TRY "break *%s if $reached = 1\n"
                "break -qualified -function '%s' if $reached = 1\ncontinue\n"
                "if $reached\neval \"delete %%d-%%d\", $before + 1, $bpnum\nend\n",
                name[1] ? format(script->arena, "'%s'", name) : name, name);
}

static void run_to_method(Arena *arena, const Workspace *workspace, const Session *session,
                          Text *script)
{
    text_format(script, "set $scope = \"%s\"\nset $member = \"%s\"\n", session->scope,
                session->member);
    text_format(script, "source %s\n", workspace_get(arena, workspace, KEY_DEBUG_SCRIPT));
}

static void add_listing(Text *script, const char *path)
{
    text_format(script,
                "if $reached\nset logging file %s\nset logging redirect on\n"
                "set logging enabled on\ninfo registers\nif $_isvoid($start)\ndisassemble /r\n"
                "else\ndisassemble /r $start,+$size\nend\nset logging enabled off\nend\n"
                "if " ALIVE "\nkill\nend\n",
                path);
}

// The signals of faults that gdb would not stop for, between spaces.
static const char *passed_faults(Arena *arena, const Session *session, const Strings *passed)
{
    Strings faults = {.arena = arena};
    for (const char *const *each = WORDS("SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE"); *each; each++)
        if (session->batch || strings_have(passed, *each))
            strings_add(&faults, *each);
    return strings_join(arena, &faults, " ");
}

// Returns the commands that act on what was caught, once the program has stopped or ended.
static const char *count_faults(Text *script, const char *faults)
{
    text_format(script,
                "set $faults = 0\nset $aborted = 0\n"
                "catch signal %s\ncondition $bpnum ($faults = $faults + 1) < 0\n"
                "catch signal SIGABRT\ncondition $bpnum $faults && ($aborted = 1)\n"
                "set $catch = $bpnum\n",
                faults);
    return format(script->arena,
                  "if !$reached && $faults && ($aborted || !(" ALIVE "))\nquit %d\nend\n"
                  "eval \"delete %%d-%%d\", $catch - 1, $catch\n",
                  EXIT_DIED);
}

// As count_faults().
static const char *stop_at_fault(Text *script, const Session *session)
{
    const Fault *fault = session->fault;
    text_format(script,
                "set $faults = 0\ncatch signal %s\n"
                "condition $bpnum ($faults = $faults + 1) > %ld\nset $catch = $bpnum\n",
                fault->signal, fault->earlier);
    const char *leave = session->batch ? format(script->arena, "quit %d\n", EXIT_AT_FAULT) : "";
    return format(script->arena,
                  "delete $catch\nif !$reached && $faults > %ld\n"
                  "echo The program does not recover from this %s:\\n\n" TRY "x/i $pc\n%send\n",
                  fault->earlier, fault->signal, leave);
}

static const char *catch_faults(Text *script, const Session *session, const Strings *passed)
{
    const char *faults = passed_faults(script->arena, session, passed);
    if (!session->fault)
        return *faults ? count_faults(script, faults) : "";
    if (session->fault->signal && strstr(faults, session->fault->signal))
        return stop_at_fault(script, session);
    return "";
}

static void add_commands(Arena *arena, const Workspace *workspace, const Session *session,
                         Text *script)
{
    Strings signals = settings_words(arena, &workspace->settings, KEY_DEBUG_SIGNALS);
    text_add(script, "set $reached = 0\n");
    if (session->batch)
        text_add(script, "handle all nostop noprint pass\n");
    else if (signals.count)
        text_format(script, "handle %s nostop noprint pass\n", strings_join(arena, &signals, " "));
    const char *afterwards = catch_faults(script, session, &signals);
    if (session->member) {
        run_to_method(arena, workspace, session, script);
    } else if (workspace->route->has_own_loader) {
        stand_in_watch_modules(arena, workspace, session->name, script);
        text_add(script, "continue\n");
    } else {
        run_to_function(script, session->name);
    }
    text_add(script, afterwards);
    if (!session->batch)
        text_format(script,
                    "if !$reached\nif " ALIVE "\necho The program has stopped short of %s.\\n\n"
                    "else\nquit %d\nend\nend\n",
                    session->name, EXIT_NOT_REACHED);
    else
        text_format(script, "if !$reached && !(" ALIVE ")\nquit %d\nend\n", EXIT_NOT_REACHED);
}

static const char *tail_of(Arena *arena, const char *bytes, size_t size)
{
    size_t skipped = size > TAIL ? size - TAIL : 0;
    return trim(copy(arena, printable(arena, bytes + skipped, size - skipped)));
}

static bool judge(Arena *arena, const Session *session, const Outcome *outcome, Error *error)
{
    const char *tail = tail_of(arena, outcome->output, outcome->output_size);
    if (outcome->ending == TIMED_OUT)
        return fail(error, "%s was not reached in %g s; --timeout allows longer", session->name,
                    session->seconds);
    if (outcome->ending == EXITED && outcome->code == EXIT_AT_FAULT)
        return fail(error,
                    "%s was never reached: the program faulted first. Without --batch, the prompt "
                    "is at the fault. gdb said:\n%s",
                    session->name, tail);
    if (outcome->ending == EXITED && outcome->code == EXIT_NOT_REACHED)
        return fail(error,
                    "%s was never reached: the program ended first. Check the spelling, and that "
                    "it is called%s and not inlined%s%s",
                    session->name, session->member ? ", compiled" : "",
                    *tail ? ". gdb said:\n" : "", tail);
    if (outcome_succeeded(outcome) && (!session->batch || *session->listing))
        return true;
    return fail(error, "gdb could not take the program to %s (%s)%s%s", session->name,
                outcome_describe(arena, outcome), *tail ? ":\n" : "", tail);
}

static bool converse(Arena *arena, const Workspace *workspace, Gdb *gdb, Session *session,
                     Error *error)
{
    const char *path = path_join(arena, gdb->folder, "listing");
    Outcome outcome;
    add_commands(arena, workspace, session, &gdb->script);
    if (session->batch)
        add_listing(&gdb->script, path);
    bool ran = session->batch ? gdb_run(arena, gdb, session->seconds, true, &outcome, error)
                              : prompt_run(arena, workspace, gdb, &outcome, error);
    const char *listing = file_read(arena, path, LISTING_LIMIT, NULL, &(Error){0});
    if (listing)
        session->listing = format(arena, "Stopped in %s\n%s", session->name, listing);
    if (!ran)
        return false;
    session->died_of_passed_fault = outcome.ending == EXITED && outcome.code == EXIT_DIED;
    return judge(arena, session, &outcome, error);
}

bool session_run(Arena *arena, const Workspace *workspace, const Captured *captured,
                 Session *session, Error *error)
{
    const char *program = captured->launch.argv.items[0];
    Gdb gdb;
    if (chdir(captured->folder) != 0)
        return fail(error, "cannot enter %s: %s", captured->folder, strerror(errno));
    Launch launch = captured->launch;
    if (workspace->route->is_native && !strchr(program, '/') &&
        path_find_program(arena, program, NULL))
        launch.argv.items[0] = path_find_program(arena, program, NULL);
    if (!workspace->route->is_remote && !is_file(launch.argv.items[0]))
        return fail(error, "cannot run %s: there is no such file", program);
    const char *log = path_join(arena, workspace->folder, "output");
    int output = session->batch ? open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    bool good = gdb_prepare(arena, workspace, &launch, &captured->surroundings,
                            session->batch ? output : STDOUT_FILENO, &gdb, error);
    if (good)
        good = converse(arena, workspace, &gdb, session, error);
    gdb_finish(&gdb);
    close_descriptor(&output);
    size_t size;
    const char *printed = good ? NULL : file_read(arena, log, LISTING_LIMIT, &size, &(Error){0});
    if (printed && size)
        error_set(error, "%s\nThe program said:\n%s", error->text, tail_of(arena, printed, size));
    return good;
}
