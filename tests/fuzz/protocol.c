#include "fuzz.h"

#include "base/pattern.h"
#include "protocol/assembly.h"
#include "protocol/protocol.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    char *text = copy_bytes(&arena, data, size);
    Strings methods = assembly_methods(&arena, text, size);
    strings_add(&methods, "test_0_a");
    FILE *stream = fmemopen(text, size + 1, "rb");
    tap_read(stream, true, &(TestOutcomes){.arena = &arena});
    rewind(stream);
    junit_read(stream, &(TestOutcomes){.arena = &arena});
    rewind(stream);
    mono_regression_read(stream, &methods, &(TestOutcomes){.arena = &arena});
    rewind(stream);
    patterns_read(stream, (LinePatterns){"^go (.*)", "^good (.*)", "^bad", "^skip"},
                  &(TestOutcomes){.arena = &arena});
    fclose(stream);
    pattern_search(text, WORDS("some text"));
    arena_free(&arena);
    return 0;
}
