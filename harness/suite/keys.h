// The keys of target.ini and runtime.ini. docs/reference.md describes them.
#ifndef SUITE_KEYS_H
#define SUITE_KEYS_H

#include "base/text.h"

// Code names a key by one of these, so that a slip does not compile.
typedef enum {
#define KEY(id, ...) id,
#include "suite/keys.def"
#undef KEY
    KEY_COUNT
} Key;

#define DEFINE_PREFIX "define-"

typedef enum { TARGET = 1, RUNTIME = 2 } Noun;

typedef enum {
    VALUE_WORD,   // one word or path, quoted when it is put in a command
    VALUE_CODE,   // shell words, put in as they are
    VALUE_LIST,   // words; a later setting adds to an earlier one
    VALUE_NUMBER, // above zero
    VALUE_FLAG,   // yes or no
    VALUE_ROUTE,
} ValueKind;

typedef struct {
    const char *name;
    unsigned nouns; // the files that may set it; 0 if only the harness does
    ValueKind kind;
    const char *fallback; // its value where nothing sets it
} KeyInfo;

const KeyInfo *key_info(Key key);
const KeyInfo *key_find(const char *name);       // NULL if there is none
Strings key_names(Arena *arena, unsigned nouns); // 0: every key
const char *key_in_braces(const char *key);      // the NAME of %{NAME}, for a key as files write it
const char *noun_name(Noun noun);

#endif
