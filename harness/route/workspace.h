// Where one cell lives, and all that its helper commands need to know. A helper is another
// process, so it gets this from a file in the cell's folder.
#ifndef ROUTE_WORKSPACE_H
#define ROUTE_WORKSPACE_H

#include "base/limits.h"
#include "suite/lane.h"

// Names the cell's folder to its script, so that a bringup command in it uses the cell's target.
#define WORKSPACE_VARIABLE "BRINGUP_CELL"

#define LANDINGS_FOLDER "landings"

typedef enum {
    MODE_PLAIN,
    MODE_WATCHED,  // the programs of one step are recorded, for evidence
    MODE_CAPTURED, // the first program is not started but described, for a debugger
} ModeKind;

// What %run does with a program.
typedef struct {
    ModeKind kind;
    int step;       // watched: which. captured: the one that asks for the debugger, or -1
    double seconds; // watched: a program that is still running after this long has hung
} Mode;

typedef struct {
    // These five are the lane's.
    Settings settings;
    Strings features;
    const Route *route;
    RunState state;
    double timeout_scale;

    Mode mode;
    bool uses_target_cc; // it compiles with the target's own compiler, whatever %cc is
    double stack_size;   // in MiB, for an experiment; else 0
    const char *folder;  // holds the seven below, and the log
    const char *work;    // %T, and the current folder of the script
    const char *notes;
    const char *file;
    const char *mirror;   // the record of what a remote host has of the work folder
    const char *evidence; // what was recorded of a failure
    const char *audit;    // the logs of the audit
    const char *landings; // those of the events that interrupt it
    const char *source;   // %s; "" for a program that is no case
    const char *temp;     // %t
} Workspace;

// Touches no file. `folder` and `source` are absolute.
Workspace workspace_make(Arena *arena, const Lane *lane, const char *folder, const char *source);

// The same lane as `other`, in another folder.
Workspace workspace_like(Arena *arena, const Workspace *other, const char *folder,
                         const char *source);

// The lane that it was made for, as far as running more cells on it takes. Of its target and its
// runtime only the names are known.
Lane workspace_lane(Arena *arena, const Workspace *workspace);

bool workspace_clear(const Workspace *workspace,
                     Error *error); // makes the folders, empty of any earlier try
void workspace_remove_work(const Workspace *workspace); // all but the log
bool workspace_save(Arena *arena, const Workspace *workspace, Error *error);
bool workspace_load(Arena *arena, const char *folder, Workspace *workspace, Error *error);

const char *workspace_get(Arena *arena, const Workspace *workspace, Key key);

// Files through which the helpers of a script steer it.
typedef enum { MARK_CALLED_OFF, MARK_DEBUGGER_WANTED, MARK_CREDIT } Mark;
const char *workspace_mark(Arena *arena, const Workspace *workspace, Mark mark);

Limits workspace_limits(const Workspace *workspace); // of the cell's script

// %s, %t, %cc, %run and the rest.
Bindings workspace_bindings(Arena *arena, const Workspace *workspace);
const char *workspace_helper(Arena *arena, const Workspace *workspace,
                             const char *verb); // shell words

// All the environment that the cell's script gets.
Strings workspace_environment(Arena *arena, const Workspace *workspace);

#endif
