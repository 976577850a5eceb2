#include "base/elf.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <errno.h>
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

static void add_symbols(Arena *arena, const ElfFile *file, const char *table, ElfSymbols *symbols)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Scn *section = elf_section(file, table, NULL, &header);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        int type = GELF_ST_TYPE(symbol.st_info);
        bool defined = symbol.st_shndx != SHN_UNDEF;
        if (name && *name && type != STT_FILE && type != STT_SECTION)
            *APPEND(arena, symbols->items, symbols->count) =
                (ElfSymbol){copy(arena, name),
                            symbol.st_value,
                            symbol.st_size,
                            defined,
                            GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
                            type == STT_FUNC,
                            defined && header.sh_type == SHT_DYNSYM};
    }
}

ElfSymbols elf_symbols(Arena *arena, const ElfFile *file)
{
    ElfSymbols symbols = {.stripped = !elf_section(file, ".symtab", NULL, &(GElf_Shdr){0})};
    add_symbols(arena, file, ".dynsym", &symbols);
    add_symbols(arena, file, ".symtab", &symbols);
    return symbols;
}

const ElfSymbol *elf_find_symbol(const ElfSymbols *symbols, const char *name)
{
    const ElfSymbol *found = NULL;
    for (size_t i = 0; i < symbols->count && !(found && found->defined); i++)
        if (equal(symbols->items[i].name, name))
            found = &symbols->items[i];
    return found;
}
