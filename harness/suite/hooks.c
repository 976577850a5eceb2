#include "suite/hooks.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <string.h>

enum { SIZE_LIMIT = 1 << 20, INCLUDE_LIMIT = 4 };

static const struct {
    Key key;
    const char *prefix, *macro;
} kinds[] = {
    {KEY_EMITTER, "emit_", "BRINGUP_EMITTER_FILE"},
    {KEY_CONTEXT, "context_", "BRINGUP_CONTEXT_FILE"},
    {KEY_STACK, "stack_", "BRINGUP_STACK_FILE"},
    {KEY_MEMORY, "memory_", "BRINGUP_MEMORY_FILE"},
    {KEY_SHIM, "shim_", "BRINGUP_SHIM_FILE"},
};

static const char *platform_folder(Arena *arena, const Settings *settings)
{
    return path_join(arena, settings_get(arena, settings, KEY_INSTALLED), "platform");
}

static const char *locate(Arena *arena, const char *name, const char *beside, const char *platform)
{
    const char *path = path_real(arena, path_join(arena, path_folder(arena, beside), name));
    return path ? path : path_real(arena, path_join(arena, platform, name));
}

// The mark that closes the comment which opens at `at`; NULL if none opens there.
static const char *closing_mark(const char *at)
{
    if (starts_with(at, "//"))
        return "\n";
    if (starts_with(at, "/*"))
        return "*/";
    return starts_with(at, "#if 0") ? "#endif" : NULL;
}

static void blank_comments(char *text)
{
    for (char *at = text; *at; at++) {
        const char *mark = closing_mark(at);
        if (!mark)
            continue;
        const char *end = strstr(at + 2, mark);
        if (!end)
            end = at + strlen(at);
        else if (*mark != '\n')
            end += strlen(mark);
        memset(at, ' ', (size_t)(end - at));
    }
}

// `at` follows a name. A definition is a parameter list and then a brace.
static bool starts_definition(const char *at)
{
    at = skip_space(at);
    if (*at != '(')
        return false;
    for (int depth = 0; *at; at++) {
        if (*at == '(')
            depth++;
        else if (*at == ')')
            depth--;
        if (!depth)
            return *skip_space(at + 1) == '{';
    }
    return false;
}

// `path` is NULL for a file that is not there, which defines no hooks.
static bool scan(const char *path, const char *platform, int depth, Strings *features, Error *error)
{
    Arena *arena = features->arena;
    if (!path || depth > INCLUDE_LIMIT)
        return true;
    char *text = file_read_text(arena, path, SIZE_LIMIT, error);
    if (!text)
        return false;
    blank_comments(text);
    const char *previous = "";
    for (const char *at = text; *at;) {
        const char *start = at;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        if (at == start) {
            at++;
            continue;
        }
        const char *next = skip_space(at);
        if (starts_with(start, "include") && *next == '"') {
            const char *name = copy_bytes(arena, next + 1, strcspn(next + 1, "\"\n"));
            if (!scan(locate(arena, name, path, platform), platform, depth + 1, features, error))
                return false;
        } else if (starts_definition(at) || (starts_with(previous, "define ") && *at == '(')) {
            strings_add_once(features, format(arena, "hook=%.*s", (int)(at - start), start));
        }
        previous = start;
    }
    return true;
}

// A Linux target that names no shim gets its CPU's, if there is one.
static void choose_shim(Arena *arena, Settings *settings, const char *platform)
{
    const char *name = format(arena, "shim/%s.h", settings_get(arena, settings, KEY_CPU));
    if (settings_find(settings, KEY_SHIM) || !is_file(path_join(arena, platform, name)))
        return;
    if (equal(settings_get(arena, settings, KEY_OS), "linux"))
        settings_set(arena, settings, KEY_SHIM, path_join(arena, platform, name));
}

bool hooks_resolve(Arena *arena, Settings *settings, Strings *features, Error *error)
{
    const char *platform = platform_folder(arena, settings);
    choose_shim(arena, settings, platform);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *name = settings_get(arena, settings, kinds[i].key);
        const Setting *setting = settings_find(settings, kinds[i].key);
        if (!*name)
            continue;
        const char *path = locate(arena, name, setting->file ? setting->file : name, platform);
        // A computed name, such as the host's, may well have no file yet.
        if (!path && !strstr(setting->value, "%{"))
            return fail_at(
                error, path_shown(arena, setting->file), setting->line, 0,
                "there is no '%s' beside this file or in %s; create it, or remove the key", name,
                path_shown(arena, platform));
        settings_set(arena, settings, kinds[i].key, text_or(path, ""));
        if (!scan(path, platform, 0, features, error))
            return false;
    }
    return true;
}

Strings hooks_compiler_flags(Arena *arena, const Settings *settings)
{
    Strings flags = {.arena = arena};
    const char *platform = platform_folder(arena, settings);
    strings_add(&flags, format(arena, "-I%s/include", platform));
    strings_add(&flags, format(arena, "-I%s", platform));
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *path = settings_get(arena, settings, kinds[i].key);
        const char *name = path_below(path, platform) ? path_below(path, platform) : path;
        // #include has no way to write a quote, so such a folder is searched instead.
        const char *quote = strrchr(name, '"'), *slash = quote ? strchr(quote, '/') : NULL;
        if (slash)
            strings_add(&flags, format(arena, "-I%.*s", (int)(slash - name), name));
        if (*path)
            strings_add(&flags,
                        format(arena, "-D%s=\"%s\"", kinds[i].macro, slash ? slash + 1 : name));
    }
    return flags;
}

Strings hooks_folders(Arena *arena, const Settings *settings)
{
    Strings folders = {.arena = arena};
    strings_add(&folders, platform_folder(arena, settings));
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *path = settings_get(arena, settings, kinds[i].key);
        if (*path && !path_below(path, folders.items[0]))
            strings_add_once(&folders, path_folder(arena, path));
    }
    return folders;
}

const char *hooks_advice(Arena *arena, const Settings *settings, const char *target_file,
                         const char *hook)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        const char *path = settings_get(arena, settings, kinds[i].key);
        if (starts_with(hook, kinds[i].prefix) && *path)
            return format(arena, "write %s() in %s", hook, path_shown(arena, path));
        if (starts_with(hook, kinds[i].prefix))
            return format(arena, "write %s() in a file, and name it with '%s =' in %s", hook,
                          key_info(kinds[i].key)->name, path_shown(arena, target_file));
    }
    return format(arena, "write %s() in one of the target's platform files", hook);
}
