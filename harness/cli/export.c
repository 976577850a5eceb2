#include "export/export.h"

#include "abi/abi.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/single.h"
#include "codegen/codegen.h"
#include "export/readme.h"
#include "run/about.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASE_LIMIT = 16 << 20 };

static bool read_case(Invocation *invocation, ExportRequest *request)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Error *error = &invocation->error;
    if (selection->paths.count != 1 || selection->targets.count != 1)
        return fail(error, "give one case and one target: bringup export CASE -t TARGET");
    const Case *named = catalogue_one(&invocation->suite, selection->paths.items[0], error);
    if (!named)
        return false;
    selection->paths.items[0] = named->path;
    request->text = file_read_text(arena, named->path, CASE_LIMIT, error);
    if (!request->text)
        return false;
    if (!label_read(arena, path_shown(arena, named->path), request->text, &request->label, error))
        return false;
    if (!selection->runtimes.count && equal(request->label.target, selection->targets.items[0]))
        selection->runtimes = split(arena, request->label.runtime, "");
    Plan plan;
    if (!plan_make(&invocation->suite, selection, &plan, error))
        return false;
    // What a case needs comes before it.
    const Cell *cell = &plan.cells[plan.cell_count - 1];
    request->subject = cell->subject;
    selection->runtimes = split(arena, cell->lane->label, "");
    if (cell->lane->route->is_remote)
        return fail(error,
                    "an export is tried with plain commands on this machine, which the %s route "
                    "does not allow; use --route qemu-user, or run bringup on that host",
                    cell->lane->route->name);
    return case_check(cell->subject, error);
}

static bool choose_folder(Invocation *invocation, const Case *subject, const char **folder)
{
    Arena *arena = invocation->arena;
    const char *name = path_name(subject->path);
    if (!*folder)
        *folder =
            format(arena, "export-%.*s", (int)(strlen(name) - strlen(path_extension(name))), name);
    if (!**folder ||
        (path_exists(*folder) && (!is_folder(*folder) || folder_list(arena, *folder).count)))
        return fail(&invocation->error,
                    "'%s' is not a new or empty folder; remove it, or name another with -o",
                    *folder);
    return true;
}

static bool load_generator(Arena *arena, const ExportRequest *request, Generator *generator,
                           Error *error)
{
    if (equal(request->label.sweep, "abi"))
        return abi_generator(arena, request->lane,
                             (AbiRequest){.native_flags = request->label.flags}, generator, error);
    return codegen_generator(arena, request->lane, &(CodegenRequest){0}, generator, error);
}

static int write_export(Invocation *invocation, const ExportRequest *request, const char *folder)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    Export export;
    if (!export_make(arena, request, &export, error))
        return cli_fail(error, EXIT_UNEXPECTED);
    json_t *about = about_lane(request->lane, path_join(arena, request->scratch, "about"));
    const char *readme = readme_write(arena, &export, request->lane, about);
    json_decref(about);
    const char *path = path_join(arena, folder, "README.md");
    if (!bundle_write(&export.bundle, folder, error) ||
        !file_write(path, readme, strlen(readme), error))
        return cli_fail(error, EXIT_TROUBLE);
    printf("%s\n", export.summary);
    if (export.mismatch.subject)
        printf("  expected  %s\n  received  %s\n", export.mismatch.expected,
               export.mismatch.received);
    printf("  program   %s (%s)\n", path_join(arena, folder, export.bundle.files->name),
           export.is_standalone ? "standalone" : "the case as it stands");
    printf("  checked   run.sh fails in the same way without bringup (%s)\n", export.ending);
    printf("  report    %s\n", path);
    return 0;
}

static int export_on_lane(Invocation *invocation, ExportRequest request, const char *folder)
{
    if (!request.label.sweep)
        return write_export(invocation, &request, folder);
    Generator generator;
    request.generator = &generator;
    int status = load_generator(invocation->arena, &request, &generator, &invocation->error)
                     ? write_export(invocation, &request, folder)
                     : cli_fail(&invocation->error, EXIT_USAGE);
    generator.release(&generator);
    return status;
}

int command_export(Invocation *invocation)
{
    const char *folder = NULL;
    const Option table[] = {
        {"--output", 'o', "DIR", "a new or empty folder (default: export-NAME)", .text = &folder},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    ExportRequest request = {.announce = cli_announce};
    if (!read_case(invocation, &request) || !choose_folder(invocation, request.subject, &folder))
        return cli_fail(&invocation->error, EXIT_USAGE);
    // single_open() puts bringup's own tools on it, which a reader will not have.
    request.search = copy(invocation->arena, text_or(getenv("PATH"), "/usr/bin:/bin"));
    Single single = {0};
    int status;
    if (single_open(invocation, NULL, &single)) {
        request.lane = single.lane;
        request.scratch = single.workspace.folder;
        status = export_on_lane(invocation, request, folder);
    } else {
        status = cli_fail(&invocation->error, single.lane ? EXIT_TROUBLE : EXIT_USAGE);
    }
    single_close(&single);
    return status;
}
