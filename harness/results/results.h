// The results of a run, as results.json holds them. docs/reference.md gives the format.
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "base/error.h"
#include "base/json.h"
#include "base/spool.h"
#include "results/result.h"

enum { RESULTS_FORMAT = 1 };

// A cell among many. What every reader wants of it is unpacked; the rest stays encoded, which is far
// smaller, until result_load() is asked for it.
typedef struct {
    const char *name, *target, *runtime;
    const char *reason; // "" for a PASS
    Spooled json;       // the whole cell, on one line
    const Route *route;
    Status status;
    Excuse excuse;
    float seconds;
    bool is_part;                  // its holder has a cell of its own
    bool is_summed, follows_parts; // as in Result and in Verdict
    bool has_hits;                 // it says what --interrupt hit
    bool has_details;              // it is more than a plain PASS
} ResultEntry;

typedef struct {
    Arena *arena;
    json_t *about; // the "run" object: the command line, versions and so on
    ResultEntry *cells;
    size_t count;
    const char *folder; // the run's, to which each cell's `log` is relative
    Spool spool;
} Results;

// Adds a cell from its JSON text. NULL if that is not a whole, valid cell.
const ResultEntry *results_add(Results *results, const char *json, Error *error);
void results_free(Results *results);
void results_sort(Results *results); // by case, target and runtime

// The results must be sorted. NULL if there is no such cell.
ResultEntry *results_find(const Results *results, const char *name, const char *target,
                          const char *runtime);
const ResultEntry *results_twin(const Results *results, const ResultEntry *cell); // of another run

// An element of the run's "lanes", or NULL. A NULL runtime stands for any.
const json_t *results_lane(const Results *results, const char *target, const char *runtime);

// Adds the keys whose values differ in the two lanes' objects of that name, such as "configuration".
void lanes_compare(const json_t *a, const json_t *b, const char *object, Strings *differences);

Result result_load(Arena *arena, const ResultEntry *entry);

// The cell as it is stored, with any keys that this release does not know, to be passed on as JSON.
// The caller owns it.
json_t *result_as_stored(const ResultEntry *result);
void result_put(FILE *out, const ResultEntry *result); // its JSON, with no LF
const char *result_family(Arena *arena,
                          const ResultEntry *result); // the case's first folder, or "."
// Whether it was itself tried and judged. A holder was, though its parts may leave it BLOCKED.
bool result_has_verdict(const ResultEntry *result);

// The cells that reports show: all but those that their holder sums up. It shares all that it
// has with `results`, so do not free it.
Results results_shown(Arena *arena, const Results *results);

// 1 if a cell is unexpected; else 3 if one is UNRESOLVED or the run has a gap; else 0.
int results_exit_status(const Results *results);
// A sentence for each thing that the run was to do and did not: its missing cells and its "unmet".
Strings results_gaps(Arena *arena, const Results *results);
size_t results_outer_count(const Results *results); // the cells that a plan has: all but the parts
size_t results_missing(const Results *results);     // cells that were planned and have no result

// The values that a flag has on the run's command line, with spaces between.
const char *results_flag(Arena *arena, const Results *run, const char *flag);

// Where the case's file is, or was. NULL if the cell names none.
const char *result_source_path(Arena *arena, const Results *results, const Result *result);

bool results_write(const Results *results, const char *folder, Error *error);

#endif
