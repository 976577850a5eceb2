#include "report/matrix.h"

#include <stdlib.h>
#include <string.h>

Sign sign_of(Status status, Excuse excuse)
{
    static const Sign statuses[STATUS_COUNT] = {
        [STATUS_PASS] = {"✓", "32", "PASS"},
        [STATUS_FLAKYPASS] = {"~", "33", "FLAKYPASS"},
        [STATUS_BUILT] = {"□", "34", "BUILT"},
        [STATUS_XFAIL] = {"○", "33", "XFAIL"},
        [STATUS_UNSUPPORTED] = {"–", "2", "UNSUPPORTED"},
        [STATUS_BLOCKED] = {"↑", "35", "BLOCKED"},
        [STATUS_UNRESOLVED] = {"?", "1;35", "UNRESOLVED"},
        [STATUS_XPASS] = {"!", "1;31", "XPASS"},
        [STATUS_TIMEOUT] = {"◷", "1;31", "TIMEOUT"},
        [STATUS_FAIL] = {"✗", "1;31", "FAIL"},
    };
    static const Sign excuses[EXCUSE_COUNT] = {
        [EXCUSE_TRAIT] = {"◇", "36", "trait"},
        [EXCUSE_RUNTIME_BUG] = {"▲", "33", "runtime's bug"},
        [EXCUSE_EMULATOR_BUG] = {"≈", "34", "qemu's bug"},
        [EXCUSE_KNOWN] = {"○", "33", "known"},
        [EXCUSE_NOT_APPLICABLE] = {"–", "2", "does not apply"},
        [EXCUSE_NO_RUNTIME] = {"∅", "2", "no runtime"},
        [EXCUSE_ROUTE_CANNOT_TELL] = {"·", "2", "the route cannot tell"},
        [EXCUSE_NOT_SET_UP] = {"…", "35", "not set up"},
    };
    return excuse ? excuses[excuse] : statuses[status];
}

void tally_add(Tally *tally, const ResultEntry *result)
{
    tally->of[result->status]++;
    bool is_expected = result->excuse && result->excuse <= EXCUSE_KNOWN;
    if (result->status == (is_expected ? STATUS_XFAIL : STATUS_UNSUPPORTED))
        tally->excused[result->excuse]++;
}

size_t tally_count(const Tally *tally)
{
    size_t count = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        count += tally->of[status];
    return count;
}

const char *tally_words(Arena *arena, const Tally *tally)
{
    Text text = {.arena = arena};
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (tally->of[status])
            text_format(&text, "%s%zu %s", text.size ? ", " : "", tally->of[status],
                        status_name(status));
    return text_string(&text);
}

size_t matrix_column_of(const Matrix *matrix, const ResultEntry *result)
{
    size_t at = 0;
    while (at < matrix->column_count && (matrix->columns[at].route != result->route ||
                                         !equal(matrix->columns[at].target, result->target)))
        at++;
    return at;
}

static void add_column(Arena *arena, Matrix *matrix, const ResultEntry *result)
{
    if (matrix_column_of(matrix, result) == matrix->column_count)
        *APPEND(arena, matrix->columns, matrix->column_count) =
            (Column){copy(arena, result->target), result->route};
}

static Row *find_row(Arena *arena, Matrix *matrix, const ResultEntry *result)
{
    Arena scratch = {0};
    const char *family = result_family(&scratch, result);
    size_t at = matrix->row_count;
    while (at && !(equal(matrix->rows[at - 1].family, family) &&
                   equal(matrix->rows[at - 1].runtime, result->runtime)))
        at--;
    if (!at) {
        *APPEND(arena, matrix->rows, matrix->row_count) =
            (Row){copy(arena, family), result->runtime,
                  arena_alloc(arena, matrix->column_count * sizeof(Tally))};
        at = matrix->row_count;
    }
    arena_free(&scratch);
    return &matrix->rows[at - 1];
}

static int compare_rows(const void *first, const void *second)
{
    const Row *a = first, *b = second;
    int order = strcmp(a->runtime, b->runtime);
    if (order)
        return order;
    bool a_is_boot = equal(a->family, "boot"), b_is_boot = equal(b->family, "boot");
    if (a_is_boot != b_is_boot)
        return a_is_boot ? -1 : 1;
    return strcmp(a->family, b->family);
}

Matrix matrix_make(Arena *arena, const Results *results)
{
    Matrix matrix = {0};
    const json_t *lanes = json_object_get(results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++) {
        const json_t *lane = json_array_get(lanes, i);
        ResultEntry heading = {.target = json_get_text(lane, "target", NULL)};
        heading.route = route_find(json_get_text(lane, "route", ""));
        if (heading.target && heading.route)
            add_column(arena, &matrix, &heading);
    }
    for (size_t i = 0; i < results->count; i++)
        add_column(arena, &matrix, &results->cells[i]);
    for (EACH(const ResultEntry, result, results->cells, results->count)) {
        Row *row = find_row(arena, &matrix, result);
        tally_add(&row->tallies[matrix_column_of(&matrix, result)], result);
        tally_add(&matrix.total, result);
    }
    if (matrix.row_count)
        qsort(matrix.rows, matrix.row_count, sizeof(Row), compare_rows);
    return matrix;
}
