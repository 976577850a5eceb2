// The types of a C program's functions, and those through which it calls them, from its debugging
// information.
#ifndef EVIDENCE_SIGNATURES_H
#define EVIDENCE_SIGNATURES_H

#include "evidence/evidence.h"

typedef struct {
    bool is_real;
    size_t size; // 0 for one as wide as a pointer, on whatever target
} Scalar;

// A struct is flattened. void has no members.
typedef struct {
    const char *name;
    bool is_struct;
    Scalar *members;
    size_t member_count;
} Type;

typedef struct {
    const char *name; // the function's; NULL for the type of a pointer
    Type result, *parameters;
    size_t parameter_count;
    bool is_variadic, is_prototyped, is_external;
    bool is_odd;    // it has a type that is not described here, such as long double
    bool is_called; // by its name, or else the compiler does not say
} Signature;

typedef struct {
    Signature *items;
    size_t count;
} Signatures;

typedef struct CallTypes {
    Signatures defined, declared, pointers;
    Strings imported_pointers; // the functions of libraries whose addresses it takes
    bool may_call_pointers;
    bool has_casts; // `pointers` has the types that only a cast names, which GCC leaves out
} CallTypes;

// `program` is a file on this machine, or NULL.
CallTypes call_types_read(Evidence *evidence, const char *program);

const char *signature_text(Arena *arena, const Signature *signature); // "int f(long, char *)"

#endif
