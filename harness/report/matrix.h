// Results counted up as families by targets.
#ifndef REPORT_MATRIX_H
#define REPORT_MATRIX_H

#include "results/results.h"

typedef struct {
    size_t of[STATUS_COUNT];
    size_t excused[EXCUSE_COUNT]; // the XFAIL and UNSUPPORTED cells again, by kind
} Tally;

// How a status is drawn. The symbol is one character wide, and the colour is a terminal's code.
typedef struct {
    const char *symbol, *colour, *words;
} Sign;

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

Sign sign_of(Status status, Excuse excuse);
void tally_add(Tally *tally, const ResultEntry *result);
size_t tally_count(const Tally *tally);
const char *tally_words(Arena *arena, const Tally *tally); // "6 PASS, 1 XFAIL"

#endif
