// What all the verdicts of a lane rest on. Each value is a hash, since a setting may hold a secret.
#ifndef RUN_CONFIGURATION_H
#define RUN_CONFIGURATION_H

#include "run/cell.h"

// Adds two objects to an element of the run's "lanes". "configuration" is the same on any machine
// that is asked to do the same: the route, settings, features and platform files. "machine" is
// the rest: the host, and the runtime and the tools that were found.
void configuration_record(json_t *about, const Suite *suite, const Lane *lane,
                          const CellOptions *options);

#endif
