// Libraries that do not load.
#include "explain/rules.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/suggest.h"

#include <string.h>

enum { NAMES_SHOWN = 12 };

static bool suits(Scene *scene, const char *folder, const char *name)
{
    return !library_flaw(
        scene, evidence_local_path(scene->evidence, path_join(scene->arena, folder, name)));
}

// The shortest name in the folder that is the library's with a version after it.
static const char *versioned_in(Scene *scene, const char *folder, const char *name)
{
    Strings names = evidence_list_folder(scene->evidence, folder);
    const char *best = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const char *each = names.items[i];
        const char *version = starts_with(each, name) ? each + strlen(name) : "";
        if (*version == '.' && !version[strspn(version, ".0123456789")] &&
            (!best || strlen(each) < strlen(best)) && suits(scene, folder, each))
            best = each;
    }
    return best;
}

// The library or program that lists `name` as needed; or NULL.
static const char *needed_by(Scene *scene, const char *name)
{
    for (size_t i = 0; i < scene->library_count; i++)
        if (file_needs(scene->libraries[i].local, name))
            return scene->libraries[i].name;
    return file_needs(scene->program, name) ? path_name(scene->program) : NULL;
}

// A program may try several names for one library, and stop at the first that loads.
static bool has_stand_by(const Scene *scene, const Library *library)
{
    size_t stem = (size_t)(strstr(library->name, ".so") - library->name) + strlen(".so");
    for (const Library *later = scene->libraries; later < library; later++)
        if (later->path && strncmp(later->name, library->name, stem) == 0)
            return true;
    return false;
}

static bool was_missed(Scene *scene, const Library *library)
{
    if (library->path || has_stand_by(scene, library))
        return false;
    const char *needer = needed_by(scene, library->name);
    forget_observations(scene);
    if (library_matters(scene, library->name, needer || library->misfit))
        return true;
    if (!needer)
        return false;
    return library_matters(scene, needer, true);
}

static bool lacks_link(Scene *scene, const Library *library)
{
    Arena *arena = scene->arena;
    for (size_t i = library->folders.count; i--;) {
        const char *folder = library->folders.items[i];
        const char *versioned = versioned_in(scene, folder, library->name);
        if (!versioned)
            continue;
        const char *local = evidence_local_path(scene->evidence, folder);
        if (local && !scene->evidence->route->is_remote)
            folder = path_real(arena, local);
        const char *link = path_join(arena, folder ? folder : local, library->name);
        observe(scene, "%s was not found, and %s is in %s", library->name, versioned,
                path_folder(arena, link));
        return blame(scene, CAUSE_LIBRARY_LINK_MISSING,
                     "the library is installed only under its versioned name", "ln -s%s %s %s",
                     path_read_link(arena, link) ? "f" : "", shell_quote(arena, versioned),
                     shell_quote(arena, link));
    }
    return false;
}

bool library_link_missing(Scene *scene)
{
    for (size_t i = 0; i < scene->library_count; i++) {
        if (!was_missed(scene, &scene->libraries[i]))
            continue;
        if (lacks_link(scene, &scene->libraries[i]))
            return true;
    }
    return false;
}

bool library_wrong_abi(Scene *scene)
{
    for (size_t i = 0; i < scene->library_count; i++) {
        const Library *library = &scene->libraries[i];
        if (!library->misfit)
            continue;
        if (!was_missed(scene, library))
            continue;
        observe(scene, "%s exists, but it is %s", library->misfit, library->flaw);
        // It does not suit this target, and yet the others fail just the same.
        if (evidence_fails_everywhere(scene->evidence) && !*scene->last_words)
            doubt(scene, "check whether the program needs that library at all");
        return blame(
            scene, CAUSE_LIBRARY_WRONG_ABI, "the library was built for another CPU or ABI",
            "rebuild %s with this target's compiler and flags, or install the target's own",
            library->name);
    }
    // Where a search by name finds nothing else, qemu offers this machine's own library.
    forget_observations(scene);
    const char *pattern =
        "([^ :]*/[^ :]+): (wrong ELF class|ELF file data encoding|ELF file OS ABI)";
    const char *path = capture(scene, loader_complaint(scene, pattern), pattern);
    if (!path)
        return false;
    return blame(scene, CAUSE_LIBRARY_WRONG_ABI, "the library was built for another CPU or ABI",
                 "load the target's own %s, and not the one at %s", path_name(path), path);
}

bool library_dependency_missing(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const char *name = NULL, *needer = NULL;
    for (size_t i = 0; i < scene->library_count && !name; i++) {
        const Library *library = &scene->libraries[i];
        if (library->path)
            continue;
        needer = needed_by(scene, library->name);
        if (!needer)
            continue;
        if (was_missed(scene, library))
            name = library->name;
    }
    if (name) {
        observe(scene, "%s needs %s, which is in none of the folders searched", needer, name);
    } else if (!scene->faulted) {
        forget_observations(scene);
        // With no files to read, the loader's own words say that it was a dependency.
        name = capture(scene, scene->last_words,
                       "error while loading shared libraries: ([^:]+): cannot open");
        if (!name)
            name = capture(scene, scene->last_words,
                           "not load module .*: Could not load module ([^:]+): No such");
        if (name)
            observe(scene, "it printed \"%s\"", first_line(scene->arena, scene->last_words));
    }
    const char *variable = settings_get(scene->arena, evidence->settings, KEY_LIBRARY_PATH);
    if (!name)
        return false;
    return blame(scene, CAUSE_LIBRARY_DEPENDENCY_MISSING, "a library that is needed is missing",
                 "install %s, or name its folder in %s or with -Wl,-rpath", name,
                 *variable ? variable : "LD_LIBRARY_PATH");
}

// The rest of each library's name that begins with `family`, in the folders that were searched.
static Strings family_members(Scene *scene, const Library *library, const char *family)
{
    Strings members = {.arena = scene->arena};
    for (size_t i = 0; i < library->folders.count; i++) {
        Strings names = evidence_list_folder(scene->evidence, library->folders.items[i]);
        for (size_t j = 0; j < names.count; j++) {
            const char *rest =
                starts_with(names.items[j], family) ? names.items[j] + strlen(family) : "";
            const char *suffix = strstr(rest, ".so");
            if (suffix && suits(scene, library->folders.items[i], names.items[j]))
                strings_add_once(&members, copy_bytes(scene->arena, rest, (size_t)(suffix - rest)));
        }
    }
    strings_sort(&members);
    return members;
}

bool library_misspelt(Scene *scene)
{
    Arena *arena = scene->arena;
    for (size_t i = 0; i < scene->library_count; i++) {
        const Library *library = &scene->libraries[i];
        const char *family = capture(scene, library->name, "^([^.]{4,}[-_])[^-_.]+\\.so$");
        if (!family)
            continue;
        if (!was_missed(scene, library))
            continue;
        const char *wanted = capture(scene, library->name + strlen(family), "^([^.]+)");
        Strings members = family_members(scene, library, family);
        const char *near = nearest(wanted, &members);
        if (!members.count || strings_have(&members, wanted) ||
            !(near || library_request(scene, library->name)))
            continue;
        members.count = members.count < NAMES_SHOWN ? members.count : NAMES_SHOWN;
        const char *names = strings_join(arena, &members, ", ");
        observe(scene, "%s was not found; %sNAME.so exists for: %s", library->name, family, names);
        return blame(scene, CAUSE_LIBRARY_LINK_MISSING,
                     "no library has the name that was asked for", "%sthe names that exist are: %s",
                     near ? format(arena, "did you mean '%s'? ", near) : "", names);
    }
    return false;
}
