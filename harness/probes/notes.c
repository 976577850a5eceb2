#include "base/file.h"
#include "base/path.h"
#include "probes/probes.h"

#include <string.h>

enum { NOTE_STAPSDT = 3, SECTION_DOF = 0x6ffffff4, OTHER_FORMAT_LIMIT = 1 << 30 };

static bool same_name(const char *a, const char *b)
{
    while (*a && *b) {
        bool a_dash = *a == '-' || starts_with(a, "__"), b_dash = *b == '-' || starts_with(b, "__");
        if (*a != *b && !(a_dash && b_dash))
            return false;
        a += a_dash && b_dash && *a == '_' ? 2 : 1;
        b += a_dash && b_dash && *b == '_' ? 2 : 1;
    }
    return *a == *b;
}

bool probe_is(const Probe *probe, const char *provider, const char *name)
{
    return (!provider || same_name(probe->provider, provider)) && same_name(probe->name, name);
}

static bool is_code(const ElfFile *file, uint64_t address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
            address - header.sh_addr < header.sh_size)
            return true;
    return false;
}

// Three addresses, and then three strings.
static void add_probe(Arena *arena, const ElfFile *elf, const char *bytes, size_t size,
                      ProbeFile *file)
{
    size_t word = elf_word_size(elf);
    if (size < 3 * word)
        return;
    Probe probe = {.address = decode_word(bytes, word, elf_is_big_endian(elf)),
                   .base = decode_word(bytes + word, word, elf_is_big_endian(elf)),
                   .semaphore = decode_word(bytes + 2 * word, word, elf_is_big_endian(elf))};
    const char **strings[] = {&probe.provider, &probe.name, &probe.arguments};
    for (size_t i = 0, at = 3 * word; i < COUNT(strings); i++) {
        size_t length = strnlen(bytes + at, size - at);
        *strings[i] = printable(arena, bytes + at, length);
        at += length + (at + length < size);
    }
    probe.in_code = !file->linked || is_code(elf, probe.address);
    *APPEND(arena, file->probes, file->count) = probe;
}

static void read_notes(Arena *arena, const ElfFile *elf, Elf_Data *data, ProbeFile *file)
{
    GElf_Nhdr note;
    size_t name, description;
    for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &name, &description));)
        if (note.n_type == NOTE_STAPSDT && note.n_namesz == sizeof "stapsdt" &&
            memcmp((char *)data->d_buf + name, "stapsdt", note.n_namesz) == 0)
            add_probe(arena, elf, (char *)data->d_buf + description, note.n_descsz, file);
}

static ProbeFile read_file(Arena *arena, const ElfFile *elf, const char *name)
{
    GElf_Shdr header;
    ProbeFile file = {.name = name,
                      .linked = elf->header.e_type != ET_REL,
                      .has_base = elf_section(elf, ".stapsdt.base", NULL, &header),
                      .has_dof = elf_section(elf, ".SUNW_dof", NULL, &header),
                      .symbols = elf_symbols(arena, elf)};
    for (Elf_Scn *section = NULL;
         (section = elf_nextscn(elf->elf, section)) && gelf_getshdr(section, &header);)
        if (header.sh_type == SHT_NOTE)
            read_notes(arena, elf, elf_getdata(section, NULL), &file);
        else if (header.sh_type == SECTION_DOF)
            file.has_dof = true;
    return file;
}

// Mach-O keeps its DOF in sections whose names start so.
static bool read_other_format(Arena *arena, const char *path, ProbeFiles *files, Error *error)
{
    size_t size = 0;
    const char *bytes =
        is_file(path) ? file_read(arena, path, OTHER_FORMAT_LIMIT, &size, &(Error){0}) : NULL;
    bool mach_o = size > 4 && (starts_with(bytes + 1, "\xfa\xed\xfe") ||
                               starts_with(bytes, "\xca\xfe\xba\xbe"));
    for (size_t at = 0; mach_o && at < size; at++)
        if (starts_with(bytes + at, "__dof_")) {
            *APPEND(arena, files->items, files->count) =
                (ProbeFile){path, .linked = true, .has_dof = true};
            return true;
        }
    if (size > 2 && (starts_with(bytes, "\x01\xdf") || starts_with(bytes, "\x01\xf7")))
        return fail(error, "%s: this is XCOFF; AIX has ProbeVue, and no USDT probes", path);
    if (size > 2 && bytes[0] == '#' && strstr(bytes, "libtool"))
        return fail(error, "%s: this is a libtool wrapper; give the real file, in .libs/ beside it",
                    path);
    return false;
}

static bool read_elf(Arena *arena, ElfFile *elf, const char *path, ProbeFiles *files, Error *error)
{
    if (elf_kind(elf->elf) == ELF_K_AR) {
        ElfFile member = {0};
        for (const char *name; elf_next_member(elf, &member, &name);) {
            ProbeFile file = read_file(arena, &member, format(arena, "%s(%s)", path, name));
            file.in_archive = true;
            *APPEND(arena, files->items, files->count) = file;
        }
        return true;
    }
    size_t sections = 0;
    bool counted = elf_getshdrnum(elf->elf, &sections) == 0;
    if (!counted || !sections)
        return fail(error, "%s: its section headers are gone, so it is cut short or fully stripped",
                    path);
    *APPEND(arena, files->items, files->count) = read_file(arena, elf, path);
    return true;
}

bool probe_files_read(Arena *arena, const char *path, ProbeFiles *files, Error *error)
{
    ElfFile elf;
    bool is_elf = elf_file_open(path, &elf, error);
    if (is_elf)
        is_elf = read_elf(arena, &elf, path, files, error);
    elf_file_close(&elf);
    if (is_elf)
        return true;
    return read_other_format(arena, path, files, error);
}
