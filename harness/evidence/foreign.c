#include "evidence/foreign.h"

#include "base/elf.h"
#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum { EXIT_CANNOT_EXECUTE = 126 };

// That of the first register file for the machine. ppc64le's follows ppc64's, and so is never chosen.
static const char *machine_name(const Evidence *evidence, long machine)
{
    Arena *arena = evidence->arena;
    const char *folder = path_join(arena, settings_get(arena, evidence->settings, KEY_INSTALLED),
                                   "platform/registers");
    Strings names = folder_list(arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        Ini file;
        if (!ini_read(arena, path_join(arena, folder, names.items[i]), &file, &(Error){0}))
            continue;
        for (EACH(const IniEntry, entry, file.entries, file.count))
            if (equal(entry->key, "elf-machine") && strtol(entry->value, NULL, 0) == machine)
                return copy_bytes(arena, names.items[i], strcspn(names.items[i], "."));
    }
    return format(arena, "ELF machine %ld", machine);
}

static const char *described(const Evidence *evidence, long machine, size_t word, bool big_endian)
{
    return format(evidence->arena, "%s (%zu-bit, %s-endian)", machine_name(evidence, machine),
                  8 * word, big_endian ? "big" : "little");
}

const char *foreign_file(const Evidence *evidence, const char *local)
{
    const Cpu *cpu = &evidence->cpu;
    long machine = cpu_number(cpu, CPU_ELF_MACHINE);
    ElfFile file;
    if (!local || !machine)
        return NULL;
    bool is_elf = elf_file_open(local, &file, &(Error){0}) && file.header.e_machine;
    long its_machine = file.header.e_machine;
    size_t word = is_elf ? elf_word_size(&file) : 0;
    bool big_endian = is_elf && elf_is_big_endian(&file);
    elf_file_close(&file);
    if (!is_elf || (its_machine == machine && word == cpu->word && big_endian == cpu->big_endian))
        return NULL;
    return format(evidence->arena, "built for %s, and this target is %s",
                  described(evidence, its_machine, word, big_endian),
                  described(evidence, machine, cpu->word, cpu->big_endian));
}

const char *foreign_program(const Evidence *evidence, const char *local, int status)
{
    if (!status || (!evidence->route->is_emulated && status < EXIT_CANNOT_EXECUTE))
        return NULL;
    return foreign_file(evidence, local);
}
