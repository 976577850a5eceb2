#include "route/remote.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "route/link.h"
#include "route/mirror.h"
#include "route/notes.h"
#include "route/ship.h"
#include "route/stopwatch.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern char **environ;

// The input goes in pieces that fit any system's pipe, so that the agent never blocks on one.
enum { INPUT_PIECE = 4000, CONSOLE_LIMIT = 16 << 10 };

// How long a host whose link is alive may leave a question unanswered.
static double answer_patience(const Workspace *workspace)
{
    return settings_number(&workspace->settings, KEY_LINK_TIMEOUT) * 2 + 60;
}

bool remote_hold(Arena *arena, const Workspace *workspace, Hold *hold, Error *error)
{
    // The relay has deadlines of its own, and tries more than once.
    double patience = settings_number(&workspace->settings, KEY_CONNECT_TIMEOUT) * 4 + 60;
    const char *link = text_or(workspace->state.link, "");
    *hold = (Hold){.channel = channel_open(arena, link, patience, error)};
    if (!channel_is_open(hold->channel) || !ship_runtime(arena, workspace, hold->channel, error)) {
        channel_close(hold->channel);
        return false;
    }
    struct stat console;
    hold->console_start = stat(hold->channel->console, &console) == 0 ? (size_t)console.st_size : 0;
    return true;
}

bool remote_exists(Arena *arena, const Workspace *workspace, const Hold *hold, const char *path)
{
    Paths paths = paths_make(arena, workspace, hold->channel);
    Strings entries = {.arena = arena};
    bool shipped = *paths.shipped && path_below(path, paths.shipped);
    channel_send_text(hold->channel, FRAME_EXISTS, shipped ? paths_there(&paths, path) : path);
    // A loss is for the cells to find.
    if (!channel_sync(hold->channel, &entries, &(Error){0}))
        return true;
    return entries.count > 0;
}

Loss remote_release(Arena *arena, const Workspace *workspace, Hold *hold, Error *error)
{
    Channel *channel = hold->channel;
    Paths paths = paths_make(arena, workspace, channel);
    channel->deadline = clock_now() + answer_patience(workspace);
    channel_send_text(channel, FRAME_REMOVE, paths_there(&paths, workspace->folder));
    bool good = channel_sync(channel, NULL, error);
    channel_close(channel);
    if (good)
        return LOSS_NONE;
    return channel->loss ? channel->loss : LOSS_REFUSED;
}

const char *remote_console(Arena *arena, const Hold *hold)
{
    size_t size;
    // The console only adds to a verdict that stands without it.
    const char *text = file_read(arena, hold->channel->console, 1 << 30, &size, &(Error){0});
    if (!text || size < hold->console_start)
        return "";
    size_t start =
        size - hold->console_start > CONSOLE_LIMIT ? size - CONSOLE_LIMIT : hold->console_start;
    return printable(arena, text + start, size - start);
}

// A cell's environment is scrubbed, so whatever else is in it was put there by the case.
static Strings environment_there(Arena *arena, const Workspace *workspace, const Launch *launch,
                                 const char *notes)
{
    const char *const *own = WORDS("PATH=", "PWD=", "OLDPWD=", "SHLVL=", "_=", "BRINGUP_");
    Strings all = workspace_environment(arena, workspace), result = {.arena = arena};
    all = environment_with(arena, all.items,
                           *workspace->source ? (const char *const *)environ : NULL);
    for (size_t i = 0; i < all.count; i++)
        if (!starts_with_any(all.items[i], own))
            strings_add(&result, all.items[i]);
    strings_add(&result, format(arena, NOTES_VARIABLE "=%s", notes));
    return environment_with(arena, result.items, launch->environment.items);
}

static bool start(Channel *channel, const Workspace *workspace, const Launch *launch, Paths *paths,
                  const char *notes, Error *error)
{
    Arena *arena = paths->arena;
    Strings variables = environment_there(arena, workspace, launch, notes), argv = {.arena = arena};
    for (size_t i = 0; i < launch->argv.count; i++)
        strings_add(&argv, paths_rewrite(paths, launch->argv.items[i]));
    for (size_t i = 0; i < variables.count; i++)
        variables.items[i] = paths_rewrite(paths, variables.items[i]);
    variables =
        environment_with(arena, WORDS(format(arena, "PATH=%s", channel->path)), variables.items);
    const char *inputs = path_join(arena, path_folder(arena, workspace->source), "Inputs");
    if (*workspace->source && is_folder(inputs))
        strings_add_once(&paths->named, inputs);
    const char *here =
        paths_there(paths, path_real(arena, ".") ? path_real(arena, ".") : workspace->work);
    channel_send_text(channel, FRAME_FOLDER, here);
    if (!mirror_push(channel, workspace, paths, error))
        return false;
    for (size_t i = 0; i < argv.count + variables.count; i++) {
        const char *word = i < argv.count ? argv.items[i] : variables.items[i - argv.count];
        if (strlen(word) > FRAME_PAYLOAD)
            return fail(error, "an argument of over %d bytes cannot go to a host; put it in a file",
                        FRAME_PAYLOAD);
        channel_send_text(channel, i < argv.count ? FRAME_ARGUMENT : FRAME_VARIABLE, word);
    }
    channel_send_text(channel, FRAME_CURRENT_FOLDER, here);
    channel_send_text(channel, FRAME_WATCH, paths_there(paths, workspace->work));
    Limits limits = *workspace->source ? workspace_limits(workspace) : (Limits){0};
    channel_send_text(channel, FRAME_RUN,
                      format(arena, "%.0f %.0f %.0f", launch->seconds ? launch->seconds + 0.5 : 0,
                             limits.memory, limits.folder));
    return true;
}

static bool read_ending(Arena *arena, const Workspace *workspace, const char *text,
                        Outcome *outcome, Error *error)
{
    *outcome = (Outcome){.ending = TIMED_OUT, .output = ""};
    if (starts_with(text, "over ")) {
        Limits limits = workspace_limits(workspace);
        outcome->ending = OVER_LIMIT;
        outcome->code = 1;
        outcome->excess = limit_describe(arena, &limits,
                                         equal(text, "over memory") ? LIMIT_MEMORY : LIMIT_FOLDER);
        notes_add(workspace->notes, "over-limit", outcome->excess);
    } else if (starts_with(text, "exit ")) {
        outcome->ending = EXITED;
        outcome->code = (int)(strtol(text + strlen("exit "), NULL, 10) & 0xff);
    } else if (starts_with(text, "signal ")) {
        outcome->ending = SIGNALLED;
        const char *name = text + strlen("signal ");
        outcome->code = signal_number(name);
        // A number that only the host has a name for might stop this process, or do nothing.
        if (!starts_with(text, "signal SIG") &&
            (outcome->code < SIGRTMIN || outcome->code > SIGRTMAX))
            outcome->code = 0;
        if (!outcome->code) {
            outcome->code = SIGRTMIN;
            outcome->foreign_signal = first_line(arena, printable(arena, name, strnlen(name, 20)));
        }
    } else if (!equal(text, "timeout")) {
        return fail(error, "the host's answer makes no sense");
    }
    return true;
}

static void pass_output(Stopwatch *watch, const Paths *paths, Text *pending, int descriptor,
                        bool last)
{
    Arena scratch = {0};
    Text restored = paths ? paths_restore(paths, &scratch, pending, last) : *pending;
    stopwatch_write(watch, descriptor, restored.bytes, restored.size);
    if (!paths)
        pending->size = 0;
    arena_free(&scratch);
}

// Returns once the program's ending is in channel->frame. With no `paths`, the output goes through
// as it is.
static bool attend(Channel *channel, const Paths *paths, bool input_open, Stopwatch *watch,
                   Error *error)
{
    Text pending[2] = {{.arena = channel->arena}, {.arena = channel->arena}};
    const Frame *frame = &channel->frame;
    bool may_send = true;
    if (!input_open)
        channel_send_text(channel, FRAME_INPUT, "");
    stopwatch_ask(watch, channel);
    for (;;) {
        double before = clock_now();
        bool wants_input = may_send && input_open;
        if (!channel_receive(channel, wants_input ? STDIN_FILENO : -1, error))
            return false;
        if (wants_input)
            watch->starved += clock_now() - before;
        if (!frame->type) {
            char piece[INPUT_PIECE];
            ssize_t got = read(STDIN_FILENO, piece, sizeof piece);
            input_open = got > 0;
            may_send = false;
            channel_send(channel, FRAME_INPUT, piece, input_open ? (size_t)got : 0);
        } else if (frame->type == FRAME_ACKNOWLEDGE) {
            may_send = true;
        } else if (frame->type == FRAME_TIME) {
            stopwatch_hear(watch, channel);
        } else if (frame->type == FRAME_OUTPUT || frame->type == FRAME_ERRORS) {
            int stream = frame->type == FRAME_ERRORS ? 1 : 0;
            text_add_bytes(&pending[stream], frame->data, frame->size);
            pass_output(watch, paths, &pending[stream], STDOUT_FILENO + stream, false);
            channel_send_text(channel, FRAME_ACKNOWLEDGE, "");
        } else {
            pass_output(watch, paths, &pending[0], STDOUT_FILENO, true);
            pass_output(watch, paths, &pending[1], STDERR_FILENO, true);
            if (frame->type != FRAME_ENDING)
                return fail(error, "the host's answer makes no sense");
            return true;
        }
    }
}

// The program's notes come back as a file of its folder.
static void collect_notes(Arena *arena, const Workspace *workspace, const char *path)
{
    Notes notes = notes_read(arena, path);
    if (notes.override == OVERRIDE_UNSUPPORTED)
        notes_add(workspace->notes, "unsupported", notes.reason);
    if (notes.pc)
        notes_add(workspace->notes, "pc", notes.pc);
    unlink(path);
}

static bool converse(Arena *arena, const Workspace *workspace, const Launch *launch,
                     Stopwatch *watch, Outcome *outcome, Error *error)
{
    Hold hold;
    if (!remote_hold(arena, workspace, &hold, error))
        return false;
    Channel *channel = hold.channel;
    channel->patience = answer_patience(workspace);
    Paths paths = paths_make(arena, workspace, channel);
    const char *notes = format(arena, "%s/.bringup-notes-%ld", workspace->work, (long)getpid());
    bool good = start(channel, workspace, launch, &paths, notes, error);
    if (good)
        good = attend(channel, launch->raw ? NULL : &paths, !launch->no_input, watch, error);
    if (good)
        good = read_ending(arena, workspace, channel->frame.data, outcome, error);
    if (good)
        good = mirror_pull(channel, workspace, &paths, error);
    channel_close(channel);
    collect_notes(arena, workspace, notes);
    return good;
}

static bool call(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                 Error *error)
{
    Stopwatch watch = stopwatch_start(arena, workspace);
    bool good = converse(arena, workspace, launch, &watch, outcome, error);
    stopwatch_stop(&watch);
    return good;
}

bool remote_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                Error *error)
{
    if (workspace->state.link)
        return call(arena, workspace, launch, outcome, error);
    Workspace linked = *workspace;
    Link link;
    if (!link_open(arena, &workspace->settings, NULL, &link, error))
        return false;
    linked.mirror = path_join(arena, link.folder, "mirror");
    linked.state.link = link.folder;
    bool good = call(arena, &linked, launch, outcome, error);
    link_close(&link);
    return good;
}
