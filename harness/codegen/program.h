// A generated program, in no language: functions as trees, and rows of operands for the last of
// them. docs/reference.md gives each operation's meaning. As text:
//
//   (program (function.i64:0 (parameters i64:a0) (do (return (mul.i64 i64:a0 i64=-3))))) | 7; 0; 1
//
// A node is (OPERATION.TYPE:NAME CHILD...), TYPE:VARIABLE or TYPE=LITERAL. Parameters are named a0,
// a1 and so on; other variables v0, v1, and they start as zero. The rows' values are in hex, and so
// is a vector's literal: i32x4=LOW_HIGH.
#ifndef CODEGEN_PROGRAM_H
#define CODEGEN_PROGRAM_H

#include "codegen/value.h"

typedef enum {
#define OPERATION(id, ...) id,
#include "codegen/operations.def"
#undef OPERATION
    OP_COUNT
} Op;

typedef enum {
    CLASS_LEAF,
    CLASS_OPERATION,
    CLASS_CONDITION,
    CLASS_EXPRESSION,
    CLASS_STATEMENT,
    CLASS_FRAME
} OpClass;

const char *op_name(Op op);
OpClass op_class(Op op);
size_t op_operands(Op op); // how many of its children a template may name
bool op_converts(Op op);   // it takes one type and gives another, and both can vary

// The children are, for
//   select: a condition, two values          if: a condition, two blocks
//   load: an index, an offset in bytes       store, and the atomics: the same, then values
//   get: a slot                              put: a slot, a value
//   loop: a variable, a count, a block       catch: a variable, a call, a block
//   switch: a value, cases, a block          case: a literal, a block
//   lane, half: a vector, a literal index    with-lane: the same, then a scalar
//   shuffle: two vectors, a literal pattern  blend: a mask, two vectors
//   function, native: parameters, a block    shape: two i32 values
typedef struct Node {
    Op op;
    Type type;
    Bits bits;        // of a literal
    const char *name; // of a variable, a place, a shape or a function; else ""
    struct Node **children;
    size_t count;
    Bits high; // of a vector's literal, whose low half is in `bits`
} Node;

typedef struct {
    Bits *values; // row after row
    size_t width, count;
} Rows;

typedef struct {
    Node *root;
    Rows rows;
} Program;

// The text is the harness's own, so a mistake in it aborts.
Node *node_parse(Arena *arena, const char *text);
Program program_parse(Arena *arena, const char *text);

const char *vector_text(Arena *arena, Type type, Vector vector); // as a literal
const char *node_text(Arena *arena, const Node *node);
const char *program_text(Arena *arena, const Program *program);

const Node *program_entry(const Program *program);
const Node *program_function(const Node *root, const char *name); // NULL if there is none
const Node *function_parameters(const Node *function);
const Node *function_body(const Node *function);

bool node_contains(const Node *node, Op op, const char *name); // NULL stands for any name
size_t node_size(const Node *node);                            // how many nodes it has

const Bits *rows_at(const Rows *rows, size_t row);
void rows_add(Arena *arena, Rows *rows, const Bits *row);

#endif
