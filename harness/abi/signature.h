// Function signatures, in a spelling that is easy to generate, compare and cut down.
//
// A signature is its result and then its parameters, with spaces between: "d f {dddd}". A scalar
// is one letter, and "v" is no result. A struct is its members in braces; in one, a digit before a
// scalar makes it an array. A union is the same in parentheses, and only its first member is
// given a value. A "." among the parameters starts the variadic ones.
#ifndef ABI_SIGNATURE_H
#define ABI_SIGNATURE_H

#include "base/text.h"

#include <stdint.h>

// From the simplest on: int32, int64, double, float, pointer, int8, int16, then the unsigned.
#define PLAIN_SCALARS "ildfpbhBHIL"
// The rest are tried only where a language asks for them. These are long double and a 128-bit integer.
#define WIDE_SCALARS "Dq"
// Only a struct or a union has these: two bit-fields, and an int64 and a double aligned to 16 bytes.
#define MEMBER_SCALARS "xyAE"
#define SCALARS PLAIN_SCALARS WIDE_SCALARS MEMBER_SCALARS
// A struct may have these among its members. They have no value: a bit-field of no width, and marks
// that the struct is packed, or aligned to 16 bytes.
#define MARKS "zka"

// The last two are callbacks too: one that calls C to be called again, and one that comes after C has
// resumed a coroutine.
typedef enum {
    RUNTIME_CALLS_C,
    C_CALLS_BACK,
    RUNTIME_INVOKES,
    CALLBACKS_NEST,
    CALLBACK_AFTER_SWITCH,
    DIRECTION_COUNT
} Direction;

typedef struct {
    char letter;
    const char *name;    // of its section in a language.ini
    const char *in_c;    // for a prototype; # stands for a member's name
    const char *feature; // that a language's `also-tries` must have for it; or NULL
} Letter;

const Letter *letter_for(char letter); // of SCALARS or MARKS, or 'v'

typedef struct {
    const char *result;
    Strings parameters;
    size_t fixed; // how many of them are not variadic
    bool variadic;
} Signature;

Signature signature_parse(Arena *arena, const char *text);
const char *
direction_name(Direction direction); // "call", "callback", "invoke", "nested", "resumed"
bool direction_is_callback(Direction direction);

bool type_is_aggregate(const char *type); // a struct or a union

// An aggregate's members, each with its digit if it is an array.
Strings type_members(Arena *arena, const char *type);

// One scalar inside an argument or a result, and the value that it is given.
typedef struct {
    const char *path; // "a1.m0[2]", "result"
    char scalar;
    const char *value; // in decimal
} Leaf;

typedef struct {
    Leaf *items;
    size_t count;
} Leaves;

// Those of the arguments, then those of the result. No two have the same value, and `salt` keeps
// a register that an earlier call left behind from looking right.
Leaves signature_leaves(Arena *arena, const Signature *signature, size_t salt);
bool leaf_has_value(const Leaf *leaf, const char *printed);

const char *signature_prototype(Arena *arena, const char *text); // in C

// What signatures that have been cut down for one fault have in common: the kinds of their
// parameters, without the sizes and the counts by which they reach the same registers.
const char *signature_outline(Arena *arena, const char *text);

size_t signatures_systematic_count(Arena *arena);
size_t signatures_plain_count(Arena *arena); // the first of those, which have only PLAIN_SCALARS

// The first `count` signatures for a seed: a pass over the register boundaries, then random ones.
// They are the same on every machine.
Strings signatures_generate(Arena *arena, uint64_t seed, size_t count);

// Every signature that is one step simpler, the simplest first.
Strings signature_simplifications(Arena *arena, const char *text);
size_t signature_weight(const char *text); // each step lowers it

#endif
