// What a sweep is told of the thing that it tests. A check is one question with a known answer, such
// as a signature to call. The sweep runs checks in batches, shrinks those that fail, and reports
// each fault once, as a finding with a reproducer. It never looks inside a check.
#ifndef SWEEP_GENERATOR_H
#define SWEEP_GENERATOR_H

#include "judge/observation.h"
#include "results/result.h"
#include "sweep/language_folder.h"

// The random checks come in families of so many, or of twice as many.
enum { RANDOM_FAMILY = 100 };
#define RANDOM_KIND "random"

typedef struct {
    const char *text;
    int kind;           // the generator's own
    size_t salt;        // the same; it varies the values, and leaves the check what it is
    size_t family;      // checks of two families never share a batch
    const char *regime; // under which it runs; or NULL
} Check;

typedef struct {
    Check *items;
    size_t count;
} Checks;

// A check that can be made in any size, and is tried in the largest that the runtime compiles.
typedef struct {
    size_t place;  // in its lot, where it stands in its largest size
    size_t series; // the generator's own
    size_t most;
    const char *noun; // for what the size counts
} Stretchable;

typedef struct {
    Check check;         // it has no text if there was nothing to take out, or too little else
    const char *without; // what was taken out, for people
    size_t fault;        // the place of the first fault that needs some of that
} Steered;

// The checks that are in memory at one time.
typedef struct {
    Checks checks;
    Strings names; // of their cells
    Strings empty; // what was asked for by name, and gave no check
    Stretchable *stretchables;
    size_t stretchable_count;
} Lot;

// What a sweep wants once the planned checks are done, while there is time left.
typedef struct {
    size_t done, count; // how many have been made in this way, and how many more to make
    Checks kept;        // each was the first to reach some code; the latest come last
    Checks faults;      // the findings so far, each in its smallest form
} Further;

typedef enum {
    CHECK_NOT_REACHED,
    CHECK_HOLDS,
    CHECK_REFUSED,
    CHECK_NOT_COMPILED, // it holds, but only the interpreter ran it, which shows nothing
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
    const char *signal;    // that it crashed with; or NULL
    bool is_interpreted;   // the runtime says that it compiled none of it
    bool never_began;      // it keeps any file that holds it from starting
    bool is_pioneer;       // it was the first to run some code of the back end
    size_t values, wrong;  // where a check compares many values; else 0
    // Which values were wrong, and what came in their place: a line for each, or NULL.
    const char *places, *received;
    // Of a failure: DIGEST_HALF digits for the check and its places, and as many for what came.
    const char *digest;
} Answer;

typedef struct {
    const char *text; // a case whose RUN lines copy it to "batch", with its extension, and build it
    const char *exec; // %exec and its flags
} BatchSource;

typedef struct {
    const char *name; // a file's, with the runtime's extension
    const char *text; // a case that fails if the check does, and leaves what it prints in `seen`
} Reproducer;

// A check as an ordinary program, which prints "expected X, received Y" and exits 1 if they differ.
typedef struct {
    const char *text;
    const char *native; // C, which the script knows as native.c; or NULL
    const char *script; // RUN lines
} Standalone;

typedef struct {
    Standalone *items;
    size_t count;
} Standalones;

// A wrong value, as people read it. The values have their bits in hex where that shows more.
typedef struct {
    const char *subject; // which value: "a1.m0", "the result for int a0 = 1"
    const char *expected, *received;
} Mismatch;

// Where a generator may run cases of its own.
typedef struct {
    const Lane *lane;
    const char *folder; // absolute, and for it alone
    const char *regime; // or NULL
} Bench;

typedef struct Generator Generator;
struct Generator {
    const char *name; // "abi"
    const char *noun; // for several checks: "signatures"
    const LanguageFolder *language;
    size_t batch_size, most_crashes; // the second is for one batch too
    size_t most_confirmed;           // of a lot's wrong checks, how many run twice; 0 for all
    bool tests_the_compiler;         // a check that does not build has failed
    const char *breakpoint;          // what `debug --break` calls a reproducer's code; or NULL
    const char *frames; // how the labels of checks that try sizes of frame start; or NULL
    const char *limits; // what cannot be checked on this lane; or NULL
    const char *flags;  // those of the command line that its cases hold; or NULL
    void *context;

    void (*release)(const Generator *self);
    // Without `further`, the checks that the command line asks for.
    Lot (*make_lot)(const Generator *self, Arena *arena, const Further *further);
    // Whether the command line asks for a check of this name, whatever its seed and its count.
    bool (*asks_for)(const Generator *self, Arena *arena, const char *name);
    // Its program runs the checks from the number in its argument on, and prints "begin NUMBER"
    // before each.
    BatchSource (*write_batch)(const Generator *self, Arena *arena, Checks checks);
    // What one check printed, judged. `status` is as in Printed.
    Answer (*judge)(const Generator *self, Arena *arena, Check check, const Strings *lines,
                    int status);
    // The lines that describe a failure to known.ini.
    Strings (*list_symptoms)(const Generator *self, Arena *arena, Check check,
                             const Answer *answer);
    // The checks that are one step simpler, the most promising first. It may stop at `limit`.
    Checks (*simplify)(const Generator *self, Arena *arena, Check check, const Answer *answer,
                       size_t limit);
    // It is about the last of the checks. The others only run before that.
    Reproducer (*write_reproducer)(const Generator *self, Arena *arena, Checks checks);
    const char *(*spell)(const Generator *self, Arena *arena, Check check); // for people
    // The reason for a failed check.
    const char *(*describe)(const Generator *self, Arena *arena, Check check, const char *detail);
    // Failed checks with one name are one finding.
    const char *(*name_fault)(const Generator *self, Arena *arena, Check check);
    // The forms that the language has for a failed check, the plainest first. It may have none.
    Standalones (*write_standalones)(const Generator *self, Arena *arena, Check check,
                                     const Answer *answer);
    // The first wrong value of `answer`. With the `output` of a standalone form, the wrong value in
    // that. False if there is none, or if it is not one that `answer` has.
    bool (*find_mismatch)(const Generator *self, Arena *arena, Check check, const Answer *answer,
                          const char *output, Mismatch *mismatch);

    // The rest may be NULL.
    // Checks that take several of these steps from `check` at once, each of which fails as it does.
    // They are simpler than the first step, and the boldest comes first.
    Checks (*blend_steps)(const Generator *self, Arena *arena, Check check, Checks steps);
    // Up to `limit` checks that differ from this one in one thing, and are no simpler.
    Checks (*vary)(const Generator *self, Arena *arena, Check check, size_t limit);
    // A sentence on where a wrong value was looked for, and where it was; NULL if that is not found.
    const char *(*locate)(const Generator *self, Arena *arena, Check check, const Bench *bench);
    // As a lot's Stretchable has it. It has no text if there is none of that size.
    Check (*stretch)(const Generator *self, Arena *arena, size_t series, size_t size);
    // The check without what these faults need. A large one counts only among the first `own`.
    Steered (*steer)(const Generator *self, Arena *arena, Check check, Checks faults, size_t own);
    // Told of each failed check before any is shrunk, and then of each that one shrinks to.
    void (*note_failure)(const Generator *self, Check check);
    // What to change in the language, if the parts, which stand beside the checks, all point to that.
    const char *(*advise)(const Generator *self, Checks checks, const Part *parts);
    // A line for each kind of check that the language lacks templates for, with what it lacks.
    Strings (*list_gaps)(const Generator *self, Arena *arena);
    // Fills in the expression, the operands and the values.
    void (*itemise)(const Generator *self, Arena *arena, Check check, const Answer *answer,
                    Finding *finding);
};

// What it costs to try, in units of the smallest checks. What follows a bar is only its operands.
size_t check_weight(Check check);

Check check_copy(Arena *arena, Check check);

// A steered check has the name of the one that it stems from, this mark, and a hash.
#define STEERED_MARK "~steered-"
const char *steered_name(Arena *arena, const char *name, Check steered);

// As Generator.write_reproducer and Generator.describe, with the check's regime.
Reproducer checks_reproducer(const Generator *generator, Arena *arena, Checks checks);
const char *check_describe(const Generator *generator, Arena *arena, Check check,
                           const char *detail);

bool answer_is_failure(Answer answer);

// For judge(): the answer where the program hung, died, threw or refused the check; else one that
// holds. `when` (may be "") says how far it had got.
Answer answer_from_ending(Arena *arena, const Strings *lines, int status, const char *when);

// Runs `script`, which is RUN lines, with `file` as its case. Returns the lines that it left in
// `seen`, whether or not it failed.
Strings bench_run(Arena *arena, const Bench *bench, Reproducer file, const char *script);

#endif
