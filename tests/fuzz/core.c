#include "fuzz.h"

#include "base/file.h"
#include "evidence/read_core.h"
#include <elf.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Evidence evidence =
        evidence_for(&arena, size > EI_CLASS && data[EI_CLASS] == ELFCLASS32 ? "ppc" : "x86_64");
    const char *path = format(&arena, "/tmp/bringup-fuzz-core.%ld", (long)getpid());
    Error error;
    if (file_write(path, data, size, &error))
        core_read(&evidence, path, ".", NULL, &error);
    unlink(path);
    arena_free(&arena);
    return 0;
}
