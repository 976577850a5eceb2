// The shapes that a language brings in its folder shapes/: functions in its own words, which use what
// only it has, such as tables or delegates. Each takes two integers from 0 to 255, and says what
// integer it gives for them. docs/sweep-languages.md describes the files.
#ifndef CODEGEN_SHAPES_H
#define CODEGEN_SHAPES_H

#include "codegen/program.h"
#include "sweep/language_folder.h"

enum { SHAPE_OPERAND_LIMIT = 256 };

// One that has EACH lines is a Shape for each choice of their values.
typedef struct {
    const char *name;   // "tables_grow_2"; it can be part of a function's name
    const char *family; // "tables-grow"
    const char *text;   // in which ${function} is still to be filled in
    const char *place;  // its file and line
    const Node *gives;  // as meaning_parse() has it
    int exits;     // how often one call may leave code that was compiled for it; -1 for any number
    bool is_alone; // it is too costly to be tried in company
} Shape;

typedef struct {
    Shape *items;
    size_t count;
} Shapes;

// Those that apply to the lane. False, with file and line, for a malformed file.
bool shapes_load(Arena *arena, const Lane *lane, const LanguageFolder *files, Shapes *shapes,
                 Error *error);

const Shape *shapes_find(const Shapes *shapes, const char *name); // NULL if there is none

Rows shape_operands(Arena *arena, size_t count); // the first of those that shapes are tried with

#endif
