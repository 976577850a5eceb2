#include "cli/progress.h"

#include "base/clock.h"
#include "base/pool.h"
#include "cli/outputs.h"
#include "report/failure.h"

#include <stdio.h>
#include <string.h>

enum { SECONDS_OF_SILENCE = 30 };

// There is one screen.
static struct {
    Look look;
    const char *noun;
    size_t planned, ended, failed;
    bool lists_cells;
    double started, shown;
    char stage[200];
    const Cell *running[JOB_LIMIT]; // the oldest first
    size_t running_count;
} state;

static const char *describe(Arena *arena)
{
    Text line = {.arena = arena};
    text_format(&line, state.planned ? "%zu/%zu" : "%zu", state.ended, state.planned);
    text_format(&line, " %s, %zu failed, %.0f s", state.noun, state.failed,
                clock_now() - state.started);
    for (size_t i = 0; i < state.running_count; i++) {
        const Cell *cell = state.running[i];
        text_format(&line, "%s%s %s [%s]", i ? ", " : ": ", cell->lane->target->name,
                    cell->subject->name, cell->lane->label);
    }
    if (!state.running_count && *state.stage)
        text_format(&line, ": %s", state.stage);
    return replace_all(arena, printable(arena, line.bytes, line.size), "\n", " ");
}

static void show(void)
{
    Arena scratch = {0};
    const char *line = describe(&scratch);
    size_t length = text_character_start(line, strnlen(line, state.look.width - 1));
    if (state.look.symbols)
        printf("\r%.*s\033[K", (int)length, line);
    else
        cli_announce(copy_bytes(&scratch, line, length));
    fflush(stdout);
    state.shown = clock_now();
    arena_free(&scratch);
}

static void tick(void)
{
    if (clock_now() - state.shown > (state.look.symbols ? 0.05 : SECONDS_OF_SILENCE))
        show();
}

static void erase(void)
{
    if (state.look.symbols)
        fputs("\r\033[K", stdout);
}

void progress_begin(const char *noun, size_t planned, bool lists_cells)
{
    state.look = cli_look();
    state.noun = noun;
    state.planned = planned;
    state.ended = state.failed = 0;
    state.lists_cells = lists_cells && !state.look.symbols;
    state.started = state.shown = clock_now();
    pool_set_ticker(tick);
}

void progress_end(void)
{
    pool_set_ticker(NULL);
    erase();
    if (state.lists_cells)
        putchar('\n');
}

void progress_announce(const char *message)
{
    erase();
    cli_announce(message);
    state.shown = clock_now();
}

void progress_stage(const char *words)
{
    snprintf(state.stage, sizeof state.stage, "%s", words);
    if (state.look.symbols)
        show();
}

void progress_count(Status status)
{
    state.ended++;
    state.failed += status_is_unexpected(status);
}

void progress_on_start(const Cell *cell)
{
    state.running[state.running_count++] = cell;
    *state.stage = '\0';
    tick();
}

void progress_on_end(const Cell *cell)
{
    size_t kept = 0;
    for (size_t i = 0; i < state.running_count; i++)
        if (state.running[i] != cell)
            state.running[kept++] = state.running[i];
    state.running_count = kept;
}

void progress_on_result(const ResultEntry *result)
{
    bool is_unexpected = status_is_unexpected(result->status);
    if (result->is_summed)
        return;
    if (result->is_part)
        state.failed += is_unexpected;
    else
        progress_count(result->status);
    if (!state.lists_cells || (result->is_part && !is_unexpected))
        return;
    Arena scratch = {0};
    Text line = {.arena = &scratch};
    failure_heading(&line, result, &state.look);
    printf("%s%s%s\n", line.bytes, *result->reason ? "  " : "",
           first_line(&scratch, result->reason));
    fflush(stdout);
    state.shown = clock_now();
    arena_free(&scratch);
}
