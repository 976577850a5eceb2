// A reproducer's last line is a comment that says which check it is, and what was found out about
// it, so that a copy of the file keeps both.
#ifndef SWEEP_LABEL_H
#define SWEEP_LABEL_H

#include "sweep/generator.h"

typedef struct {
    const char *sweep; // "abi"; NULL if the text has no label
    const char *flags; // as in Generator
    Check check;
    const char *target, *runtime; // on which the origins were found
    Origin *origins;
    size_t origin_count;
} Label;

// The whole line.
const char *label_write(Arena *arena, const Generator *generator, const Lane *lane, Check check,
                        const Explanation *explanation);

// False, with the place in `path`, if the label of `text` has been damaged.
bool label_read(Arena *arena, const char *path, const char *text, Label *label, Error *error);

const char *label_remove(Arena *arena, const char *text); // with its whole line

#endif
