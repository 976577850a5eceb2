// The state of each port, in a few lines. It opens the terminal's report, the page and matrix.md.
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/matrix.h"

typedef struct {
    const ResultEntry *cell; // NULL if nothing is broken
    size_t blocked;          // how many cells follow from it
} Rung;

typedef struct {
    const char *fact, *remedy; // the remedy may be NULL
} TraitLine;

typedef struct {
    const char *ran;   // what ran, and on what
    Strings reach;     // how far each runtime gets
    const char *known; // the bugs and the traits, counted; NULL if there are none
    const char *next;  // a command; NULL if there is nothing to advise
    Strings bugs;
    TraitLine *traits;
    size_t trait_count;
} Summary;

#define TRAITS_TITLE "What differs here, and what your runtime must do about it"

// `rung` is the column's lowest broken case.
Summary summary_make(Arena *arena, const Results *results, const Matrix *matrix, size_t column,
                     Rung rung);

#endif
