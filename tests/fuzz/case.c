#include "fuzz.h"

#include "suite/case.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Case subject = {.path = "/fuzz.c", .name = "fuzz.c"};
    Strings features = split_words(&arena, "os=linux cpu=arm");
    case_parse(&arena, &subject, copy_bytes(&arena, data, size));
    if (!subject.problem)
        case_condition(&subject, DIRECTIVE_XFAIL, &features);
    arena_free(&arena);
    return 0;
}
