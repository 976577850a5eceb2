#include "cache/search_path.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/pattern.h"

#include <stdlib.h>
#include <string.h>

static const char *search_path(void)
{
    return text_or(getenv("PATH"), "");
}

// What such a PATH leads to depends on the current folder.
static bool has_relative_folder(const char *path)
{
    for (const char *at = path; *at == '/'; at += strcspn(at, ":") + 1)
        if (!strchr(at, ':'))
            return false;
    return true;
}

Strings search_path_names(const Footprint *footprint)
{
    Arena *arena = footprint->arena;
    Strings folders = split(arena, search_path(), ":"), names = {.arena = arena};
    if (footprint->reads_search_path || strstr(search_path(), footprint->work))
        strings_add(&names, WHOLE_SEARCH_PATH);
    for (EACH(const Input, input, footprint->inputs, footprint->input_count))
        for (EACH(const char *, folder, folders.items, folders.count)) {
            if (!starts_with(input->path, *folder))
                continue;
            const char *rest = input->path + strlen(*folder);
            rest += strspn(rest, "/");
            if (*rest && !strchr(rest, '/'))
                strings_add_once(&names, rest);
            else if (!*rest && input->listed)
                strings_add_once(&names, WHOLE_SEARCH_PATH);
        }
    // A build that looked for nothing there may still do so under a relative folder's name.
    if (has_relative_folder(search_path()))
        strings_add_once(&names, WHOLE_SEARCH_PATH);
    return names;
}

uint64_t search_path_state(Arena *arena, const char *name)
{
    if (equal(name, WHOLE_SEARCH_PATH) || has_relative_folder(search_path()))
        return hash_text(0, search_path());
    Strings folders = split(arena, search_path(), ":"), seen = {.arena = arena};
    uint64_t hash = 0;
    for (EACH(const char *, folder, folders.items, folders.count)) {
        const char *path = path_join(arena, *folder, name);
        // /bin is mostly /usr/bin by another name.
        const char *real = path_exists(path) ? path_real(arena, *folder) : NULL;
        if (!real || strings_have(&seen, real))
            continue;
        strings_add(&seen, real);
        hash = hash_text(hash, path);
    }
    return hash;
}

bool reads_search_path(const char *text)
{
    return strstr(text, "$PATH") || strstr(text, "${PATH");
}

bool may_read_search_path(const char *program)
{
    enum { SCRIPT_LIMIT = 1 << 20 };
    if (!is_file(program))
        return false;
    Arena scratch = {0};
    const char *text = file_read(&scratch, program, SCRIPT_LIMIT, NULL, &(Error){0});
    bool may =
        !text || !starts_with(text, "#!") ||
        pattern_search("PATH|env|ENV|\\b(set|export|declare|typeset)( +-[px]+)? *($|[|;>)`\n])",
                       WORDS(text + strcspn(text, "\n"))) != MATCH_NONE;
    arena_free(&scratch);
    return may;
}
