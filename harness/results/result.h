// What became of one cell. result_encode() and result_decode() are the only code that knows how it
// is spelt in results.json; docs/reference.md gives that format. Any text may be NULL.
#ifndef RESULTS_RESULT_H
#define RESULTS_RESULT_H

#include "base/json.h"
#include "results/progress.h"
#include "results/status.h"
#include "suite/routes.h"

// From the least sure on.
typedef enum {
    CERTAINTY_UNSTATED, // as in results that were stored without one
    CERTAINTY_SYMPTOM,  // it says what happened, not why
    CERTAINTY_LIKELY,   // the evidence fits it, and nothing else that is known
    CERTAINTY_PROVEN,   // an experiment or the audit showed it
    CERTAINTY_COUNT
} Certainty;

typedef struct {
    const char *id; // NULL if the evidence names no cause
    const char *summary, *fix;
    Strings evidence; // sentences: what was seen that shows it
    Certainty certainty;
    const char *symptom; // the id of the symptom that this cause led to; or NULL
} Cause;

// A cause that fits the evidence and is not established.
typedef struct {
    const char *id, *summary;
    const char *settle; // the step that would show whether it is the cause
    Strings evidence;
    const char *fix; // if it is
} Suspect;

typedef enum {
    EFFECT_UNKNOWN,   // the changed case could not be built, or had no time to end
    EFFECT_SAME,      // it failed as before
    EFFECT_DIFFERENT, // it failed in another way
    EFFECT_PASSED,
    EFFECT_COUNT
} Effect;

// The case, run again with one thing changed.
typedef struct {
    const char *change; // "built with -fsigned-char", "on host"
    Effect effect;
    const char *detail; // or NULL
} Experiment;

// The evidence, as people read it.
typedef struct {
    const char *headline, *signal, *pc, *address;
    const char *assertion; // the runtime's own words, with which the headline then opens
    Strings register_names, register_values; // side by side
    Strings code, call, managed, backtrace, map, not_found, remarks;
    Strings emitted; // generated instructions, each with what emitted it; "=>" marks one
    Strings source;  // the lines around the first origin
} EvidenceSummary;

// A place in the runtime's source to look at.
typedef struct {
    const char *file; // without debugging information, the runtime's binary
    size_t line;      // or 0
    const char *function;
    const char *why;
} Origin;

const char *origin_words(Arena *arena, const Origin *origin); // "asm_conv lj_asm_arm64.h:684"

typedef struct {
    size_t runs, failures;
} Rate;

// What an event hit, of the instructions under test that ran.
typedef struct {
    const char *event;
    size_t instructions, hit;
    size_t due;              // how many it was meant to hit
    size_t edges, edges_hit; // of those in prologues and epilogues
    bool was_unheeded;       // a program ran some, and was never ready for the event
    bool was_misled;         // a collector's other signal let a thread go before it was stopped
    bool is_incomplete;      // some were not counted
} Hits;

extern const JsonField hits_fields[];
void hits_add(Hits *sum, const Hits *more);
void hits_add_to_list(Arena *arena, Hits **list, size_t *count, const Hits *more); // by its event

typedef struct {
    Cause cause;
    Rate flaky; // how often the unchanged case failed, if that was not every time; else zeros
    EvidenceSummary evidence;
    Progress progress;
    Suspect *suspects;
    size_t suspect_count;
    Origin *origins; // the likeliest first
    size_t origin_count;
    Experiment *experiments;
    size_t experiment_count;
    Hits *hits;
    size_t hits_count;
    const char *interrupt_at; // what --interrupt-at needs to make it fail again; or NULL
    const char
        *like; // the case that failed in the same way on this lane, and was diagnosed for both
} Explanation;

// How a cell failed, whether or not that was expected. From the mildest on.
typedef enum {
    MANNER_NONE,
    MANNER_WRONG, // a step exited with a status other than 0
    MANNER_BUILD, // that step was the compiler
    MANNER_LIMIT, // it took too much memory or room, or printed too much
    MANNER_CRASH, // a program died of a signal, or the guest did
    MANNER_HANG,
    MANNER_COUNT
} Manner;

// Why a cell is XFAIL, or UNSUPPORTED.
typedef enum {
    EXCUSE_NONE, // any other status, or results that were stored without one
    EXCUSE_TRAIT,
    EXCUSE_RUNTIME_BUG,
    EXCUSE_EMULATOR_BUG,
    EXCUSE_KNOWN,
    EXCUSE_NOT_APPLICABLE,
    EXCUSE_NO_RUNTIME,
    EXCUSE_ROUTE_CANNOT_TELL,
    EXCUSE_NOT_SET_UP,
    EXCUSE_COUNT
} Excuse;

// The stage of a cell that would have passed but for a breach.
#define AUDIT_STAGE "the audit failed"
#define INTERRUPT_STAGE "it failed when it was interrupted"

typedef struct {
    Manner manner;
    const char *signal; // "SIGSEGV"
    const char *stage;  // "RUN at line 6 failed", "the build failed"
    const char *ending; // of that stage: "exit status 1"
    size_t step_number; // that stage's place in the script, from 1; or 0
    size_t occurrence;  // its place among steps that are written alike, from 1; 0 if there are none
    const char *script; // a digest of each step that the case has written, in order; or NULL
    const char *answer; // a digest of the wrong values; or NULL
    size_t tests; // how many its file reported, where nothing shows that those were all; else 0
    bool ends_its_file; // it is the failure of a file, charged to the test that was running
} Failure;

typedef struct {
    Status status;
    const char *reason; // NULL for a PASS
    Failure failure;
    Excuse excuse;       // stored as "kind"
    const char *because; // of an XFAIL: the trait or the bug, in a few words
    const char *remedy;  // of a trait: what a runtime must do about it
    const char *output;  // printable; NULL if nothing ran
    const char *step;    // the command that failed, as written
    const char *rung;    // the case whose status this cell's follows from
    double seconds;
    int attempts;
    size_t runs, failures;
    bool known;         // an XFAIL or an XPASS by the target's known-failures.ini
    bool follows_parts; // its own steps ended well, and it has this status for one of its parts

} Verdict;

// What the same cell did on a more faithful route.
typedef struct {
    const char *summary; // NULL if it was not asked for
    const Route *route;  // NULL if it did not run; else the rest are set
    Status status;
    const char *reason;
} Confirmation;

// A fault that a sweep found, in its smallest form.
typedef struct {
    const char *signature;  // the check, as people read it
    const char *original;   // the same before it was shrunk
    const char *reproducer; // a path
    size_t count;           // of the checks that shrink to it
    const char *fault;      // what those have in common, which is the same in another run
    const char *cure;       // the variants and options under which it does not show
    const char *ir;         // the path of what the runtime itself says that it compiled
    const char *places;     // where a wrong value was looked for, and where it was
    // Of a wrong value.
    const char *expression, *operands, *expected, *received;
    size_t wrong; // how many values this cell's own check got wrong
} Finding;

typedef struct {
    const char *name, *target, *runtime; // never NULL
    const Route *route;
    Verdict verdict;
    Explanation explanation; // from a diagnosis, which has no say in the verdict
    const char *file;        // of a part, the cell that holds it; else NULL
    bool is_summed;          // that cell speaks for it in reports
    const char *work;        // the folder in which its steps ran; this is not stored
    const char *source, *log, *repeat;
    const char *inputs; // a hash of the files that the verdict rests on; see run/inputs.h
    Confirmation confirmation;
    Finding finding;
} Result;

const char *result_encode(Arena *arena, const Result *result); // JSON, on one line
// Reads what any release wrote. False if it is not a whole cell.
bool result_decode(Arena *arena, const char *text, Result *result);

// Sets the keys "cause", "suspects", "origins", "progress" and "experiments" of an object, where
// there are any.
void explanation_encode(json_t *object, const Explanation *explanation);

// A digest of wrong values ends where they stop being the same in every run, so two agree as far as
// both go. Either may be NULL.
bool answers_agree(const char *a, const char *b);

const char *excuse_name(Excuse excuse); // "runtime-bug"; NULL for EXCUSE_NONE
Excuse excuse_named(const char *name);  // the reverse
const char *manner_name(Manner manner); // "crash"; NULL for MANNER_NONE
Manner manner_named(const char *name);  // the reverse

#endif
