#include "evidence/cpu.h"

#include "agent/recorder.h"
#include "base/elf.h"
#include "base/path.h"
#include "base/suggest.h"
#include "suite/lane_maker.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const CpuKey role_keys[] = {
    [ROLE_PC] = CPU_PC, [ROLE_SP] = CPU_SP, [ROLE_LINK] = CPU_LINK, [ROLE_TOC] = CPU_TOC};

const char *cpu_get(const Cpu *cpu, CpuKey key)
{
    return cpu->values[key] ? cpu->values[key] : "";
}

long cpu_number(const Cpu *cpu, CpuKey key)
{
    return strtol(cpu_get(cpu, key), NULL, 0);
}

const char *cpu_role(const Cpu *cpu, Role role)
{
    return cpu_get(cpu, role_keys[role]);
}

const char *cpu_role_or_default(const Cpu *cpu, Role role)
{
    const char *name = cpu_role(cpu, role);
    return *name ? name : cpu_key_name(role_keys[role]);
}

static const char *find_file(Arena *arena, const Settings *settings, Strings *problems)
{
    const Setting *setting = settings_find(settings, KEY_REGISTERS);
    const char *platform =
        format(arena, "%s/platform", settings_get(arena, settings, KEY_INSTALLED));
    if (!setting) {
        const char *path =
            format(arena, "%s/registers/%s.ini", platform, settings_get(arena, settings, KEY_CPU));
        return is_file(path) ? path : NULL;
    }
    const char *name = settings_get(arena, settings, KEY_REGISTERS);
    const char *folders[] = {path_folder(arena, setting->file), platform};
    if (!*name)
        return NULL;
    for (size_t i = 0; i < COUNT(folders); i++) {
        const char *path = path_join(arena, folders[i], name);
        if (is_file(path))
            return path;
    }
    strings_add(problems, format(arena,
                                 "%s:%d: there is no register file '%s' beside this file or in %s; "
                                 "write it, or correct 'registers'",
                                 path_shown(arena, setting->file), setting->line, name, platform));
    return NULL;
}

static bool take_entry(Arena *arena, const IniEntry *entry, Cpu *cpu, Error *error)
{
    CpuKey key;
    if (!cpu_key_find(entry->key, &key)) {
        Strings names = cpu_key_names(arena);
        return fail(error, "unknown key '%s'; %s", entry->key, suggest(arena, entry->key, &names));
    }
    // Even a faulty value is kept, since a number with words after it still serves.
    cpu->values[key] = entry->value;
    const char *expected = cpu_key_expects(arena, key, entry->value);
    if (expected && key == CPU_EFFECTS)
        return fail(error, "'%s' has a faulty row; write %s", entry->key, expected);
    if (expected)
        return fail(error, "'%s' is '%s'; write %s", entry->key, entry->value, expected);
    return true;
}

static void read_file(Arena *arena, const char *path, Cpu *cpu)
{
    Ini ini = {0};
    Error error;
    // The entries before a malformed line are still there to be used.
    if (!ini_read(arena, path, &ini, &error))
        strings_add(&cpu->problems, copy(arena, error.text));
    for (EACH(const IniEntry, entry, ini.entries, ini.count)) {
        if (!entry->key)
            continue;
        if (!take_entry(arena, entry, cpu, &error))
            strings_add(&cpu->problems, format(arena, "%s:%d:%d: %s", path_shown(arena, path),
                                               entry->line, entry->column, error.text));
    }
}

bool cpu_load(Arena *arena, const Settings *settings, Cpu *cpu)
{
    *cpu = (Cpu){.problems.arena = arena};
    const char *path = find_file(arena, settings, &cpu->problems);
    if (path)
        read_file(arena, path, cpu);
    cpu->word = cpu_number(cpu, CPU_BITS) == 32 ? 4 : 8;
    cpu->big_endian = equal(cpu_get(cpu, CPU_BYTE_ORDER), "big");
    return path != NULL;
}

Strings cpu_registers(Arena *arena, const Cpu *cpu, CpuKey key)
{
    return register_names(arena, cpu_get(cpu, key));
}

Strings register_names(Arena *arena, const char *list)
{
    Strings words = split_words(arena, list), names = {.arena = arena};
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

int cpu_register_index(Arena *arena, const Cpu *cpu, Role role)
{
    Strings names = cpu_registers(arena, cpu, CPU_CORE);
    for (size_t i = 0; i < names.count && names.count <= MOST_REGISTERS; i++)
        if (equal(names.items[i], cpu_role(cpu, role)))
            return (int)i;
    return -1;
}

// The name on a core's first note, unless that is Linux's; else "".
static const char *foreign_core_owner(Arena *arena, const ElfFile *file)
{
    GElf_Phdr segment;
    GElf_Nhdr note;
    size_t name, contents;
    for (int i = 0; file->header.e_type == ET_CORE && gelf_getphdr(file->elf, i, &segment); i++) {
        if (segment.p_type != PT_NOTE)
            continue;
        Elf_Data *notes = elf_getdata_rawchunk(file->elf, (int64_t)segment.p_offset,
                                               segment.p_filesz, ELF_T_NHDR);
        if (!notes || !gelf_getnote(notes, 0, &note, &name, &contents))
            return "";
        const char *owner = copy_bytes(arena, (const char *)notes->d_buf + name, note.n_namesz);
        return equal(owner, "CORE") ? "" : owner;
    }
    return "";
}

static bool is_for(const Suite *suite, const Definition *target, const ElfFile *file,
                   const char *owner)
{
    Lane lane;
    Cpu cpu;
    if (target->problem)
        return false;
    if (!lane_make(suite, target, "c", &(LaneOptions){0}, &lane, &(Error){0}))
        return false;
    bool is_its_core = *owner && equal(lane_get(suite->arena, &lane, KEY_CORE_OWNER), owner);
    bool is_like_here = equal(lane_get(suite->arena, &lane, KEY_OS), suite->host_os);
    if (*owner ? !is_its_core : !is_like_here)
        return false;
    if (!cpu_load(suite->arena, &lane.settings, &cpu))
        return false;
    return cpu_number(&cpu, CPU_ELF_MACHINE) == file->header.e_machine &&
           cpu.word == elf_word_size(file) && cpu.big_endian == elf_is_big_endian(file);
}

const char *target_for_file(const Suite *suite, const char *path)
{
    ElfFile file;
    const char *found = NULL;
    if (elf_file_open(path, &file, &(Error){0}))
        for (size_t i = 0; i < suite->targets.count; i++) {
            const Definition *target = &suite->targets.items[i];
            if ((!found || equal(target->name, "host")) &&
                is_for(suite, target, &file, foreign_core_owner(suite->arena, &file)))
                found = target->name;
        }
    elf_file_close(&file);
    return found;
}

const char *cpu_byte_patterns(Arena *arena, const Cpu *cpu, CpuKey key)
{
    Strings words = split_words(arena, cpu_get(cpu, key));
    return strings_join(arena, &words, "+");
}
