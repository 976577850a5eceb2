// The commands of a cell: its RUN lines, or its runtime's default way.
#ifndef RUN_SCRIPT_H
#define RUN_SCRIPT_H

#include "base/process.h"
#include "route/notes.h"
#include "route/workspace.h"
#include "run/suite_copy.h"
#include "suite/case.h"

typedef struct {
    const char *written; // as in the case; NULL for a default step
    const char *command; // with substitutions made
    const char *failure; // how a reason for its failure starts: "RUN at line 3"
    const char *xfail;   // why DejaGnu expects it to fail; or NULL
    bool only_builds;    // it is a default step that makes %t
} Step;

// How the output of a case with no RUN line is judged.
typedef enum {
    PROTOCOL_NONE,      // by its exit status
    PROTOCOL_MAYBE_TAP, // the same, unless it turns out to speak TAP
    PROTOCOL_TAP,
    PROTOCOL_AUTOMAKE,
    PROTOCOL_MONO_REGRESSION,
    PROTOCOL_JUNIT,
    PROTOCOL_GO_TEST,
    PROTOCOL_PATTERNS,
} Protocol;

// How much there is for a protocol to read: of a file of results, and of the steps' own output.
enum { RESULTS_LIMIT = 256 << 20, KEPT_FOR_READING = 8 << 20 };

typedef struct {
    Step *steps;
    size_t count;
    Protocol protocol;
    const char *results; // the file in which the steps leave what that reads; NULL for their output
    const char *unsupported;        // why it cannot run here, which only its text tells; or NULL
    double timeout, timeout_factor; // 0 unless its text or its suite gives them
    SuiteCopy copy;
} Script;

// False, with file and line, for an unknown substitution. A suite may add to the workspace's settings.
bool script_make(Arena *arena, const Case *subject, Workspace *workspace, Script *script,
                 Error *error);

typedef struct {
    Outcome outcome;
    const char *whole_output; // the outcome has only the two ends of a long one
    size_t whole_size;
    Notes notes;
    const Step *last; // the step that it had reached
} ScriptRun;

// Runs the steps as one bash would, under the cell's limits, until one fails. Each is noted as it
// begins. False if they could not be started.
bool script_run(Arena *arena, const Script *script, const Workspace *workspace, double timeout,
                ScriptRun *run, Error *error);
// The same in an emptied workspace. It then kills every child of the calling process.
bool script_run_afresh(Arena *arena, const Script *script, const Workspace *workspace,
                       double timeout, ScriptRun *run, Error *error);

bool script_calls_bringup(Arena *arena, const Script *script, const Workspace *workspace);

bool script_mentions(const Script *script, const char *text);

#endif
