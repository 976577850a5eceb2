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

// A case that fails if the last of the checks does, and leaves its values in `seen`. `story` is its opening
// comment.
const char *write_reproducer(Arena *arena, const AbiLanguage *language, Checks checks,
                             const char *story, const char *native_flags);

Standalones write_standalones(Arena *arena, const AbiLanguage *language, Check check,
                              const char *native_flags);

// Cases that leave in `seen` what the check prints while the shim follows `order`; see
// platform/shim/probe.h. In the control, which is a C program, both sides of the call are C's.
const char *write_probe(Arena *arena, const AbiLanguage *language, Check check,
                        const char *native_flags, const char *order);
const char *write_control(Arena *arena, const AbiLanguage *language, Check check,
                          const char *native_flags, const char *order);

#endif
