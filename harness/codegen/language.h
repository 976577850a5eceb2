// How a runtime's language spells generated programs. It is data: the folder that the runtime's key
// `codegen` names. docs/sweep-languages.md describes its files.
#ifndef CODEGEN_LANGUAGE_H
#define CODEGEN_LANGUAGE_H

#include "codegen/shapes.h"

// Somewhere that the language keeps values, such as an array's elements or an object's field.
typedef struct {
    const char *name;
    const char *declare, *put, *get; // templates
    Strings types;                   // none: all
    size_t slots;
    bool checks_bounds; // a slot that it lacks is an exception
    bool is_collected;  // each put makes a new object
    bool has_loop;      // so compiled code is left as a matter of course
} Place;

// A [part]: a definition that goes into a program only if that uses its name.
typedef struct {
    const char *name, *text;
} Snippet;

typedef struct Language {
    LanguageFolder files;
    size_t batch_size; // the most programs that one source file may have
    size_t most_variables, most_statements, most_functions;
    size_t branch_reach;  // the target's, in bytes
    size_t matrix_step;   // as Builder.constant_step, for `bringup run`
    size_t matrix_share;  // as Builder.form_step, for the same
    size_t matrix_sample; // as Builder.sample_step, for the same
    bool narrows_reals, reports_exceptions;
    bool is_tiered;      // what is compiled depends on the rows that came first
    bool is_interpreted; // nothing is meant to be compiled on this lane

    Place *places;
    size_t place_count;
    Snippet *snippets;
    size_t snippet_count;
    Shapes shapes;
    struct Language *native; // C, for the functions that it calls; NULL if it spells them itself
} Language;

// False, with file and line, if the lane's runtime has no language or a malformed one.
bool language_load(Arena *arena, const Lane *lane, Language *language, Error *error);
void language_free(Language *language);

// NULL if the key is not set, or is set to nothing. `section` is "spelling" or a type's name.
const char *language_template(const Language *language, const char *section, const char *key);

// The most particular template for a node: OP.TYPE, OP.CLASS or OP, and for a conversion
// OP.FROM.TO. NULL if the language cannot say it.
const char *language_spelling(const Language *language, const Node *node);

const Place *language_place(const Language *language, const char *name); // NULL if there is none

// Whether the language has all that is in the tree, and its compiler would take it.
bool language_can_spell(const Language *language, const Node *root);

// Adds the operations and the types of the tree that the language has no template for.
void language_add_lacking(const Language *language, const Node *node, Strings *lacking);

#endif
