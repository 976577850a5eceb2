#include "suite/compiler_facts.h"

#include "base/elf.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"

#include <string.h>

enum { PATIENCE = 30 };

static bool defines(const char *macros, const char *name)
{
    return macros && strstr(macros, name);
}

static bool read_object(Arena *arena, const char *compiler, const char *object,
                        CompilerFacts *facts)
{
    ElfFile file;
    if (!process_output(arena, WORDS(compiler, "-c", "-xc", "/dev/null", "-o", object), PATIENCE))
        return false;
    bool is_elf = elf_file_open(object, &file, &(Error){0});
    if (is_elf) {
        facts->bits = 8 * (int)elf_word_size(&file);
        facts->elf_machine = file.header.e_machine;
        if (elf_is_big_endian(&file))
            strings_add(&facts->features, "big-endian");
    }
    elf_file_close(&file);
    return is_elf;
}

bool compiler_facts_find(Arena *arena, const char *compiler, CompilerFacts *facts)
{
    *facts = (CompilerFacts){.features.arena = arena};
    const char *folder = folder_make_temporary(arena, &(Error){0});
    if (!folder)
        return false;
    bool found = read_object(arena, compiler, path_join(arena, folder, "empty.o"), facts);
    remove_tree(folder);
    if (!found)
        return false;
    const char *macros =
        process_output(arena, WORDS(compiler, "-dM", "-E", "-xc", "/dev/null"), PATIENCE);
    if (defines(macros, " _CALL_AIXDESC ") || defines(macros, " __ia64__ ") ||
        defines(macros, " __hppa__ "))
        strings_add(&facts->features, "descriptors");
    if (defines(macros, " __ARM_ARCH_ISA_THUMB "))
        strings_add(&facts->features, "thumb");
    return true;
}
