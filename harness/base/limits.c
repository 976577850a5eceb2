#include "base/limits.h"

const char *limit_describe(Arena *arena, const Limits *limits, Limit which)
{
    const double mebibyte = 1 << 20;
    if (which == LIMIT_OUTPUT)
        return format(arena, "wrote more than the limit of %g MiB of output",
                      limits->output / mebibyte);
    if (which == LIMIT_MEMORY)
        return format(arena, "used more than the limit of %g MiB of memory (memory-limit)",
                      limits->memory / mebibyte);
    return format(arena, "wrote more than the limit of %g MiB of files (folder-limit)",
                  limits->folder / mebibyte);
}
