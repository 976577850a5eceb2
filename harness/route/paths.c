#include "route/paths.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "route/ship.h"
#include "suite/hooks.h"

#include <ctype.h>
#include <string.h>

enum { FILE_LIMIT = 20000, SOURCE_LIMIT = 16 << 20 };

Paths paths_make(Arena *arena, const Workspace *workspace, const Channel *channel)
{
    Paths paths = {.arena = arena,
                   .mirror = path_join(arena, channel->folder, "m"),
                   .shipped = workspace_get(arena, workspace, KEY_SHIPPED),
                   .shipped_there = ship_destination(arena, workspace, channel),
                   .work = workspace->work,
                   .installed = workspace_get(arena, workspace, KEY_INSTALLED),
                   .folders = hooks_folders(arena, &workspace->settings),
                   .named.arena = arena};
    // These keys may name files beside the runtime.ini that sets them.
    static const Key keys[] = {KEY_WATCH_ENVIRONMENT, KEY_WATCH_LIBRARY, KEY_DEBUG_ENVIRONMENT};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const Setting *setting = settings_find(&workspace->settings, keys[i]);
        if (setting && setting->file)
            strings_add_once(&paths.folders, path_folder(arena, setting->file));
    }
    const char *suite_copy = workspace->state.suite_copy;
    if (suite_copy) {
        strings_add(&paths.folders, path_folder(arena, suite_copy));
        strings_add(&paths.named, path_folder(arena, suite_copy));
    }
    if (*workspace->source)
        strings_add(&paths.folders, path_folder(arena, workspace->source));
    strings_add(&paths.folders, workspace->work);
    return paths;
}

// Whether `text` starts with the folder, or with a path in it.
static bool starts_in(const char *text, const char *folder)
{
    if (strlen(folder) < 2 || !starts_with(text, folder))
        return false;
    unsigned char next = (unsigned char)text[strlen(folder)];
    return !next || !(isalnum(next) || strchr("._-+", next) || next >= 0x80);
}

static bool is_shipped(const Paths *paths, const char *text)
{
    bool is_cells = starts_in(text, paths->work) && path_below(paths->work, paths->shipped);
    return starts_in(text, paths->shipped) && !is_cells;
}

const char *paths_there(const Paths *paths, const char *local)
{
    if (is_shipped(paths, local))
        return format(paths->arena, "%s%s", paths->shipped_there, local + strlen(paths->shipped));
    return format(paths->arena, "%s%s", paths->mirror, local);
}

// bringup's own files may well be installed in /usr, and are not the host's.
static bool is_systems(const Paths *paths, const char *path)
{
    return system_provides(path) && !path_below(path, paths->installed);
}

// The path at the start of `text` ends at the last separator before which something exists.
static void name_path_at(Paths *paths, const char *text, size_t least)
{
    for (size_t length = strlen(text); length >= least; length--) {
        const char *path =
            strchr(":,\"> ", text[length]) ? copy_bytes(paths->arena, text, length) : NULL;
        if (path && path_exists(path)) {
            strings_add_once(&paths->named, path);
            return;
        }
    }
}

// A path starts a word, or follows a flag such as -I.
static bool may_start_path(const char *text, const char *at)
{
    return at == text || strchr("=:,\"'< ", at[-1]) ||
           (*text == '-' && !memchr(text, '/', (size_t)(at - text)));
}

const char *paths_rewrite(Paths *paths, const char *text)
{
    const char *whole = path_absolute(paths->arena, text);
    if (!is_shipped(paths, text) && is_file(text) && !is_systems(paths, whole)) {
        strings_add_once(&paths->named, whole);
        return *text == '/' ? paths_there(paths, text) : text;
    }
    Text result = {.arena = paths->arena};
    for (const char *at = text; *at; at++) {
        bool starts = *at == '/' && may_start_path(text, at);
        if (starts && is_shipped(paths, at)) {
            text_add(&result, paths->shipped_there);
            at += strlen(paths->shipped) - 1;
            continue;
        }
        for (size_t i = paths->folders.count; starts && i--;)
            if (starts_in(at, paths->folders.items[i])) {
                name_path_at(paths, at, strlen(paths->folders.items[i]));
                text_add(&result, paths->mirror);
                starts = false;
            }
        text_add_char(&result, *at);
    }
    return text_string(&result);
}

Text paths_restore(const Paths *paths, Arena *arena, Text *pending, bool last)
{
    const char *there[] = {paths->mirror, paths->shipped_there}, *here[] = {"", paths->shipped};
    Text result = {.arena = arena};
    size_t at = 0;
    for (bool held = false; at < pending->size && !held;) {
        size_t left = pending->size - at, step = 0;
        for (size_t i = 0; i < COUNT(there) && !step && pending->bytes[at] == '/'; i++) {
            size_t length = strlen(there[i]);
            if (memcmp(pending->bytes + at, there[i], left < length ? left : length) != 0)
                continue;
            if (left < length && !last)
                held = true;
            if (left >= length) {
                text_add(&result, here[i]);
                step = length;
            }
        }
        if (!step && !held)
            text_add_char(&result, pending->bytes[at++]);
        at += step;
    }
    pending->size -= at;
    if (at)
        memmove(pending->bytes, pending->bytes + at, pending->size);
    return result;
}

static void name_included(Paths *paths, const char *path)
{
    // What cannot be read is not sent either, and the compiler on the host says so.
    char *cursor = file_read_text(paths->arena, path, SOURCE_LIMIT, &(Error){0});
    for (const char *line; cursor && (line = next_line(&cursor));) {
        line = skip_space(line);
        if (*line != '#' || !starts_with(skip_space(line + 1), "include"))
            continue;
        const char *quote = strchr(line, '"');
        if (!quote)
            continue;
        const char *name = copy_bytes(paths->arena, quote + 1, strcspn(quote + 1, "\""));
        const char *header =
            path_real(paths->arena, path_join(paths->arena, path_folder(paths->arena, path), name));
        if (header && !is_systems(paths, header))
            strings_add_once(&paths->named, header);
    }
}

static void name_contents(Paths *paths, const char *folder)
{
    Strings names = folder_list(paths->arena, folder);
    // A run's folder may lie among the sources.
    for (size_t i = 0; i < names.count && !strings_have(&names, "journal.jsonl"); i++) {
        const char *path = path_join(paths->arena, folder, names.items[i]);
        if (*names.items[i] != '.' && (is_file(path) || !path_read_link(paths->arena, path)))
            strings_add(&paths->named, path);
    }
}

bool paths_close_over(Paths *paths, Error *error)
{
    size_t first_inner = paths->named.count;
    for (size_t i = 0; i < paths->named.count; i++) {
        const char *path = paths->named.items[i];
        // The cell's own folder is mirrored whole, apart from this.
        if (is_folder(path) && !starts_in(path, paths->folders.items[paths->folders.count - 1]))
            name_contents(paths, path);
        else if ((i < first_inner || !path_below(path, paths->folders.items[0])) &&
                 (ends_with(path, ".c") || ends_with(path, ".h")))
            name_included(paths, path);
        if (paths->named.count > FILE_LIMIT)
            return fail(error,
                        "%s: the command names more than %d files to copy to the host; name "
                        "the ones that it needs",
                        path, FILE_LIMIT);
    }
    return true;
}
