// The results of a run, as results.json holds them. docs/results.md gives the format.
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "base/error.h"
#include "base/json.h"
#include "base/shelf.h"
#include "results/status.h"
#include "suite/routes.h"

enum { RESULTS_FORMAT = 1 };

// What every reader wants of a cell is unpacked. The rest stays as text, which is far smaller
// than a JSON tree, until result_details() is asked for it.
typedef struct {
    const char *name, *target, *runtime;
    const char *reason; // "" for a PASS
    Shelved json;       // the whole cell, on one line
    Route route;
    Status status;
    float seconds;
} Result;

typedef struct {
    Arena *arena;
    json_t *about; // the "run" object: the command line, versions and so on
    Result *cells;
    size_t count;
    const char *folder; // the run's, to which each cell's `log` is relative
    Shelf shelf;
} Results;

// Adds a cell from its JSON text. NULL if that is not a whole, valid cell.
const Result *results_add(Results *results, const char *json, Error *error);
void results_free(Results *results);
void results_sort(Results *results); // by case, target and runtime

// The results must be sorted. NULL if there is no such cell.
Result *results_find(const Results *results, const char *name, const char *target,
                     const char *runtime);

// An element of the run's "lanes", or NULL. A NULL runtime stands for any.
const json_t *results_lane(const Results *results, const char *target, const char *runtime);

// One word for how a cell failed: its cause's id, or else its signal, "timeout" or "none".
const char *cause_label(Arena *arena, const json_t *details, Status status, const char *reason);

json_t *result_details(const Result *result);                  // the caller owns it
bool result_has(const Result *result, const char *key);        // quickly; a nested key counts
void result_put(FILE *out, const Result *result);              // its JSON, with no LF
const char *result_family(Arena *arena, const Result *result); // the case's first folder, or "."
int results_exit_status(const Results *results);

bool results_write(const Results *results, const char *folder, Error *error);

#endif
