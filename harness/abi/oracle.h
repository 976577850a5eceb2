// Whether checks hold on a lane. Many share a process, and each is run only once.
#ifndef ABI_ORACLE_H
#define ABI_ORACLE_H

#include "abi/language.h"
#include "run/cell.h"

typedef enum {
    CHECK_HOLDS,
    CHECK_REFUSED,
    CHECK_WRONG,
    CHECK_CRASHED,
    CHECK_HUNG,
    CHECK_THREW
} Answer;

typedef struct {
    Answer answer;
    const char *detail; // what was expected and received, and where; NULL if it holds
} Finding;

typedef struct {
    Arena *arena;
    const Lane *lane;
    const Language *language;
    const char *native_flags;
    const char *folder; // for the batches; absolute
    size_t jobs;

    json_t *known; // private; start it as an empty object, and release it at the end
} Oracle;

// Runs those of the checks that it has no finding for. False if that could not be done.
bool oracle_run(Oracle *oracle, const Check *checks, size_t count, Error *error);

bool oracle_knows(const Oracle *oracle, Check check, Finding *finding);

// What one check printed, judged. `status` is its process's exit status if that ended during it,
// else 0. `salt` is its number in its program.
Finding finding_from(Arena *arena, Check check, size_t salt, const Strings *lines, int status);

#endif
