#include "probes/probes.h"

static const Probe *find_probe(const ProbeFile *file, const char *provider, const char *name)
{
    const Probe *found = NULL;
    for (size_t i = 0; i < file->count && !(found && found->in_code); i++)
        if (probe_is(&file->probes[i], provider, name))
            found = &file->probes[i];
    return found;
}

static const ProbeFile *find_holder(const ProbeFiles *objects, const char *provider,
                                    const char *name)
{
    for (size_t i = 0; i < objects->count; i++)
        if (find_probe(&objects->items[i], provider, name))
            return &objects->items[i];
    return NULL;
}

static bool defines(const ProbeFile *file, const char *name)
{
    const ElfSymbol *symbol = elf_find_symbol(&file->symbols, name);
    return symbol && symbol->defined;
}

static bool went_into(const ProbeFile *object, const ProbeFile *binary)
{
    for (EACH(const ElfSymbol, symbol, object->symbols.items, object->symbols.count)) {
        // Every object that has a probe defines this one.
        if (symbol->defined && symbol->global && !equal(symbol->name, "_.stapsdt.base") &&
            defines(binary, symbol->name))
            return true;
    }
    return false;
}

static bool explain(LostProbe *lost, const char *step, const char *why, const char *fix)
{
    lost->step = step;
    lost->why = why;
    lost->fix = fix;
    return true;
}

static bool explain_absent(Arena *arena, const ProbeFile *binary, const ProbeFiles *objects,
                           LostProbe *lost)
{
    const ProbeFile *holder = find_holder(objects, lost->provider, lost->name);
    bool linked_in = holder && went_into(holder, binary);
    lost->absent = true;
    if (objects->count && !holder)
        return explain(lost, "compile",
                       "none of the objects has it, so no compiled code uses its macro",
                       "check that the code is compiled with the header from `dtrace -h`, and with "
                       "probes enabled");
    bool left_out = holder && !linked_in && !binary->symbols.stripped;
    if (left_out && holder->in_archive)
        return explain(
            lost, "link",
            format(arena, "it is in %s, an archive member that nothing references", holder->name),
            "link the object itself, or put the archive between "
            "-Wl,--whole-archive and -Wl,--no-whole-archive");
    if (left_out)
        return explain(lost, "link",
                       format(arena, "it is in %s, none of which is in the binary", holder->name),
                       "add that object to the link; if it is there, call its code, or link "
                       "without --gc-sections");
    if (!binary->count && binary->has_base)
        return explain(
            lost, "strip",
            "the binary has .stapsdt.base, so it was linked with probes, and .note.stapsdt has "
            "been removed",
            "keep the section: do not give strip or objcopy -R .note.stapsdt, or -R '.note*'");
    if (holder && linked_in && !binary->count)
        return explain(
            lost, "strip",
            format(arena, "the code of %s is in the binary, and its notes are not", holder->name),
            "keep .note.stapsdt and .stapsdt.base: look at strip -R, objcopy -R and the linker "
            "script's /DISCARD/");
    if (holder)
        return explain(lost, "link",
                       format(arena, "it is in %s%s, and the linker left that code out",
                              holder->name, holder->in_archive ? ", an archive member" : ""),
                       "reference the code that holds it, or link with --whole-archive and without "
                       "--gc-sections");
    return explain(lost, NULL, "it is declared, and the binary has no note for it",
                   "give the objects and archives too, to find the step that lost it");
}

static bool explain_broken(Arena *arena, const ProbeFile *binary, const Probe *probe,
                           LostProbe *lost)
{
    const char *name = format(arena, "%s_%s_semaphore", probe->provider, probe->name);
    const ElfSymbol *semaphore = elf_find_symbol(&binary->symbols, name);
    if (!binary->linked)
        return false;
    if (!probe->in_code)
        return explain(lost, "link",
                       "its note is there, and --gc-sections dropped the code that it points at",
                       "reference that code, or link without --gc-sections");
    if (!probe->base)
        return explain(lost, "link",
                       "its base address is zero: --gc-sections dropped .stapsdt.base, so tracers "
                       "reject or misplace it",
                       "link without --gc-sections, or with GNU ld (-fuse-ld=bfd)");
    if (!binary->has_base)
        return explain(
            lost, "strip",
            "the section .stapsdt.base has been removed, so tracers reject or misplace it",
            "do not remove that section");
    if (semaphore && !semaphore->defined)
        return explain(
            lost, "link",
            format(arena, "%s is undefined: the object from `dtrace -G` was not linked in", name),
            "add that object to the link of this very file");
    if (semaphore && !probe->semaphore)
        return explain(
            lost, "compile",
            format(arena,
                   "%s exists and the note does not name it, so its _ENABLED() test is never true",
                   name),
            "include the header from `dtrace -h` before <sys/sdt.h>, or define "
            "_SDT_HAS_SEMAPHORES");
    return false;
}

static void consider(Arena *arena, const ProbeFile *binary, const ProbeFiles *objects,
                     const char *provider, const char *name, LostProbes *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (probe_is(&(Probe){.provider = provider, .name = name}, all->items[i].provider,
                     all->items[i].name))
            return;
    LostProbe lost = {.provider = provider, .name = name};
    const Probe *probe = find_probe(binary, provider, name);
    bool is_lost = false;
    if (probe)
        is_lost = explain_broken(arena, binary, probe, &lost);
    else if (!binary->has_dof)
        is_lost = explain_absent(arena, binary, objects, &lost);
    if (is_lost)
        *APPEND(arena, all->items, all->count) = lost;
}

LostProbes probes_lost(Arena *arena, const ProbeFile *binary, const Declarations *declared,
                       const ProbeFiles *objects)
{
    LostProbes all = {0};
    for (size_t i = 0; i < declared->count; i++)
        consider(arena, binary, objects, declared->items[i].provider, declared->items[i].name,
                 &all);
    for (size_t i = 0; i <= objects->count; i++) {
        const ProbeFile *file = i < objects->count ? &objects->items[i] : binary;
        for (size_t j = 0; j < file->count; j++)
            consider(arena, binary, objects, file->probes[j].provider, file->probes[j].name, &all);
    }
    return all;
}
