// The matrix as text. A terminal gets a row for each runtime that ran on each target, in symbols and
// with a legend. A pipe gets a row for each family, with every count in words.
#ifndef REPORT_GRID_H
#define REPORT_GRID_H

#include "report/look.h"
#include "report/matrix.h"

void grid_draw(Text *out, const Matrix *matrix, const Look *look);

// The terminal's grid, for the page: its families, and its marks as [column, runtime, family, status,
// excuse, count]. The caller owns it.
json_t *grid_json(Arena *arena, const Matrix *matrix);

#endif
