#include "route/preload.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

Strings preload_build_arguments(Arena *arena, const Workspace *workspace, const char *source,
                                const char *library)
{
    Strings arguments = {.arena = arena};
    const char *flags = format(arena, "%s %s", workspace_get(arena, workspace, KEY_SHARED),
                               workspace_get(arena, workspace, KEY_PRELOAD_FLAGS));
    if (!shell_split(flags, &arguments))
        return (Strings){.arena = arena};
    strings_add_all(&arguments, WORDS(source, "-o", library));
    return arguments;
}

const char *preload_name(Arena *arena, const Workspace *workspace, const char *library)
{
    // The dynamic linker cuts its list at the first two, and qemu its variables at the third.
    if (!strpbrk(library, " :,"))
        return library;
    if (workspace->route->is_remote)
        return NULL;
    const char *folder = system_folder_alias(arena, path_folder(arena, library));
    return folder ? path_join(arena, folder, path_name(library)) : NULL;
}

Strings with_preloaded(Arena *arena, const Workspace *workspace, const Strings *settings,
                       const char *library)
{
    const char *others = text_or(paired_with(settings, "LD_PRELOAD"), getenv("LD_PRELOAD"));
    const char *name = is_file(library) ? preload_name(arena, workspace, library) : NULL;
    Strings all = strings_of(arena, settings->items);
    if (name)
        strings_add(
            &all, format(arena, "LD_PRELOAD=%s%s%s", name, others ? ":" : "", text_or(others, "")));
    return all;
}
