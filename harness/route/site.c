#include "route/site.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "route/notes.h"

#include <string.h>

enum { SIZE_LIMIT = 16 << 20, OUTPUT_LIMIT = 64 << 20 };

static const char source_key[] = "case-source", work_key[] = "case-work";

static void place(Arena *arena, Site *site, const char *folder, const char *source)
{
    site->folder = folder;
    site->work = path_join(arena, folder, "work");
    site->notes = path_join(arena, folder, "notes");
    site->file = path_join(arena, folder, "site.json");
    site->mirror = path_join(arena, folder, "mirror");
    site->source = source;
    site->temp = format(arena, "%s/%s.tmp", site->work, path_name(source));
}

Site site_make(Arena *arena, const Lane *lane, const char *folder, const char *source)
{
    Site site = {.settings = lane->settings, .route = lane->route};
    place(arena, &site, folder, source);
    return site;
}

void site_remove_work(const Site *site)
{
    remove_tree(site->work);
    remove_tree(site->notes);
    remove_tree(site->file);
    if (route_is_remote(site->route)) {
        Arena scratch = {0};
        remove_tree(site->mirror);
        remove_tree(format(&scratch, "%s.lock", site->mirror));
        arena_free(&scratch);
    }
}

bool site_clear(const Site *site, Error *error)
{
    if (path_exists(site->folder))
        site_remove_work(site);
    return folder_make(site->folder, error) && folder_make(site->work, error);
}

bool site_save(Arena *arena, const Site *site, Error *error)
{
    Settings settings = settings_copy(arena, &site->settings);
    settings_set(arena, &settings, source_key, site->source);
    settings_set(arena, &settings, work_key, site->work);
    json_t *json = settings_to_json(&settings);
    const char *text = json_line(arena, json);
    json_decref(json);
    return file_write(site->file, text, strlen(text), error);
}

bool site_load(Arena *arena, const char *folder, Site *site, Error *error)
{
    place(arena, site, folder, "");
    const char *text = file_read(arena, site->file, SIZE_LIMIT, NULL, error);
    if (!text)
        return false;
    json_t *json = json_loads(text, 0, NULL);
    site->settings = settings_from_json(arena, json);
    json_decref(json);
    place(arena, site, folder, site_get(arena, site, source_key));
    site->work = site_get(arena, site, work_key);
    return route_parse(site_get(arena, site, "route"), &site->route) ||
           fail(error, "%s: this file is damaged; run the case again", site->file);
}

const char *site_get(Arena *arena, const Site *site, const char *key)
{
    return settings_get(arena, &site->settings, key);
}

static double bytes_of(const Site *site, const char *key)
{
    double mebibytes = settings_number(&site->settings, key);
    return (mebibytes < 1e9 ? mebibytes : 1e9) * (1 << 20);
}

Limits site_limits(const Site *site)
{
    return (Limits){OUTPUT_LIMIT, bytes_of(site, "memory-limit"), bytes_of(site, "folder-limit")};
}

const char *site_helper(Arena *arena, const Site *site, const char *verb)
{
    return shell_join(arena, WORDS(site_get(arena, site, "bringup"), "helper", verb, site->folder));
}

Bindings site_bindings(Arena *arena, const Site *site)
{
    static const char *const verbs[] = {"cc", "target_cc", "run", "compile", "exec"};
    Bindings bindings = {0};
    for (size_t i = 0; i < COUNT(verbs); i++)
        bind_code(arena, &bindings, verbs[i], site_helper(arena, site, verbs[i]));
    bind_code(arena, &bindings, "shared", site_get(arena, site, "shared"));
    bind_word(arena, &bindings, "so", site_get(arena, site, "so"));
    bind_word(arena, &bindings, "s", site->source);
    bind_word(arena, &bindings, "S", path_folder(arena, site->source));
    bind_word(arena, &bindings, "p", path_folder(arena, site->source));
    bind_word(arena, &bindings, "t", site->temp);
    bind_word(arena, &bindings, "T", site->work);
    bind_word(arena, &bindings, "basename_t", path_name(site->source));
    bind_word(arena, &bindings, "{pathsep}", ":");
    return bindings;
}

Strings site_environment(Arena *arena, const Site *site)
{
    Strings environment = {.arena = arena};
    strings_add_all(&environment, WORDS(format(arena, "PATH=%s", site_get(arena, site, "path")),
                                        format(arena, "HOME=%s", site->work),
                                        format(arena, "TMPDIR=%s", site->work), "LANG=C", "TZ=UTC",
                                        format(arena, NOTES_VARIABLE "=%s", site->notes),
                                        format(arena, SITE_VARIABLE "=%s", site->folder)));
    return environment;
}
