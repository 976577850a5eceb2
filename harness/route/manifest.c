#include "route/manifest.h"

#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// The same sum as the agent's, which has no library to use.
static uint32_t add_to_sum(uint32_t sum, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ (unsigned char)bytes[i]) * 16777619U;
    return sum;
}

static const char *describe(Arena *arena, const char *path, const char *link_target,
                            uint64_t *digest)
{
    uint32_t sum = 2166136261U;
    struct stat status = {0};
    if (link_target)
        return format(arena, "l 777 %08x ",
                      (unsigned)add_to_sum(sum, link_target, strlen(link_target)));
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    char chunk[65536];
    for (size_t got; file && (got = fread(chunk, 1, sizeof chunk, file));) {
        sum = add_to_sum(sum, chunk, got);
        *digest = hash_bytes(*digest, chunk, got);
    }
    if (file)
        fclose(file);
    return format(arena, "f %03o %08x ", (unsigned)status.st_mode & 0777, (unsigned)sum);
}

static bool stays_behind(const char *name)
{
    static const char *const names[] = {".git", ".hg", ".svn", ".deps", "autom4te.cache"};
    if (name_index(name, names, COUNT(names)) < COUNT(names))
        return true;
    // Archives go along: on AIX they hold the shared libraries.
    return ends_with(name, ".o") || ends_with(name, ".lo");
}

static void add_contents(Arena *arena, Manifest *tree, const char *folder)
{
    Strings names = folder_list(arena, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        const char *target = path_read_link(arena, path);
        // An absolute link would lead nowhere on the host.
        if (target && *target == '/' && is_file(path))
            target = NULL;
        bool has_contents = !target && is_folder(path);
        // Reading a device or a pipe might never end.
        if (stays_behind(names.items[i]) || (!target && !has_contents && !is_file(path)))
            continue;
        if (has_contents && is_file(path_join(arena, path, "journal.jsonl")))
            continue;
        ManifestEntry entry = {path_below(path, tree->root), target, "d"};
        if (!has_contents)
            entry.description = describe(arena, path, target, &tree->digest);
        tree->digest = hash_text(hash_text(tree->digest, entry.name), entry.description);
        tree->digest = hash_text(tree->digest, text_or(target, ""));
        *APPEND(arena, tree->entries, tree->count) = entry;
        if (has_contents)
            add_contents(arena, tree, path);
    }
}

Manifest manifest_read(Arena *arena, const char *root)
{
    Manifest tree = {.root = root};
    add_contents(arena, &tree, root);
    return tree;
}
