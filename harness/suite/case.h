// One case, and the directives in its text.
#ifndef SUITE_CASE_H
#define SUITE_CASE_H

#include "base/error.h"
#include "base/text.h"

typedef enum {
    DIRECTIVE_RUN,
    DIRECTIVE_REQUIRES,
    DIRECTIVE_UNSUPPORTED,
    DIRECTIVE_XFAIL,
    DIRECTIVE_NEEDS,
    DIRECTIVE_ALLOW_RETRIES,
    DIRECTIVE_TIMEOUT,
    DIRECTIVE_REASON,
    DIRECTIVE_FAILS_WITH,
    DIRECTIVE_EACH_RUNTIME,
    DIRECTIVE_REGIME,
    DIRECTIVE_TRAIT,
    DIRECTIVE_RUNTIME_BUG,
    DIRECTIVE_EMULATOR_BUG,
    DIRECTIVE_DEFINE,
    DIRECTIVE_REDEFINE,
    DIRECTIVE_END,
    DIRECTIVE_COUNT
} DirectiveKind;

// One command, one expression or one needed case: a list is cut up into a directive an item.
typedef struct {
    DirectiveKind kind;
    int line;
    const char *text;
    const char *reason, *fails_with; // of a condition or a trait; may be NULL
    // Of an XFAIL: the versions that are known to have the bug, as an expression; or NULL.
    const char *bug_in;
    bool is_emulators_bug;
} Directive;

typedef struct {
    const char *path;              // absolute
    const char *name;              // "invoke/raw-entry.c"; "op/chop.t#3" if `only_test` is set
    const char *only_test;         // the one test in the file that is wanted; or NULL
    const struct TestSuite *tests; // the suite that it is from; or NULL
    bool has_dejagnu;              // its text has a dg- directive
    bool mentions_tap;             // its text may well print TAP
    const char *runtime;           // picked by the extension
    const char *each_runtime; // a sweep: it runs under each runtime that has joined that; or NULL
    const char *regime;       // under which its steps run; or NULL
    const char *problem;      // why the case is malformed, with file and line; else NULL
    Directive *
        directives; // RUN, DEFINE, REDEFINE, the three conditions, TRAIT and NEEDS, in the file's order
    size_t directive_count;
    float timeout; // 0: not given
    int retries;
    bool problem_has_place; // as in Error
} Case;

// Fills in the directives from the file at subject->path, or else sets subject->problem.
void case_read(Arena *arena, Case *subject);
// The same from text, which is cut up in place.
void case_parse(Arena *arena, Case *subject, char *text);

// Puts the place before `problem`. A case keeps its first problem.
void case_set_problem(Arena *arena, Case *subject, int line, int column, const char *problem);
// False if it has a problem, which becomes the error.
bool case_check(const Case *subject, Error *error);

// A case that is one command, with the substitutions of a RUN line. `path` is its %s, and need not
// exist. A `timeout` of 0 is the default one.
Case case_of_command(Arena *arena, const char *path, const char *command, double timeout);

// Its path below its suite's folder, or below cases/.
const char *case_file_name(Arena *arena, const Case *subject);

bool case_has_script(const Case *subject);
// Whether an XFAIL that applies makes a pass an XPASS. Other versions may have mended its bug.
bool xfail_is_certain(const Directive *xfail, const Strings *features);
bool directive_is_condition(const Directive *directive);

// The first condition of that kind that takes effect: a REQUIRES that is false, or an UNSUPPORTED
// or XFAIL that is true. NULL if none does.
const Directive *case_condition(const Case *subject, DirectiveKind kind, const Strings *features);

#endif
