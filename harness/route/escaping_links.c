#include "route/escaping_links.h"

#include "base/folder.h"
#include "base/path.h"

enum { HOP_LIMIT = 64 };

static bool leads_out(Arena *arena, const char *top, const char *path)
{
    for (int hops = 0; hops < HOP_LIMIT; hops++) {
        const char *target = path_read_link(arena, path);
        if (!target)
            break;
        path = path_join(arena, path_folder(arena, path), target);
    }
    const char *real = path_real(arena, path_exists(path) ? path : path_folder(arena, path));
    return real && !equal(real, top) && !path_below(real, top);
}

static void find_escapes(const char *top, const char *folder, Strings *escapes)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&scratch, folder, names.items[i]);
        if (!path_read_link(&scratch, path))
            find_escapes(top, path, escapes);
        else if (leads_out(&scratch, top, path))
            strings_add(escapes, copy(escapes->arena, path));
    }
    arena_free(&scratch);
}

Strings escaping_links(Arena *arena, const char *folder)
{
    Strings escapes = {.arena = arena};
    const char *top = path_real(arena, folder);
    if (top)
        find_escapes(top, top, &escapes);
    return escapes;
}
