// Guessing a first suite.ini from what is in a folder.
#ifndef SUITE_SURVEY_H
#define SUITE_SURVEY_H

#include "suite/suite.h"

// The keys of [suite] but for 'folder', as lines. NULL if the folder has no file of any runtime.
const char *survey_suite(const Suite *suite, const char *folder, Error *error);

#endif
