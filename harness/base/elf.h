// ELF files of any class and byte order, and archives of them, through libelf.
#ifndef BASE_ELF_H
#define BASE_ELF_H

#include "base/error.h"
#include "base/text.h"

#include <gelf.h>

// Linux's core files may be read on any system, and its own headers need not know their numbers.
#ifndef NT_FILE
#undef NT_PRSTATUS
#undef NT_PRPSINFO
#undef NT_AUXV
#undef AT_EXECFN
enum { NT_PRSTATUS = 1, NT_PRPSINFO = 3, NT_AUXV = 6, AT_EXECFN = 31 };
enum { NT_SIGINFO = 0x53494749, NT_FILE = 0x46494c45 };
#endif

typedef struct {
    Elf *elf;
    GElf_Ehdr header; // zeros for an archive
    int descriptor;
} ElfFile;

// False if it is neither ELF nor an archive. Close it either way.
bool elf_file_open(const char *path, ElfFile *file, Error *error);
void elf_file_close(ElfFile *file);

// Steps through an archive's ELF members. Start with a zeroed `member`.
bool elf_next_member(const ElfFile *archive, ElfFile *member, const char **name);

size_t elf_word_size(const ElfFile *file);
bool elf_is_big_endian(const ElfFile *file);
uint64_t decode_word(const void *bytes, size_t size, bool big_endian);

// The next section of that name after `after` (NULL: the first), and its header; or NULL.
Elf_Scn *elf_section(const ElfFile *file, const char *name, Elf_Scn *after, GElf_Shdr *header);

typedef struct {
    const char *name;
    uint64_t value, size;
    bool defined, global, function;
    bool exported; // it is in the dynamic table, and defined
} ElfSymbol;

typedef struct {
    ElfSymbol *items;
    size_t count;
    bool stripped; // there is no full symbol table
} ElfSymbols;

// These three also read a file that has no section headers.
ElfSymbols elf_symbols(Arena *arena, const ElfFile *file);
ElfSymbols elf_symbols_at(Arena *arena, const char *path); // none if it is NULL or is not ELF
Strings elf_needed(Arena *arena, const ElfFile *file);     // the libraries that it names

const ElfSymbol *elf_find_symbol(const ElfSymbols *symbols, const char *name); // defined if any is

#endif
