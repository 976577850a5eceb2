#include "evidence/cpu.h"

#include "agent/recorder.h"
#include "base/elf.h"
#include "base/path.h"
#include "suite/lane_maker.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *cpu_get(const Cpu *cpu, const char *key)
{
    for (size_t i = cpu->ini.count; i--;)
        if (equal(cpu->ini.entries[i].key, key))
            return cpu->ini.entries[i].value;
    return "";
}

long cpu_number(const Cpu *cpu, const char *key)
{
    return strtol(cpu_get(cpu, key), NULL, 0);
}

bool cpu_load(Arena *arena, const Settings *settings, Cpu *cpu)
{
    const Setting *setting = settings_find(settings, KEY_REGISTERS);
    const char *name =
        setting ? settings_get(arena, settings, KEY_REGISTERS)
                : format(arena, "registers/%s.ini", settings_get(arena, settings, KEY_CPU));
    const char *path = setting ? path_join(arena, path_folder(arena, setting->file), name) : "";
    if (!is_file(path))
        path = format(arena, "%s/platform/%s", settings_get(arena, settings, KEY_INSTALLED), name);
    *cpu = (Cpu){0};
    bool found = ini_read(arena, path, &cpu->ini, &(Error){0});
    cpu->word = cpu_number(cpu, "bits") == 32 ? 4 : 8;
    cpu->big_endian = equal(cpu_get(cpu, "byte-order"), "big");
    return found;
}

Strings cpu_registers(Arena *arena, const Cpu *cpu, const char *key)
{
    Strings words = split_words(arena, cpu_get(cpu, key)), names = {.arena = arena};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        int stem = (int)strcspn(word, "0123456789");
        char *end;
        long first = strtol(word + stem, &end, 10);
        long last = *end == '-' && isdigit((unsigned char)end[1]) ? strtol(end + 1, &end, 10) : -1;
        for (long number = first; number <= last && number < 1000; number++)
            strings_add(&names, format(arena, "%.*s%ld%s", stem, word, number, end));
        if (last < 0)
            strings_add(&names, word);
    }
    return names;
}

int cpu_register_index(Arena *arena, const Cpu *cpu, const char *key)
{
    Strings names = cpu_registers(arena, cpu, "core");
    for (size_t i = 0; i < names.count && names.count <= MOST_REGISTERS; i++)
        if (equal(names.items[i], cpu_get(cpu, key)))
            return (int)i;
    return -1;
}

static bool is_for(const Suite *suite, const Definition *target, const ElfFile *file)
{
    Lane lane;
    Cpu cpu;
    return !target->problem &&
           lane_make(suite, target, "c", &(LaneOptions){0}, &lane, &(Error){0}) &&
           equal(lane_get(suite->arena, &lane, KEY_OS), suite->host_os) &&
           cpu_load(suite->arena, &lane.settings, &cpu) &&
           cpu_number(&cpu, "elf-machine") == file->header.e_machine &&
           cpu.word == elf_word_size(file) && cpu.big_endian == elf_is_big_endian(file);
}

const char *target_for_file(const Suite *suite, const char *path)
{
    ElfFile file;
    const char *found = NULL;
    if (elf_file_open(path, &file, &(Error){0}))
        for (size_t i = 0; i < suite->targets.count; i++) {
            const Definition *target = &suite->targets.items[i];
            if ((!found || equal(target->name, "host")) && is_for(suite, target, &file))
                found = target->name;
        }
    elf_file_close(&file);
    return found;
}
