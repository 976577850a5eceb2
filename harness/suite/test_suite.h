// Someone's own folder of tests, as a suite.ini describes it. docs/reference.md lists the keys.
#ifndef SUITE_TEST_SUITE_H
#define SUITE_TEST_SUITE_H

#include "suite/suite.h"

#define TEST_SUITE_FILE "suite.ini"

typedef enum {
#define KEY(id, name) id,
#include "suite/test_suite_keys.def"
#undef KEY
    SUITE_KEY_COUNT
} SuiteKey;

typedef struct {
    SuiteKey key;
    const char *value, *file;
    int line;
    const char *when; // an expression; NULL in the main section
} SuiteSetting;

typedef struct TestSuite {
    const char *path;       // of its suite.ini
    const char *folder;     // absolute; NULL in a pattern for others, which names none
    SuiteSetting *settings; // later ones win
    size_t count;
} TestSuite;

// NULL, with file and line, if it is malformed.
const TestSuite *test_suite_read(const Suite *suite, const char *path, Error *error);

// The suites in suites/ of each root, nearest first. False if one is malformed.
bool test_suites_in_reach(const Suite *suite, const TestSuite ***all, size_t *count, Error *error);

// The last setting of the key that holds for `features` (may be NULL); NULL if there is none.
const SuiteSetting *test_suite_find(const TestSuite *tests, SuiteKey key, const Strings *features);
const char *test_suite_get(const TestSuite *tests, SuiteKey key, const Strings *features); // or ""
// The words of all such settings, for the keys that add up.
Strings test_suite_words(Arena *arena, const TestSuite *tests, SuiteKey key,
                         const Strings *features);

// Whether a path below the folder is one that a pattern names, or is in a folder that one names.
// In a pattern * stops at a slash, and a leading **/ stands for any folders.
bool patterns_name(const Strings *patterns, const char *relative);

// The paths below the folder, sorted, of the files that `patterns` name.
Strings test_suite_files(Arena *arena, const TestSuite *tests, const Strings *patterns);
// Adds to `found` those that `tests` names, less those left out. False, with file and line, if a
// word of `tests` names no file.
bool test_suite_tests(const TestSuite *tests, Strings *found, Error *error);

#endif
