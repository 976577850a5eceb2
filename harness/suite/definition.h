// A target or a runtime, as its INI files define it.
#ifndef SUITE_DEFINITION_H
#define SUITE_DEFINITION_H

#include "base/ini.h"
#include "suite/keys.h"
#include "suite/settings.h"

typedef struct {
    Noun noun;
    const char *name;
    const char *path;    // of its target.ini or runtime.ini
    const char *problem; // why it cannot be used, with file and line; else NULL
    Ini *files;          // in the order in which they apply: what it is `like`, itself, local.ini
    size_t file_count;
    Settings general;       // from the main sections alone
    bool problem_has_place; // as in Error
} Definition;

// Reads NAME from the first of the folders `roots` that has it. It may have a problem.
Definition definition_read(Arena *arena, const Strings *roots, Noun noun, const char *name);
// False if it has a problem, which becomes the error.
bool definition_check(const Definition *definition, Error *error);

// Adds the main section of each file and then its sections that apply: [ROUTE] if route=ROUTE is
// in `features`, [variant NAME] likewise, and [when EXPRESSION] if that holds.
void definition_apply(Arena *arena, const Definition *definition, const Strings *features,
                      Settings *settings);

bool definition_has_section(const Definition *definition, const char *section);
Strings definition_variants(Arena *arena, const Definition *definition); // the default first

// Adds every word that `key` is given in any section.
void definition_collect(const Definition *definition, Key key, Strings *words);

// A special file counts, so that it is reported and not passed over.
bool definition_file_exists(const char *path);

#endif
