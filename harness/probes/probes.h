// USDT probes: the stapsdt notes of a binary, and what a provider file says should be there.
#ifndef PROBES_PROBES_H
#define PROBES_PROBES_H

#include "base/elf.h"

// One place where a probe can fire.
typedef struct {
    const char *provider, *name, *arguments;
    uint64_t address, base, semaphore;
    bool in_code; // its address is in the file's code
} Probe;

// A program, a library, an object, or one member of an archive.
typedef struct {
    const char *name; // "libx.a(probes.o)"
    bool linked, in_archive;
    bool has_base; // the section .stapsdt.base, which every probe brings with it
    bool has_dof;  // DTrace's own format, which is not read
    Probe *probes;
    size_t count;
    ElfSymbols symbols;
} ProbeFile;

typedef struct {
    ProbeFile *items;
    size_t count;
} ProbeFiles;

// Adds the file, or each member of an archive.
bool probe_files_read(Arena *arena, const char *path, ProbeFiles *files, Error *error);

typedef struct {
    const char *provider, *name;
    Strings types; // of its arguments
} Declaration;

typedef struct {
    Declaration *items;
    size_t count;
} Declarations;

// Adds the probes of a provider file, FILE.d.
bool provider_read(Arena *arena, const char *path, Declarations *declarations, Error *error);

// DTrace writes a name's "__" as "-"; the two are the same.
bool probe_is(const Probe *probe, const char *provider, const char *name);

typedef struct {
    const char *provider, *name;
    bool absent;      // else it is there, and cannot work
    const char *step; // that lost it: "compile", "link" or "strip"; NULL if that cannot be told
    const char *why, *fix;
} LostProbe;

typedef struct {
    LostProbe *items;
    size_t count;
} LostProbes;

// The probes that cannot fire in `binary`: of its own, of those declared, and of those in the
// objects that it was built from. Either of the last two may be empty.
LostProbes probes_lost(Arena *arena, const ProbeFile *binary, const Declarations *declared,
                       const ProbeFiles *objects);

#endif
