// The README.md of an export, fit to paste into an issue.
#ifndef EXPORT_README_H
#define EXPORT_README_H

#include "export/export.h"

// `about` is from about_lane().
const char *readme_write(Arena *arena, const Export *export, const Lane *lane, const json_t *about);

#endif
