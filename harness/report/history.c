#include "report/history.h"

PastRun history_summarise(Arena *arena, const Results *shown, const Matrix *matrix,
                          const Results *run)
{
    PastRun past = {copy(arena, json_get_text(run->about, "started", "")),
                    arena_alloc(arena, shown->count + 1),
                    arena_alloc(arena, (matrix->column_count + 1) * sizeof(long))};
    for (size_t i = 0; i < shown->count; i++) {
        const ResultEntry *cell = &shown->cells[i];
        const ResultEntry *old = results_twin(run, cell);
        int first_letter = old && old->route == cell->route ? 'a' : 'A';
        past.letters[i] = (char)(old ? first_letter + (int)old->status : '.');
    }
    for (size_t i = 0; i < matrix->column_count; i++)
        past.passes[i] = -1;
    for (EACH(const ResultEntry, cell, run->cells, run->count)) {
        long *passes = &past.passes[matrix_column_of(matrix, cell)];
        if (*passes < 0)
            *passes = 0;
        if (cell->status == STATUS_PASS && !cell->is_summed)
            ++*passes;
    }
    return past;
}
