#include "base/elf.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <fcntl.h>
#include <string.h>

bool elf_file_open(const char *path, ElfFile *file, Error *error)
{
    *file = (ElfFile){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->descriptor < 0) {
        file_set_read_error(error, path);
        return false;
    }
    elf_version(EV_CURRENT);
    file->elf = is_file(path) ? elf_begin(file->descriptor, ELF_C_READ, NULL) : NULL;
    if (elf_kind(file->elf) == ELF_K_AR)
        return true;
    if (!gelf_getehdr(file->elf, &file->header))
        return fail_as(error, ERROR_MALFORMED, "%s: this is not an ELF file or an archive", path);
    return true;
}

void elf_file_close(ElfFile *file)
{
    elf_end(file->elf);
    file->elf = NULL;
    close_descriptor(&file->descriptor);
}

bool elf_next_member(const ElfFile *archive, ElfFile *member, const char **name)
{
    do {
        Elf_Cmd command = member->elf ? elf_next(member->elf) : ELF_C_READ;
        elf_end(member->elf);
        *member =
            (ElfFile){elf_begin(archive->descriptor, command, archive->elf), .descriptor = -1};
    } while (member->elf &&
             !(elf_getarhdr(member->elf) && gelf_getehdr(member->elf, &member->header)));
    if (member->elf)
        *name = elf_getarhdr(member->elf)->ar_name;
    return member->elf != NULL;
}

size_t elf_word_size(const ElfFile *file)
{
    return file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
}

bool elf_is_big_endian(const ElfFile *file)
{
    return file->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

uint64_t decode_word(const void *bytes, size_t size, bool big_endian)
{
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++)
        word = word << 8 | ((const unsigned char *)bytes)[big_endian ? i : size - 1 - i];
    return word;
}

Elf_Scn *elf_section(const ElfFile *file, const char *name, Elf_Scn *after, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    while ((after = elf_nextscn(file->elf, after)))
        if (gelf_getshdr(after, header) &&
            equal(elf_strptr(file->elf, names, header->sh_name), name))
            break;
    return after;
}

// The bytes from an address to the end of its segment, as the file has them; or NULL.
static Elf_Data *data_at(const ElfFile *file, uint64_t address, uint64_t limit, Elf_Type type)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        uint64_t into = address - segment.p_vaddr;
        if (segment.p_type != PT_LOAD || into >= segment.p_filesz)
            continue;
        uint64_t size = segment.p_filesz - into < limit ? segment.p_filesz - into : limit;
        return elf_getdata_rawchunk(file->elf, (int64_t)(segment.p_offset + into), size, type);
    }
    return NULL;
}

static Elf_Data *dynamic_entries(const ElfFile *file)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_DYNAMIC)
            return data_at(file, segment.p_vaddr, segment.p_filesz, ELF_T_DYN);
    return NULL;
}

static uint64_t dynamic_value(Elf_Data *entries, int64_t tag)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
        if (entry.d_tag == tag)
            return entry.d_un.d_val;
    return 0;
}

static Elf_Data *dynamic_names(const ElfFile *file, Elf_Data *entries)
{
    return data_at(file, dynamic_value(entries, DT_STRTAB), dynamic_value(entries, DT_STRSZ),
                   ELF_T_BYTE);
}

static const char *name_in(Arena *arena, const Elf_Data *names, uint64_t offset)
{
    if (!names || !names->d_buf || offset >= names->d_size)
        return "";
    const char *name = (const char *)names->d_buf + offset;
    return copy_bytes(arena, name, strnlen(name, names->d_size - offset));
}

static void add_symbols(Arena *arena, Elf_Data *table, const Elf_Data *names, bool dynamic,
                        ElfSymbols *symbols)
{
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table, i, &symbol); i++) {
        const char *name = name_in(arena, names, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        bool defined = symbol.st_shndx != SHN_UNDEF;
        if (*name && type != STT_FILE && type != STT_SECTION)
            *APPEND(arena, symbols->items, symbols->count) =
                (ElfSymbol){name,
                            symbol.st_value,
                            symbol.st_size,
                            defined,
                            GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
                            type == STT_FUNC,
                            defined && dynamic};
    }
}

static bool add_section_symbols(Arena *arena, const ElfFile *file, const char *name,
                                ElfSymbols *symbols)
{
    GElf_Shdr header;
    Elf_Scn *section = elf_section(file, name, NULL, &header);
    if (!section)
        return false;
    add_symbols(arena, elf_getdata(section, NULL),
                elf_getdata(elf_getscn(file->elf, header.sh_link), NULL),
                header.sh_type == SHT_DYNSYM, symbols);
    return true;
}

// Nothing gives the size of the dynamic table, but it ends where the linker's next table begins.
static void add_segment_symbols(Arena *arena, const ElfFile *file, ElfSymbols *symbols)
{
    static const int64_t tables[] = {DT_STRTAB, DT_VERSYM, DT_HASH, DT_GNU_HASH};
    Elf_Data *entries = dynamic_entries(file);
    uint64_t start = dynamic_value(entries, DT_SYMTAB), size = UINT64_MAX;
    for (size_t i = 0; i < COUNT(tables); i++) {
        uint64_t next = dynamic_value(entries, tables[i]);
        if (next > start && next - start < size)
            size = next - start;
    }
    if (start && size != UINT64_MAX)
        add_symbols(arena, data_at(file, start, size, ELF_T_SYM), dynamic_names(file, entries),
                    true, symbols);
}

ElfSymbols elf_symbols(Arena *arena, const ElfFile *file)
{
    ElfSymbols symbols = {0};
    if (!add_section_symbols(arena, file, ".dynsym", &symbols))
        add_segment_symbols(arena, file, &symbols);
    symbols.stripped = !add_section_symbols(arena, file, ".symtab", &symbols);
    return symbols;
}

ElfSymbols elf_symbols_at(Arena *arena, const char *path)
{
    ElfFile file;
    ElfSymbols symbols = {0};
    if (!path)
        return symbols;
    if (elf_file_open(path, &file, &(Error){0}))
        symbols = elf_symbols(arena, &file);
    elf_file_close(&file);
    return symbols;
}

Strings elf_needed(Arena *arena, const ElfFile *file)
{
    Strings needed = {.arena = arena};
    Elf_Data *entries = dynamic_entries(file);
    const Elf_Data *names = dynamic_names(file, entries);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_NEEDED)
            strings_add(&needed, name_in(arena, names, entry.d_un.d_val));
    return needed;
}

const ElfSymbol *elf_find_symbol(const ElfSymbols *symbols, const char *name)
{
    const ElfSymbol *found = NULL;
    for (size_t i = 0; i < symbols->count && !(found && found->defined); i++)
        if (equal(symbols->items[i].name, name))
            found = &symbols->items[i];
    return found;
}
