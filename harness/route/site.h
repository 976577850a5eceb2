// Where one cell lives, and all that its helper commands need to know. A helper is another
// process, so it gets this from a file in the cell's folder.
#ifndef ROUTE_SITE_H
#define ROUTE_SITE_H

#include "base/limits.h"
#include "suite/lane.h"

// Names the cell's folder to its script, so that a bringup command in it uses the cell's target.
#define SITE_VARIABLE "BRINGUP_CELL"

typedef struct {
    Settings settings; // the lane's
    Route route;
    const char *folder; // holds the four below, and the log
    const char *work;   // %T, and the current folder of the script
    const char *notes;
    const char *file;
    const char *mirror; // the record of what a remote host has of the work folder
    const char *source; // %s; "" for a program that is no case
    const char *temp;   // %t
} Site;

// Touches no file. `folder` and `source` are absolute.
Site site_make(Arena *arena, const Lane *lane, const char *folder, const char *source);

bool site_clear(const Site *site, Error *error); // makes the folders, empty of any earlier try
void site_remove_work(const Site *site);         // all but the log
bool site_save(Arena *arena, const Site *site, Error *error);
bool site_load(Arena *arena, const char *folder, Site *site, Error *error);

const char *site_get(Arena *arena, const Site *site, const char *key);

Limits site_limits(const Site *site); // of the cell's script

// %s, %t, %cc, %run and the rest.
Bindings site_bindings(Arena *arena, const Site *site);
const char *site_helper(Arena *arena, const Site *site, const char *verb); // shell words

// All the environment that the cell's script gets.
Strings site_environment(Arena *arena, const Site *site);

#endif
