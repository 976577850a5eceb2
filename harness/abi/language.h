// Writing checks out as a case. Each language's spelling is in its own file, and knows nothing of
// the search.
//
// Whoever receives a value prints "PATH = VALUE": the callee its arguments, then the caller the
// result. Floating-point values have one decimal if that gives them back exactly, else all.
#ifndef ABI_LANGUAGE_H
#define ABI_LANGUAGE_H

#include "abi/signature.h"
#include "sweep/generator.h"

// A check has a signature for its text, and a Direction for its kind. This is one that is ready to be spelt. C's side has the function f<number>, or for a callback, call<number>.
typedef struct {
    size_t number;
    Direction direction;
    Signature signature;
    Leaves leaves;
} Item;

typedef struct {
    Text out;
    Item *items;
    size_t count;
    Strings structs; // every struct's type, inner ones first; each is named S<its index>
    // A batch runs from the item given as its argument, and calls C's begin(number) before each.
    bool is_batch;
} Program;

typedef struct {
    const char *name, *extension, *comment;
    bool links_statically; // with C's side as native.o, and not loaded from libnative
    bool (*can_check)(const Signature *signature, Direction direction);
    void (*write)(Program *program);
    bool needs_library_path; // it does not look for libnative beside the program
} Language;

extern const Language language_c, language_libffi, language_csharp, language_lua;

const Language *language_find(const char *name); // NULL if there is none

// A case that runs many checks, and leaves all that they print in its file `seen`, with a line
// "status N" wherever a process ended.
const char *write_batch(Arena *arena, const Language *language, const Check *checks, size_t count,
                        const char *native_flags);

// A case that fails if this one check does, and leaves the values in `seen`. `story` is its opening
// comment.
const char *write_reproducer(Arena *arena, const Language *language, Check check, const char *story,
                             const char *native_flags);

size_t struct_number(const Program *program, const char *type);

// C's spelling, which the other side of every language uses.
const char *c_type(Program *program, const char *type);
const char *c_parameters(Program *program, const Item *item, bool named);
void c_write_structs(Program *program);
void c_write_printers(Program *program);
void c_write_variables(Program *program, const Item *item); // a0, a1, ..., with their values
void c_write_prints(Program *program, const Item *item, bool of_result);
void c_write_callee(Program *program, const Item *item, const char *prefix);
void c_write_native_side(Program *program);
void c_write_main(Program *program);                     // runs check<number>() of each item
const char *c_prototype(Arena *arena, const char *text); // with the structs spelt out in place

const char *argument_names(Arena *arena, const Signature *signature); // "a0, a1"

#endif
