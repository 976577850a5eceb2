#include "route/workspace.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "route/notes.h"

#include <string.h>

enum { SIZE_LIMIT = 16 << 20, OUTPUT_LIMIT = 64 << 20 };

static void place(Arena *arena, Workspace *workspace, const char *folder, const char *source)
{
    workspace->folder = folder;
    workspace->work = path_join(arena, folder, "work");
    workspace->notes = path_join(arena, folder, "notes");
    workspace->file = path_join(arena, folder, "workspace.json");
    workspace->mirror = path_join(arena, folder, "mirror");
    workspace->evidence = path_join(arena, folder, "evidence");
    workspace->audit = path_join(arena, folder, "audit");
    workspace->landings = path_join(arena, folder, LANDINGS_FOLDER);
    workspace->source = source;
    workspace->temp = format(arena, "%s/%s.tmp", workspace->work, path_name(source));
}

Workspace workspace_make(Arena *arena, const Lane *lane, const char *folder, const char *source)
{
    Workspace workspace = {.settings = lane->settings,
                           .features = lane->features,
                           .route = lane->route,
                           .timeout_scale = lane->timeout_scale,
                           .state = lane->state};
    place(arena, &workspace, folder, source);
    return workspace;
}

Workspace workspace_like(Arena *arena, const Workspace *other, const char *folder,
                         const char *source)
{
    Workspace workspace = *other;
    workspace.settings = settings_copy(arena, &other->settings);
    place(arena, &workspace, folder, source);
    return workspace;
}

static const Definition *definition_named(Arena *arena, const char *name)
{
    Definition *definition = arena_alloc(arena, sizeof *definition);
    definition->name = definition->path = name;
    return definition;
}

Lane workspace_lane(Arena *arena, const Workspace *workspace)
{
    const char *runtime = workspace_get(arena, workspace, KEY_RUNTIME);
    const char *variant = workspace_get(arena, workspace, KEY_VARIANT);
    bool is_default = equal(variant, workspace_get(arena, workspace, KEY_DEFAULT_VARIANT));
    return (Lane){.target = definition_named(arena, workspace_get(arena, workspace, KEY_TARGET)),
                  .runtime = definition_named(arena, runtime),
                  .label = is_default ? runtime : format(arena, "%s:%s", runtime, variant),
                  .route = workspace->route,
                  .settings = workspace->settings,
                  .features = workspace->features,
                  .timeout_scale = workspace->timeout_scale,
                  .state = workspace->state};
}

void workspace_remove_work(const Workspace *workspace)
{
    remove_tree(workspace->work);
    remove_tree(workspace->notes);
    remove_tree(workspace->file);
    remove_tree(workspace->evidence);
    remove_tree(workspace->audit);
    remove_tree(workspace->landings);
    if (workspace->route->is_remote) {
        Arena scratch = {0};
        remove_tree(workspace->mirror);
        remove_tree(format(&scratch, "%s.lock", workspace->mirror));
        arena_free(&scratch);
    }
}

bool workspace_clear(const Workspace *workspace, Error *error)
{
    if (path_exists(workspace->folder))
        workspace_remove_work(workspace);
    if (!folder_make(workspace->folder, error))
        return false;
    return folder_make(workspace->work, error);
}

static const JsonField fields[] = {
    {MEMBER("source", Workspace, source), .is_exact = true},
    {MEMBER("work", Workspace, work), .is_exact = true},
    {MEMBER("features", Workspace, features), .is_exact = true},
    {MEMBER("timeout_scale", Workspace, timeout_scale)},
    {MEMBER("mode", Workspace, mode.kind)},
    {MEMBER("step", Workspace, mode.step)},
    {MEMBER("seconds", Workspace, mode.seconds)},
    {MEMBER("link", Workspace, state.link), .is_exact = true},
    {MEMBER("plugin", Workspace, state.plugin), .is_exact = true},
    {MEMBER("coverage", Workspace, state.coverage), .is_exact = true},
    {MEMBER("ledger", Workspace, state.ledger), .is_exact = true},
    {MEMBER("call_bytes", Workspace, state.call_bytes)},
    {MEMBER("is_audited", Workspace, state.is_audited)},
    {MEMBER("is_interrupted", Workspace, state.is_interrupted)},
    {MEMBER("interrupt_at", Workspace, state.interrupt_at)},
    {MEMBER("landing_part", Workspace, state.aim.part)},
    {MEMBER("landing_keys", Workspace, state.aim.keys)},
    {MEMBER("return_bytes", Workspace, state.aim.return_bytes)},
    {MEMBER("build_scratch", Workspace, state.build_scratch), .is_exact = true},
    {MEMBER("suite_copy", Workspace, state.suite_copy), .is_exact = true},
    {MEMBER("rebuild", Workspace, state.rebuild)},
    {MEMBER("follows_children", Workspace, state.follows_children)},
    {MEMBER("skips_leak_check", Workspace, state.skips_leak_check)},
    {0},
};

bool workspace_save(Arena *arena, const Workspace *workspace, Error *error)
{
    json_t *json = json_put_fields(json_object(), fields, workspace);
    json_set_text(json, "route", workspace->route->name);
    json_object_set_new(json, "settings", settings_to_json(&workspace->settings));
    const char *text = json_line(arena, json);
    json_decref(json);
    return file_write(workspace->file, text, strlen(text), error);
}

bool workspace_load(Arena *arena, const char *folder, Workspace *workspace, Error *error)
{
    *workspace = (Workspace){0};
    place(arena, workspace, folder, "");
    const char *text = file_read(arena, workspace->file, SIZE_LIMIT, NULL, error);
    if (!text)
        return false;
    json_t *json = json_loads(text, 0, NULL);
    json_take_fields(arena, json, fields, workspace);
    const char *work = workspace->work;
    place(arena, workspace, folder, text_or(workspace->source, ""));
    workspace->work = work;
    workspace->route = route_find(json_get_text(json, "route", ""));
    workspace->settings = settings_from_json(arena, json_object_get(json, "settings"));
    json_decref(json);
    if (!workspace->route || !workspace->work)
        return fail_as(error, ERROR_MALFORMED, "%s: this file is damaged; run the case again",
                       workspace->file);
    return true;
}

const char *workspace_get(Arena *arena, const Workspace *workspace, Key key)
{
    return settings_get(arena, &workspace->settings, key);
}

const char *workspace_mark(Arena *arena, const Workspace *workspace, Mark mark)
{
    static const char *const names[] = {[MARK_CALLED_OFF] = "called-off",
                                        [MARK_DEBUGGER_WANTED] = "debugger-wanted",
                                        [MARK_CREDIT] = "credited-time"};
    return path_join(arena, workspace->folder, names[mark]);
}

static double bytes_of(const Workspace *workspace, Key key)
{
    double mebibytes = settings_number(&workspace->settings, key);
    return (mebibytes < 1e9 ? mebibytes : 1e9) * (1 << 20);
}

Limits workspace_limits(const Workspace *workspace)
{
    return (Limits){OUTPUT_LIMIT, bytes_of(workspace, KEY_MEMORY_LIMIT),
                    bytes_of(workspace, KEY_FOLDER_LIMIT), workspace->stack_size * (1 << 20)};
}

const char *workspace_helper(Arena *arena, const Workspace *workspace, const char *verb)
{
    return shell_join(arena, WORDS(workspace_get(arena, workspace, KEY_BRINGUP), "helper", verb,
                                   workspace->folder));
}

Bindings workspace_bindings(Arena *arena, const Workspace *workspace)
{
    static const char *const verbs[] = {"cc", "target_cc", "run", "compile", "exec"};
    Bindings bindings = {0};
    for (size_t i = 0; i < COUNT(verbs); i++)
        bind_code(arena, &bindings, verbs[i], workspace_helper(arena, workspace, verbs[i]));
    bind_code(arena, &bindings, "shared", workspace_get(arena, workspace, KEY_SHARED));
    bind_word(arena, &bindings, "so", workspace_get(arena, workspace, KEY_SO));
    bind_word(arena, &bindings, "s", workspace->source);
    bind_word(arena, &bindings, "S", path_folder(arena, workspace->source));
    bind_word(arena, &bindings, "p", path_folder(arena, workspace->source));
    bind_word(arena, &bindings, "t", workspace->temp);
    bind_word(arena, &bindings, "T", workspace->work);
    bind_word(arena, &bindings, "basename_t", path_name(workspace->source));
    bind_word(arena, &bindings, "{pathsep}", ":");
    return bindings;
}

Strings workspace_environment(Arena *arena, const Workspace *workspace)
{
    return strings_of(arena,
                      WORDS(format(arena, "PATH=%s", workspace_get(arena, workspace, KEY_PATH)),
                            format(arena, "HOME=%s", workspace->work),
                            format(arena, "TMPDIR=%s", workspace->work), "LANG=C", "TZ=UTC",
                            format(arena, NOTES_VARIABLE "=%s", workspace->notes),
                            format(arena, WORKSPACE_VARIABLE "=%s", workspace->folder)));
}
