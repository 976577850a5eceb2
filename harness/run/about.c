#include "run/about.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "run/runtime.h"
#include "suite/tools.h"
#include "suite/unmet.h"

#include <sys/utsname.h>

// The first line that the command prints, or NULL.
static const char *version_from(Arena *arena, const Workspace *workspace, const char *code)
{
    if (!code || !*code)
        return NULL;
    Command command = {.argv = shell_argv(arena, code).items,
                       .environment = workspace_environment(arena, workspace).items,
                       .folder = workspace->work,
                       .seconds = 30,
                       .keep_limit = 4096};
    Outcome outcome;
    // A version that cannot be had is left out; the cells report a tool that does not run.
    if (!process_run(arena, &command, &outcome, &(Error){0}))
        return NULL;
    if (!outcome_succeeded(&outcome) || !outcome.output_size)
        return NULL;
    return first_line(arena, outcome.output);
}

static json_t *versions_of(Arena *arena, const Lane *lane, const char *scratch_folder)
{
    json_t *versions = json_object();
    Workspace workspace = workspace_make(arena, lane, scratch_folder, "version");
    workspace.state.coverage = NULL;
    Error ignored; // as in version_from()
    if (workspace_clear(&workspace, &ignored) && workspace_save(arena, &workspace, &ignored)) {
        const char *compiler =
            format(arena, "%s --version", workspace_helper(arena, &workspace, "cc"));
        const char *emulator = lane_emulator(arena, lane);
        const char *runtime = runtime_command(arena, &workspace, "%{version}", &(Strings){0},
                                              &(Bindings){0}, &ignored);
        json_set_text(versions, "compiler", version_from(arena, &workspace, compiler));
        if (*emulator) {
            emulator = shell_join(arena, WORDS(shell_argv(arena, emulator).items[0], "--version"));
            json_set_text(versions, "emulator", version_from(arena, &workspace, emulator));
        }
        json_set_text(versions, "runtime", version_from(arena, &workspace, runtime));
    }
    remove_tree(scratch_folder);
    return versions;
}

json_t *about_lane(const Lane *lane, const char *scratch_folder)
{
    Arena scratch = {0};
    json_t *json = json_object();
    json_set_text(json, "target", lane->target->name);
    json_set_text(json, "runtime", lane->label);
    json_set_text(json, "route", lane->route->name);
    json_set_text(json, "uname", lane->host_uname);
    if (strings_have(&lane->features, "own-build")) {
        const char *root = lane_get(&scratch, lane, KEY_ROOT);
        const char *head =
            process_output(&scratch, WORDS("git", "-C", root, "rev-parse", "HEAD"), 30);
        json_set_text(json, "root", root);
        json_set_text(json, "revision", head ? first_line(&scratch, head) : NULL);
    }
    json_set_text(json, "unavailable", lane->unavailable ? lane->unavailable : lane->trouble);
    json_set_text(json, "not_audited", lane->not_audited);
    json_set_text(json, "better_route", lane->better_route);
    if (lane->needs_setup)
        json_object_set_new(json, "needs_setup", json_true());
    if (!lane->unavailable && !lane->trouble)
        json_object_set_new(json, "versions", versions_of(&scratch, lane, scratch_folder));
    arena_free(&scratch);
    return json;
}

json_t *about_run(const Plan *plan, const CommandLine *command_line, const char *scratch_folder)
{
    Arena scratch = {0};
    struct utsname machine;
    uname(&machine);
    json_t *json = json_object(), *lanes = json_array();
    json_set_text(json, "bringup", BRINGUP_VERSION);
    json_set_text(json, "started", clock_date(&scratch, "%Y-%m-%dT%H:%M:%SZ"));
    json_object_set_new(json, "command", json_texts(&command_line->words));
    json_set_text(json, "folder", path_real(&scratch, "."));
    json_set_text(json, "uname",
                  format(&scratch, "%s %s %s %s %s", machine.sysname, machine.nodename,
                         machine.release, machine.version, machine.machine));
    if (*command_line->lane_flags)
        json_set_text(json, "lane_flags", command_line->lane_flags);
    json_set_text(json, "selection", plan->fingerprint);
    json_set_text(json, "targets", plan->targets);
    json_set_text(json, "shard", plan->shard);
    json_object_set_new(json, "planned", json_integer((json_int_t)plan->cell_count));
    Strings unmet = plan_unmet(&scratch, plan);
    if (unmet.count)
        json_object_set_new(json, "unmet", json_texts(&unmet));
    for (size_t i = 0; i < plan->lane_count; i++)
        json_array_append_new(lanes, about_lane(plan->lanes[i], scratch_folder));
    json_object_set_new(json, "lanes", lanes);
    arena_free(&scratch);
    return json;
}
