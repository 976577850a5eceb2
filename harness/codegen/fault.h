// Which failed programs count as one finding.
#ifndef CODEGEN_FAULT_H
#define CODEGEN_FAULT_H

#include "base/json.h"
#include "codegen/program.h"

// What a program is made of, such as "mul.64", apart from its constants, its signs where they make
// no difference, and the statements that hold it together. An operation with a constant is named as
// that, unless the same operation is among `suspects` (may be NULL) without one.
const char *fault_key(Arena *arena, const Node *root, const json_t *suspects);

const char *fault_word(Arena *arena, const Node *node); // NULL if it adds none to the key
Strings fault_words(Arena *arena, const Node *root);    // each once, and with nothing on constants

#endif
