#include "base/ini.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <string.h>

enum { SIZE_LIMIT = 4 << 20, ENTRY_LIMIT = 20000, LONG_SIZE_LIMIT = 1 << 30 };

static char *normalise(char *name)
{
    for (char *at = name; *at; at++)
        *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
    return name;
}

static bool parse_heading(char *line, IniEntry *entry, Error *error)
{
    char *end = strrchr(line, ']');
    if (!end)
        return fail(error, "this heading has no closing ']'; add one");
    const char *rest = skip_space(end + 1);
    if (*rest && *rest != '#' && *rest != ';')
        return fail(error, "text follows the heading; move it to a line of its own");
    *end = '\0';
    char *name = trim(line + 1), *gap = name + strcspn(name, " \t");
    entry->argument = *gap ? trim(gap + 1) : "";
    *gap = '\0';
    entry->section = normalise(name);
    entry->key = entry->value = NULL;
    if (!*name)
        return fail(error, "this heading is empty; name a section");
    return true;
}

static bool parse_setting(char *line, IniEntry *entry, Error *error)
{
    char *equals = strchr(line, '=');
    if (!equals || equals == line)
        return fail(error, "expected 'key = value' or '[section]'; start a comment with '#', and "
                           "end a line with '\\' to continue it");
    *equals = '\0';
    entry->key = normalise(trim(line));
    entry->value = trim(equals + 1);
    return true;
}

static char *join_continued(Arena *arena, char *line, char **cursor, int *number)
{
    Text joined = {.arena = arena};
    while (line && ends_with(line, "\\")) {
        line[strlen(line) - 1] = '\0';
        text_format(&joined, "%s ", trim(line));
        line = next_line(cursor);
        line = line ? trim(line) : NULL;
        ++*number;
    }
    return format(arena, "%s%s", text_string(&joined), text_or(line, ""));
}

static bool check_unique(const Ini *ini, const IniEntry *entry, bool is_long, Error *error)
{
    for (size_t i = ini->count; entry->key && i-- && ini->entries[i].key;)
        if (equal(ini->entries[i].key, entry->key))
            return fail(error, "'%s' is already set on line %d; keep one of the two", entry->key,
                        ini->entries[i].line);
    if (!is_long && ini->count >= ENTRY_LIMIT)
        return fail(error, "more than %d entries", ENTRY_LIMIT);
    return true;
}

static bool parse(Arena *arena, const char *path, char *text, bool is_long, Ini *ini, Error *error)
{
    *ini = (Ini){.path = path};
    IniEntry entry = {.section = "", .argument = ""};
    int number = 0;
    for (char *raw; (raw = next_line(&text));) {
        char *line = trim(raw);
        entry.line = ++number;
        entry.column = (int)(line - raw) + 1;
        if (!*line || *line == '#' || *line == ';')
            continue;
        line = join_continued(arena, line, &text, &number);
        bool parsed =
            *line == '[' ? parse_heading(line, &entry, error) : parse_setting(line, &entry, error);
        if (!parsed || !check_unique(ini, &entry, is_long, error))
            return fail_at(error, path_shown(arena, path), entry.line, entry.column, "%s",
                           error->text);
        *APPEND(arena, ini->entries, ini->count) = entry;
    }
    return true;
}

bool ini_parse(Arena *arena, const char *path, char *text, Ini *ini, Error *error)
{
    return parse(arena, path, text, false, ini, error);
}

bool ini_read_long(Arena *arena, const char *path, Ini *ini, Error *error)
{
    char *text = file_read_text(arena, path, LONG_SIZE_LIMIT, error);
    if (!text)
        return false;
    return parse(arena, path, text, true, ini, error);
}

bool ini_read(Arena *arena, const char *path, Ini *ini, Error *error)
{
    char *text = file_read_text(arena, path, SIZE_LIMIT, error);
    if (!text)
        return false;
    return ini_parse(arena, path, text, ini, error);
}

const char *ini_value_under(const Ini *ini, size_t heading, const char *key)
{
    for (size_t i = heading + 1; i < ini->count && ini->entries[i].key; i++)
        if (equal(ini->entries[i].key, key))
            return ini->entries[i].value;
    return NULL;
}
