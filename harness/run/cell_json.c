// A verdict, and a cell, as results.json has them.
#include "base/path.h"
#include "base/shell.h"
#include "run/cell.h"

#include <string.h>

json_t *verdict_to_json(const Verdict *verdict)
{
    json_t *json = json_object();
    json_set_text(json, "status", status_name(verdict->status));
    json_set_text(json, "reason", verdict->reason);
    json_object_set_new(json, "seconds", json_real((double)(long)(verdict->seconds * 1000) / 1000));
    if (verdict->attempts > 1)
        json_object_set_new(json, "attempts", json_integer(verdict->attempts));
    if (verdict->build_failed)
        json_object_set_new(json, "build_failed", json_true());
    if (verdict->known)
        json_object_set_new(json, "known", json_true());
    if (verdict->runs > 1)
        json_object_update_new(json, json_pack("{sIsI}", "runs", (json_int_t)verdict->runs,
                                               "failures", (json_int_t)verdict->failures));
    json_set_text(json, "rung", verdict->rung);
    json_set_text(json, "step", verdict->step);
    json_set_text(json, "output", verdict->output);
    if (verdict->findings)
        json_object_update_new(json, json_loads(verdict->findings, 0, NULL));
    return json;
}

static const char *repeat_command(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *path = path_shown(arena, cell->subject->path);
    bool variant = strchr(cell->lane->label, ':');
    return format(arena, "%s run %s%s -t %s%s%s%s", options->program, *path == '-' ? "./" : "",
                  shell_quote(arena, path), shell_quote(arena, cell->lane->target->name),
                  variant ? " -r " : "", variant ? shell_quote(arena, cell->lane->label) : "",
                  options->repeat_flags);
}

const char *cell_json(Arena *arena, const Cell *cell, const Verdict *verdict,
                      const CellOptions *options)
{
    json_t *json = json_object();
    json_set_text(json, "case", cell->subject->name);
    json_set_text(json, "target", cell->lane->target->name);
    json_set_text(json, "runtime", cell->lane->label);
    json_set_text(json, "route", route_name(cell->lane->route));
    json_object_update_new(json, verdict_to_json(verdict));
    json_set_text(json, "source", path_shown(arena, cell->subject->path));
    if (verdict->output)
        json_set_text(json, "log", format(arena, "%s/log", cell_folder(arena, cell)));
    if (verdict->status == STATUS_PASS)
        json_object_del(json, "output");
    else
        json_set_text(json, "repeat", repeat_command(arena, cell, options));
    const char *line = json_line(arena, json);
    json_decref(json);
    return line;
}
