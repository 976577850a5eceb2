// Results counted up as families by targets.
#ifndef REPORT_MATRIX_H
#define REPORT_MATRIX_H

#include "results/results.h"

typedef struct {
    size_t of[STATUS_COUNT];
} Tally;

typedef struct {
    const char *target;
    const Route *route;
} Column;

typedef struct {
    const char *family, *runtime;
    Tally *tallies; // one a column
} Row;

typedef struct {
    Column *columns; // in the order of the run's lanes
    size_t column_count;
    Row *rows; // by runtime, then in the order of the ladder: boot first
    size_t row_count;
    Tally total;
} Matrix;

Matrix matrix_make(Arena *arena, const Results *results);
size_t matrix_column_of(const Matrix *matrix, const ResultEntry *result);

const char *status_symbol(Status status);                  // one character wide
const char *tally_words(Arena *arena, const Tally *tally); // "6 PASS, 1 XFAIL"

#endif
