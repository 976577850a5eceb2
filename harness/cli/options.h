// The command line: flags described by a table, which also writes --help.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"
#include "base/text.h"

// Exactly one of the five pointers is set: where the value goes.
typedef struct Option {
    const char *name;  // "--target"; NULL ends a table
    char letter;       // 't', or 0
    const char *value; // its name in the help: "TARGETS"
    const char *help;
    bool *flag;
    const char **text;
    double *number; // above zero
    Strings *list;  // comma-separated, and it may be repeated
    Strings *each;  // it may be repeated
    bool whole;     // the number has no fraction
} Option;

typedef struct {
    Arena *arena;
    Option *items;
    size_t count;
    size_t after_dashes; // once parsed: how many of the operands followed "--"
} Options;

void options_add(Options *options, const Option *table);

// Words that are not flags go to `operands`, as does all that follows "--". With `stop_early`,
// so does all that follows the first of them.
bool options_parse(Options *options, char **words, bool stop_early, Strings *operands,
                   Error *error);

void options_print_help(const Options *options);

#endif
