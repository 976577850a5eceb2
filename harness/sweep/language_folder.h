// The folder in which a runtime says how its language spells the programs of a sweep.
// docs/sweep-languages.md describes its files.
#ifndef SWEEP_LANGUAGE_FOLDER_H
#define SWEEP_LANGUAGE_FOLDER_H

#include "base/ini.h"
#include "base/json.h"
#include "base/pattern.h"
#include "results/result.h"
#include "suite/lane.h"

enum { DIGEST_HALF = 8 }; // see Answer.digest

// A kind of section that may come many times, such as [place NAME]. Each field is a list of words.
typedef struct {
    const char *name, *allowed_keys, *needed_keys;
} SectionKind;

// A name in a template, where it stands, and the keys that the language's files have on any lane.
typedef struct {
    const char *name;          // as template_names() has it
    const char *section, *key; // "spelling" and "add.i32"; "file" and "program.in"
    const Strings *spelling_keys, *type_keys;
} NameUse;

// What one sweep's files may say, beyond what those of every sweep may.
typedef struct {
    const char *sweep; // "abi"
    Key key;           // of runtime.ini, which names the folder
    double patience;   // where the language does not set it
    const char *settings, *types;
    const SectionKind *sections; // ends with one that has no name; or NULL
    // Checks a key of [spelling] or [when]. NULL allows any key, and under [when] one that is set above.
    bool (*check_spelling)(Arena *arena, const char *key, Error *error);
    // Checks the value of a key of [language]. May be NULL.
    bool (*check_setting)(Arena *arena, const IniEntry *entry, Error *error);
    bool (*check_name)(Arena *arena, NameUse use, Error *error);
    // The names that a key of [spelling] cannot do without, with spaces between. May be NULL.
    const char *(*needs)(const char *key);
} Grammar;

// A fault that a release of the runtime is known to have on this lane.
typedef struct {
    Pattern *matches; // a line that describes a failure
    Strings answers;  // the starts of the only digests that it excuses; none: it excuses any
    const char *reason;
    Excuse excuse;
} KnownFault;

typedef struct {
    const char *folder, *path;                     // the second is that of language.ini
    const char *extension, *comment, *comment_end; // the last is "" if a comment ends with its line
    const char *native_frame;                      // native.in; or NULL
    const char *frame;                             // program.in
    Strings standalones; // standalone.in, standalone-2.in and so on, as far as they go
    double patience;     // how many seconds one program may take on this lane
    json_t *templates;   // by "SECTION KEY" or "SECTION NAME KEY"
    Strings sections;    // "SECTION NAME" for each of the grammar's own, in the file's order
    KnownFault *known;
    size_t known_count;
} LanguageFolder;

// The folder that the lane's runtime names; NULL, with advice, if it names none.
const char *language_folder_find(Arena *arena, const Lane *lane, const Grammar *grammar,
                                 Error *error);

// `base` is a language.ini to start from, or NULL. False, with file and line, for a malformed
// file. Free it either way.
bool language_folder_load(Arena *arena, const Lane *lane, const Grammar *grammar,
                          const char *folder, const char *base, LanguageFolder *language,
                          Error *error);
void language_folder_free(LanguageFolder *language);

// `section` is "language", "spelling", a type's name or one of `sections`. NULL if there is no
// such key.
const char *language_text(const LanguageFolder *language, const char *section, const char *key);
const char *language_setting(const LanguageFolder *language, const char *key); // "" if not set
bool language_flag(const LanguageFolder *language, const char *section, const char *key);

// For Grammar.check_name: false unless `name` is one of `known`.
bool language_check_name(Arena *arena, const char *name, const Strings *known, Error *error);

#endif
