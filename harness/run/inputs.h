// The files that a cell's verdict rests on, as a hash that is the same on every machine. They are:
//
// - the case, the files that share its stem (its expected output), and Inputs/ beside it;
// - each file that one of its words names from its folder, also as a module with no extension, and
//   so on through the words of those files;
// - each folder that it names by %S, and the whole folder where what follows %S is worked out when
//   it runs.
//
// A file too many costs only a cell that runs again, so a word in a comment counts too.
#ifndef RUN_INPUTS_H
#define RUN_INPUTS_H

#include "suite/plan.h"

#include <stdint.h>

// One for each cell of the plan. A cell's entry in the known failures counts as well.
const uint64_t *inputs_of_plan(Arena *arena, const Plan *plan);

// The files that the words of this one name, from its own folder.
Strings inputs_named_by(Arena *arena, const char *path);

uint64_t inputs_of_file(const char *path); // it, and what its words name

// The names, sizes and times of all below a folder, less runs' folders and hidden ones.
uint64_t inputs_stamp(uint64_t hash, const char *path);

const char *inputs_spelling(Arena *arena, uint64_t hash); // as results hold it

#endif
