#include "sweep/transcript.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/time_credit.h"
#include "base/wait.h"
#include "route/notes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Emulated runtimes now and then die as they start.
enum { TRIES_TO_START = 3, OUTPUT_LIMIT = 4 << 20, FILE_LIMIT = 1 << 30 };

typedef struct {
    const BatchOrder *order;
    const char *credit_file;
    int file;
    bool is_written; // nothing has failed to reach the file
    size_t due;      // the number of the next "begin"
    // Of the process that is running.
    bool has_begun, is_out_of_turn;
    double deadline;
    Text output;       // since the last "begin"
    size_t line_start; // in that
} Recorder;

// A record is "STOP STATUS OUTPUT" and a NUL. That of a program has STOP_CUT_OFF.
static void add_record(Recorder *recorder, Stop stop, int status, size_t size)
{
    char head[32];
    int length = snprintf(head, sizeof head, "%d %d ", stop, status);
    if (!write_all(recorder->file, head, (size_t)length) ||
        !write_all(recorder->file, text_string(&recorder->output), size) ||
        !write_all(recorder->file, "", 1))
        recorder->is_written = false;
}

static void end_line(Recorder *recorder)
{
    Text *output = &recorder->output;
    const char *line = output->bytes + recorder->line_start;
    size_t digits = starts_with(line, "begin ") ? strspn(line + strlen("begin "), "0123456789") : 0;
    if (!digits || *skip_space(line + strlen("begin ") + digits)) {
        recorder->line_start = output->size;
        return;
    }
    size_t number = strtoul(line + strlen("begin "), NULL, 10);
    recorder->is_out_of_turn = number != recorder->due || number == recorder->order->count;
    if (recorder->has_begun && !recorder->is_out_of_turn)
        add_record(recorder, STOP_CUT_OFF, 0, recorder->line_start);
    output->size = recorder->line_start = 0;
    if (recorder->is_out_of_turn) {
        text_format(output, "'begin %zu' came where ", number);
        text_format(output, recorder->due < recorder->order->count ? "%zu was due" : "none was due",
                    recorder->due);
        return;
    }
    recorder->due++;
    recorder->has_begun = true;
    recorder->deadline = clock_now() + recorder->order->patience;
}

// Returns what read() did.
static ssize_t take_output(Recorder *recorder, int descriptor)
{
    char bytes[1 << 16];
    ssize_t got = read(descriptor, bytes, sizeof bytes);
    for (ssize_t i = 0; i < got && !recorder->is_out_of_turn; i++) {
        text_add_bytes(&recorder->output, bytes[i] ? &bytes[i] : "?", 1);
        if (bytes[i] == '\n')
            end_line(recorder);
    }
    return got;
}

// False if the process has to be stopped. A child of its own may keep the pipe open.
static bool attend(Recorder *recorder, pid_t child, int descriptor)
{
    struct pollfd watched[] = {{descriptor, POLLIN, 0}, {signals_descriptor(), POLLIN, 0}};
    while (!recorder->is_out_of_turn && recorder->output.size < OUTPUT_LIMIT) {
        signals_drain();
        bool has_ended = child_has_ended(child);
        ssize_t got = take_output(recorder, descriptor);
        if (got <= 0 && has_ended)
            return true;
        if (!got)
            watched[0].fd = -1;
        if (!has_ended && clock_now() > recorder->deadline &&
            time_credit_is_overdue(recorder->credit_file, recorder->deadline))
            return false;
        poll(watched, COUNT(watched), has_ended ? 0 : 100);
    }
    return false;
}

static bool run_process(Recorder *recorder, Arena *arena, int *status, Error *error)
{
    Strings argv = {.arena = arena};
    int ends[2], ending;
    strings_add_all(&argv, recorder->order->command.items);
    strings_add(&argv, format(arena, "%zu", recorder->due));
    if (!open_pipe(ends, error))
        return false;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    recorder->has_begun = false;
    recorder->output.size = recorder->line_start = 0;
    recorder->deadline = clock_now() + recorder->order->patience;
    pid_t child =
        process_start(&(Command){.argv = argv.items}, (int[]){-1, ends[1], ends[1]}, error);
    close_descriptor(&ends[1]);
    if (child > 0) {
        bool has_ended = attend(recorder, child, ends[0]);
        kill(-child, SIGKILL);
        waitpid(child, &ending, 0);
        *status = WIFSIGNALED(ending) ? ENDED_BY_SIGNAL + WTERMSIG(ending) : WEXITSTATUS(ending);
        if (!has_ended)
            *status = ENDED_HANGING;
        if (!*status && recorder->due < recorder->order->count)
            *status = ENDED_EARLY;
    }
    close_descriptor(&ends[0]);
    return child > 0;
}

static bool run_programs(Recorder *recorder, Arena *arena, const Workspace *workspace, Error *error)
{
    const BatchOrder *order = recorder->order;
    Stop stop = STOP_CUT_OFF;
    size_t crashes = 0, hangs = 0, idle = 0;
    int status = 0;
    while (!stop) {
        if (!run_process(recorder, arena, &status, error))
            return false;
        Notes notes = notes_read(arena, workspace->notes);
        if (notes.override)
            return fail(error, "%s", notes.reason);
        if (recorder->has_begun && !recorder->is_out_of_turn)
            add_record(recorder, STOP_CUT_OFF, status, recorder->output.size);
        idle = recorder->has_begun ? 0 : idle + 1;
        crashes += recorder->has_begun;
        hangs += status == ENDED_HANGING;
        if (recorder->is_out_of_turn)
            stop = STOP_OUT_OF_TURN;
        else if (recorder->due == order->count)
            stop = STOP_DONE;
        else if (idle == TRIES_TO_START || (idle && status == ENDED_HANGING))
            stop = STOP_STALLED;
        else if (crashes == order->most_crashes ||
                 (hangs && (double)hangs * order->patience >= HANG_ALLOWANCE))
            stop = STOP_GAVE_UP;
    }
    add_record(recorder, stop, status, stop >= STOP_STALLED ? recorder->output.size : 0);
    return true;
}

bool transcript_record(Arena *arena, const Workspace *workspace, const BatchOrder *order,
                       Error *error)
{
    const char *path = path_join(arena, workspace->work, TRANSCRIPT_FILE);
    Recorder recorder = {order, workspace_mark(arena, workspace, MARK_CREDIT),
                         open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                         .is_written = true, .output.arena = arena};
    bool good = recorder.file < 0 || run_programs(&recorder, arena, workspace, error);
    if (recorder.file < 0 || !recorder.is_written)
        good = fail(error, "cannot write %s: %s", path, strerror(errno));
    close_descriptor(&recorder.file);
    return good;
}

Transcript transcript_read(Arena *arena, const char *work)
{
    size_t size = 0;
    char *bytes = work ? file_read(arena, path_join(arena, work, TRANSCRIPT_FILE), FILE_LIMIT,
                                   &size, &(Error){0})
                       : NULL;
    Transcript transcript = {.exists = bytes != NULL};
    for (size_t at = 0; bytes && at < size && at + strlen(bytes + at) < size;
         at += strlen(bytes + at) + 1) {
        char *rest;
        transcript.stop = (Stop)strtol(bytes + at, &rest, 10);
        transcript.last.status = (int)strtol(rest, &rest, 10);
        transcript.last.output = rest + (*rest == ' ');
        if (!transcript.stop)
            *APPEND(arena, transcript.programs, transcript.count) = transcript.last;
    }
    return transcript;
}
