#include "cli/progress.h"

#include "base/clock.h"

#include <stdio.h>

enum { BAR_WIDTH = 20 };

static void draw(Arena *arena, ProgressLine *progress)
{
    int filled = (int)(progress->ended * BAR_WIDTH / progress->planned);
    const char *line =
        format(arena, "[%.*s%*s] %zu/%zu cells, %zu failed, %.0f s", filled, "####################",
               BAR_WIDTH - filled, "", progress->ended, progress->planned, progress->unexpected,
               clock_now() - progress->started);
    printf("\r%.*s\033[K", (int)progress->look.width - 1, line);
    progress->drawn = clock_now();
}

void progress_observe(const ResultEntry *result, void *context)
{
    ProgressLine *progress = context;
    if (result && result->is_summed)
        return;
    Arena scratch = {0};
    bool unexpected = result && status_is_unexpected(result->status);
    if (result && !result->is_part)
        progress->ended++;
    if (unexpected)
        progress->unexpected++;
    if (progress->look.symbols && (unexpected || clock_now() - progress->drawn > 0.05)) {
        draw(&scratch, progress);
    } else if (!progress->look.symbols && result && (!result->is_part || unexpected)) {
        Text line = {.arena = &scratch};
        terminal_heading(&line, result, &progress->look);
        printf("%s%s%s\n", line.bytes, *result->reason ? "  " : "",
               first_line(&scratch, result->reason));
    }
    fflush(stdout);
    arena_free(&scratch);
}

void progress_end(const ProgressLine *progress)
{
    fputs(progress->look.symbols ? "\r\033[K" : "\n", stdout);
}
