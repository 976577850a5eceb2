#include "evidence/evidence.h"

#include "base/elf.h"
#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

Evidence evidence_make(Arena *arena, const Settings *settings, const Strings *features,
                       const Route *route)
{
    Evidence evidence = {.arena = arena,
                         .settings = settings,
                         .features = features,
                         .route = route,
                         .output = "",
                         .instruction = ""};
    Strings none = {.arena = arena};
    evidence.argv = evidence.environment = evidence.remote_files = evidence.remarks = none;
    evidence.faults_taken = evidence.loader_errors = none;
    evidence.symbols_found = none;
    cpu_load(arena, settings, &evidence.cpu);
    strings_add_all(&evidence.remarks, evidence.cpu.problems.items);
    return evidence;
}

void evidence_check_address(Evidence *evidence)
{
    enum { FROM_THE_KERNEL = 128 };
    bool is_placed =
        !evidence->has_code || (evidence->code > 0 && evidence->code < FROM_THE_KERNEL);
    if (!evidence->address &&
        (!is_placed || (evidence->signal && !equal(evidence->signal, "SIGSEGV"))))
        evidence->has_address = false;
}

bool evidence_has_feature(const Evidence *evidence, const char *feature)
{
    return strings_have(evidence->features, feature);
}

bool evidence_register(const Evidence *evidence, const Thread *thread, const char *name,
                       uint64_t *value)
{
    if (!thread && evidence->thread_count)
        thread = evidence->threads;
    for (size_t i = 0; thread && i < thread->register_count; i++)
        if (equal(thread->registers[i].name, name)) {
            *value = thread->registers[i].value;
            return true;
        }
    return false;
}

bool evidence_role(const Evidence *evidence, const Thread *thread, Role role, uint64_t *value)
{
    return evidence_register(evidence, thread, cpu_role_or_default(&evidence->cpu, role), value);
}

bool evidence_flag(const Evidence *evidence, CpuKey key)
{
    Strings words = split_words(evidence->arena, cpu_get(&evidence->cpu, key));
    uint64_t value;
    if (words.count != 2)
        return false;
    if (!evidence_register(evidence, NULL, words.items[0], &value))
        return false;
    return value & strtoull(words.items[1], NULL, 0);
}

const Region *evidence_region(const Evidence *evidence, uint64_t address)
{
    for (size_t i = 0; i < evidence->region_count; i++)
        if (address >= evidence->map[i].start && address < evidence->map[i].end)
            return &evidence->map[i];
    return NULL;
}

static bool read_mapped_file(const Evidence *evidence, uint64_t address, void *bytes, size_t size)
{
    const Region *region = evidence_region(evidence, address);
    if (!region || !region->local || region->writable || region->is_xcoff ||
        size > region->end - address)
        return false;
    FILE *file = fopen(region->local, "rb");
    if (!file)
        return false;
    bool whole = false;
    if (fseeko(file, (off_t)(region->offset + address - region->start), SEEK_SET) == 0)
        whole = fread(bytes, 1, size, file) == size;
    fclose(file);
    return whole;
}

bool evidence_read(const Evidence *evidence, uint64_t address, void *bytes, size_t size)
{
    for (const Chunk *chunk = evidence->memory;
         size && chunk && chunk < evidence->memory + evidence->chunk_count; chunk++) {
        uint64_t into = address - chunk->address;
        if (into >= chunk->size)
            continue;
        size_t part = chunk->size - into < size ? chunk->size - into : size;
        memcpy(bytes, chunk->bytes + into, part);
        return evidence_read(evidence, address + part, (char *)bytes + part, size - part);
    }
    if (!size)
        return true;
    return read_mapped_file(evidence, address, bytes, size);
}

bool evidence_word(const Evidence *evidence, uint64_t address, uint64_t *word)
{
    unsigned char bytes[sizeof *word];
    bool known = evidence_read(evidence, address, bytes, evidence->cpu.word);
    if (known)
        *word = decode_word(bytes, evidence->cpu.word, evidence->cpu.big_endian);
    return known;
}

// See route/paths.c for how a host's paths are made.
static const char *unmirrored(const Evidence *evidence, const char *path)
{
    const char *agent = strstr(path, "/bringup."), *kept = strstr(path, "/.cache/bringup/roots/");
    const char *below = agent ? strchr(agent + 1, '/') : NULL;
    if (below && starts_with(below, "/m/"))
        return below + strlen("/m");
    const char *in_root = NULL;
    if (kept)
        in_root = strchr(kept + strlen("/.cache/bringup/roots/"), '/');
    else if (below && starts_with(below, "/root-"))
        in_root = strchr(below + 1, '/');
    if (in_root)
        return format(evidence->arena, "%s%s",
                      settings_get(evidence->arena, evidence->settings, KEY_SHIPPED), in_root);
    const char *guest = settings_get(evidence->arena, evidence->settings, KEY_GUEST);
    if (*path == '/' && *guest)
        return format(evidence->arena, "%s/sysroot%s", guest, path);
    return *path == '/' ? NULL : path;
}

const char *evidence_local_path(const Evidence *evidence, const char *path)
{
    const char *sysroot = settings_get(evidence->arena, evidence->settings, KEY_SYSROOT);
    const char *inside = format(evidence->arena, "%s%s", sysroot, path);
    if (evidence->route->is_remote)
        path = unmirrored(evidence, path);
    else if (evidence->route->uses_sysroot && *path == '/' && path_exists(inside))
        path = inside;
    return path && path_exists(path) ? path : NULL;
}

Strings evidence_list_folder(const Evidence *evidence, const char *folder)
{
    const char *local = evidence_local_path(evidence, folder);
    Strings names = folder_list(evidence->arena, local ? local : "");
    for (size_t i = 0; i < evidence->remote_files.count; i++) {
        const char *name = path_below(evidence->remote_files.items[i], folder);
        if (name && !strchr(name, '/'))
            strings_add_once(&names, name);
    }
    return names;
}

const char *evidence_program(const Evidence *evidence)
{
    if (!evidence->argv.count)
        return NULL;
    const char *name = evidence->argv.items[0], *local = evidence_local_path(evidence, name);
    // For a remote route the arguments still name this machine's files.
    return !local && is_file(name) ? name : local;
}

Strings evidence_imports(const Evidence *evidence)
{
    Strings names = {.arena = evidence->arena};
    ElfSymbols symbols = elf_symbols_at(evidence->arena, evidence_program(evidence));
    for (EACH(const ElfSymbol, symbol, symbols.items, symbols.count))
        if (!symbol->defined && !strchr(symbol->name, '@'))
            strings_add(&names, symbol->name);
    return names;
}

bool evidence_passes_elsewhere(const Evidence *evidence)
{
    for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
        if (peer->passed)
            return true;
    return false;
}

bool evidence_fails_everywhere(const Evidence *evidence)
{
    for (EACH(const Peer, peer, evidence->peers, evidence->peer_count))
        if (peer->alike)
            return !evidence_passes_elsewhere(evidence);
    return false;
}
