// The cases of a run: those selected, and those that they need.
#ifndef SUITE_CATALOGUE_H
#define SUITE_CATALOGUE_H

#include "suite/case.h"
#include "suite/suite.h"

typedef struct Entry {
    Case subject;
    bool selected;        // false if it is here only because another needs it
    bool is_named;        // its own path was given, and not only its folder's
    char visit;           // private
    struct Entry **needs; // never a cycle; empty if the case is malformed
    size_t need_count;
    size_t index; // in the catalogue
} Entry;

typedef struct {
    Entry **entries; // sorted by name, but a case always follows those that it needs
    size_t count;
} Catalogue;

// `paths` are files, folders, or names below a cases/ folder; none means every case in reach.
// False if one does not exist, or if two files would get one name. A case that is malformed, or
// whose NEEDS cannot be met, is listed with its problem.
bool catalogue_make(const Suite *suite, const Strings *paths, Catalogue *catalogue, Error *error);

// The one case that `path` names, in any of those ways. NULL if it names none or several, or if
// the case has a problem.
const Case *catalogue_one(const Suite *suite, const char *path, Error *error);

// The shortest argument that selects the case's file, under the name that it has now.
const char *catalogue_short_path(Arena *arena, const Suite *suite, const Case *subject);

#endif
