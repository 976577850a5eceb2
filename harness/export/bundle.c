#include "export/bundle.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_LIMIT = 64 << 20 };

static void add_own_header(Bundle *bundle, const char *header)
{
    Arena *arena = bundle->arena;
    for (size_t i = 0; i < bundle->search.count; i++) {
        const char *path = path_join(arena, bundle->search.items[i], header);
        if (!is_file(path))
            continue;
        strings_add_once(&bundle->flags, "-Iinclude");
        const char *name = *header == '/' ? path_name(header) : header;
        bundle_add_path(bundle, path_join(arena, "include", name), path, true);
        return;
    }
}

static void add_header_of_macro(Bundle *bundle, const char *macro)
{
    Arena *arena = bundle->arena;
    const char *start = format(arena, "-D%s=\"", macro);
    for (size_t i = 0; i < bundle->macros.count; i++) {
        if (!starts_with(bundle->macros.items[i], start))
            continue;
        const char *header = bundle->macros.items[i] + strlen(start);
        header = copy_bytes(arena, header, strlen(header) - 1);
        add_own_header(bundle, header);
        strings_add_once(&bundle->flags, format(arena, "%s%s\"", start,
                                                *header == '/' ? path_name(header) : header));
    }
}

// Conditions are not weighed, so a header may come along that is not needed.
static void add_headers(Bundle *bundle, BundledFile file, const char *folder)
{
    static const char directive[] = "#include";
    Arena *arena = bundle->arena;
    for (const char *at = file.bytes; (at = strstr(at, directive));) {
        at += strlen(directive);
        at += strspn(at, " \t");
        if (*at != '"' && *at != '<') {
            add_header_of_macro(bundle, copy_bytes(arena, at, strcspn(at, " \t\r\n")));
            continue;
        }
        const char *header = copy_bytes(arena, at + 1, strcspn(at + 1, "\">\n"));
        if (*header == '/' || strstr(header, ".."))
            continue;
        const char *beside = folder && *at == '"' ? path_join(arena, folder, header) : "";
        int length = (int)(path_name(file.name) - file.name);
        if (is_file(beside))
            bundle_add_path(bundle, format(arena, "%.*s%s", length, file.name, header), beside,
                            file.is_support);
        else
            add_own_header(bundle, header);
    }
}

static void add_file(Bundle *bundle, BundledFile file, const char *folder)
{
    for (EACH(const BundledFile, other, bundle->files, bundle->count))
        if (equal(other->name, file.name))
            return;
    *APPEND(bundle->arena, bundle->files, bundle->count) = file;
    add_headers(bundle, file, folder);
}

void bundle_add_text(Bundle *bundle, const char *name, const char *text, const char *folder)
{
    add_file(bundle, (BundledFile){name, text, .size = strlen(text)}, folder);
}

void bundle_add_path(Bundle *bundle, const char *name, const char *path, bool is_support)
{
    Arena *arena = bundle->arena;
    if (is_folder(path)) {
        Strings files = {.arena = arena};
        folder_walk(path, &files);
        for (size_t i = 0; i < files.count; i++)
            bundle_add_path(bundle, path_join(arena, name, path_below(files.items[i], path)),
                            files.items[i], is_support);
        return;
    }
    BundledFile file = {name, .is_executable = access(path, X_OK) == 0, .is_support = is_support};
    file.bytes = file_read(arena, path, FILE_LIMIT, &file.size, &(Error){0});
    if (file.bytes)
        add_file(bundle, file, path_folder(arena, path));
}

bool bundle_write(const Bundle *bundle, const char *folder, Error *error)
{
    for (EACH(const BundledFile, file, bundle->files, bundle->count)) {
        const char *path = path_join(bundle->arena, folder, file->name);
        if (!folder_make(path_folder(bundle->arena, path), error))
            return false;
        if (!file_write(path, file->bytes, file->size, error))
            return false;
        if (file->is_executable && chmod(path, 0755) != 0)
            return fail(error, "cannot make %s executable: %s", path, strerror(errno));
    }
    return true;
}
