// Writing a program's functions out in a language, by filling in its templates.
#ifndef CODEGEN_SPELLER_H
#define CODEGEN_SPELLER_H

#include "codegen/language.h"

typedef struct {
    Arena *arena;
    const Language *language;
    const Node *root; // of the program that is being spelt
    size_t number;    // and its place in the file
    bool compact, is_standalone;
    Strings declarations, columns, functions, signatures, entries, natives;
    json_t *column_numbers; // by their type and values
    size_t *column_offsets, column_count, column_bytes;
    size_t labels;                        // how many the program has had
    const char *loop_label, *other_label; // of the innermost loop; and switch or catch
} Speller;

// The columns of a program's operands: their names, and where each starts among the bytes of all.
typedef struct {
    Strings names, offsets;
} Columns;

Speller speller_make(Arena *arena, const Language *language);

// `pairs` has a name and then its text, for each name that the template may use.
const char *speller_fill(Speller *speller, const char *template, Type type,
                         const char *const *pairs);
const char *speller_fill_key(Speller *speller, const char *key, Type type,
                             const char *const *pairs);

const char *speller_list(Speller *speller, const Strings *items);
const char *speller_compact(const Speller *speller, const char *text);
const char *speller_function_name(const Speller *speller, const Node *function);
const char *speller_shape_name(const Speller *speller, const Node *node);

// Fills the template of `key` for each parameter. `columns` may be NULL.
const char *spell_parameters(Speller *speller, const Node *function, const char *key,
                             const Columns *columns);
const char *spell_literal(Speller *speller, Type type, Bits bits);
const char *spell_function(Speller *speller, const Node *function, const char *key);
const char *spell_type(Arena *arena, const Language *language, Type type);

// What a program computes, on one line: its expression if it is no more than that.
const char *spell_briefly(Arena *arena, const Language *language, const Program *program);

#endif
