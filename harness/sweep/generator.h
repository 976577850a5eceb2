// What a sweep is told of the thing that it tests. A check is one question with a known answer, such
// as a signature to call. The sweep runs checks in batches, shrinks those that fail, and reports
// each fault once, as a finding with a reproducer. It never looks inside a check.
#ifndef SWEEP_GENERATOR_H
#define SWEEP_GENERATOR_H

#include "results/result.h"

typedef struct {
    const char *text;
    int kind; // the generator's own
} Check;

typedef struct {
    Check *items;
    size_t count;
} Checks;

// The checks that are in memory at one time.
typedef struct {
    Checks checks;
    Strings names; // of their cells
} Lot;

typedef enum {
    CHECK_HOLDS,
    CHECK_REFUSED,
    CHECK_NOT_COMPILED, // it holds, but only the interpreter ran it
    CHECK_NOT_REACHED,  // too many before it in its batch crashed
    CHECK_WRONG,
    CHECK_CRASHED,
    CHECK_HUNG,
    CHECK_THREW,
    CHECK_NOT_BUILT
} AnswerKind;

typedef struct {
    AnswerKind kind;
    const char *detail;    // what was expected and received, and where; NULL if it holds
    const char *assertion; // the runtime's own, if that is what stopped it; else NULL
    // Where a check compares many values; else 0 and NULL.
    size_t values, wrong;
    const char *record; // the generator's own account of the wrong ones
} Answer;

typedef struct {
    const char *name; // a file's, with the runtime's extension
    const char *text; // a case that fails if the check does, and leaves what it prints in `seen`
} Reproducer;

typedef struct Generator Generator;
struct Generator {
    const char *name;      // "abi"
    const char *noun;      // for several checks: "signatures"
    const char *extension; // of a batch
    size_t batch_size;
    bool tests_the_compiler; // a check that does not build has failed
    const char *breakpoint;  // what `debug --break` calls a reproducer's code; or NULL
    void *context;

    // A case whose script ends with batch_script(). Its program runs the checks from the number in
    // its argument on, and prints "begin NUMBER" before each.
    const char *(*write_batch)(const Generator *self, Arena *arena, const Check *checks,
                               size_t count);
    // What one check printed, judged. `number` is its place in its program. `status` is the exit
    // status of its process if that ended during it, else 0.
    Answer (*judge)(const Generator *self, Arena *arena, Check check, size_t number,
                    const Strings *lines, int status);
    // The checks that are one step simpler, the most promising first. It may stop at `limit`.
    Checks (*simplify)(const Generator *self, Arena *arena, Check check, const Answer *answer,
                       size_t limit);
    Reproducer (*write_reproducer)(const Generator *self, Arena *arena, Check check);
    const char *(*spell)(const Generator *self, Arena *arena, Check check); // for people
    // The reason for a failed check.
    const char *(*describe)(const Generator *self, Arena *arena, Check check, const char *detail);

    // The rest may be NULL.
    // Further random checks, for a sweep that has time left. `number` counts from 0.
    Lot (*make_more)(const Generator *self, Arena *arena, size_t number);
    // Told of each failed check before any is shrunk, and then of each that one shrinks to.
    void (*note_failure)(const Generator *self, Check check);
    // Failed checks with one name are one finding. By default, only equal checks are.
    const char *(*name_fault)(const Generator *self, Arena *arena, Check check,
                              const Answer *answer);
    // Fills in the expression, the operands and the values.
    void (*itemise)(const Generator *self, Arena *arena, Check check, const Answer *answer,
                    Finding *finding);
};

bool answer_is_failure(Answer answer);

// For judge(): the answer where the program refused the check, threw, hung or died; else one that
// holds. `when` (may be "") says how far it had got.
Answer answer_from_ending(Arena *arena, const Strings *lines, int status, const char *when);

// RUN lines that run `count` checks with `exec`, a command that takes the number to start from,
// and again from the next after each crash. All that they print goes to the file `seen`, with a
// line "status N" wherever a process ended. After `most_crashes`, of which a hang counts as ten,
// the last line is "given up".
const char *batch_script(Arena *arena, const char *exec, size_t count, size_t most_crashes);

// Adds each line of `text` as a comment, which opens with `comment` and `mark`.
void add_commented(Text *out, const char *comment, const char *mark, const char *text);

#endif
