// Writing checks out as a case.
//
// Whoever receives a value prints "PATH = VALUE": the callee its arguments, then the caller the
// result. It does so in the first round of calls, and in a later one only if the value is wrong.
#ifndef ABI_CASE_WRITER_H
#define ABI_CASE_WRITER_H

#include "abi/language.h"
#include "sweep/generator.h"

BatchSource write_batch(Arena *arena, const AbiLanguage *language, Checks checks,
                        const char *native_flags);

// A case that fails if this one check does, and leaves the values in `seen`. `story` is its opening
// comment.
const char *write_reproducer(Arena *arena, const AbiLanguage *language, Check check,
                             const char *story, const char *native_flags);

#endif
