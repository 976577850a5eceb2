// `bringup export`: the plainest form of a failing case that still fails in the same way, as files
// and commands that need no bringup.
#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "export/bundle.h"
#include "suite/case.h"
#include "sweep/label.h"

typedef struct {
    const Lane *lane;
    const Case *subject;
    const char *text; // the case's
    Label label;
    const Generator *generator; // of the sweep that the label names; or NULL
    const char *scratch;        // an absolute folder
    const char *search;         // the user's own PATH
    void (*announce)(const char *message);
} ExportRequest;

// Any text may be NULL.
typedef struct {
    Bundle bundle;               // with run.sh, and without the README
    const char *script;          // the commands of run.sh
    const char *output, *ending; // of running that
    bool is_standalone;          // else it is the case as it stands
    Result original;             // of the case under bringup; its explanation has the origins
    const char *summary;         // what goes wrong, in a line
    Mismatch mismatch;
    const char *places;
} Export;

// False, with the reason, if the case does not fail, or none of its forms does so in the same way.
bool export_make(Arena *arena, const ExportRequest *request, Export *export, Error *error);

#endif
