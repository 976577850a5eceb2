#include "explain/explain.h"
#include "base/elf.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/cli.h"
#include "explain/read_core.h"
#include "explain/read_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_LIMIT = 256 << 20 };

typedef struct {
    const char *name;   // for messages
    const char *path;   // a regular file
    const char *folder; // temporary, if the input had to be copied
    const char *program;
    bool is_elf;
} Input;

// libelf needs a file that it can seek in.
static bool copy_stream(Arena *arena, FILE *stream, Input *input, Error *error)
{
    char bytes[65536];
    WholeFile file;
    if (!(input->folder = folder_make_temporary(arena, error)))
        return false;
    input->path = path_join(arena, input->folder, "input");
    if (!whole_file_open(arena, &file, input->path, error))
        return false;
    bool is_elf = false;
    for (size_t size, total = 0;
         (is_elf || total <= TEXT_LIMIT) && (size = fread(bytes, 1, sizeof bytes, stream));
         total += size) {
        is_elf = is_elf || (!total && size >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG));
        fwrite(bytes, 1, size, file.stream);
    }
    return whole_file_commit(&file, error);
}

static bool open_input(Arena *arena, const char *operand, Input *input, Error *error)
{
    bool standard = equal(operand, "-");
    char magic[SELFMAG];
    input->name = standard ? "standard input" : operand;
    input->path = operand;
    if (!standard && is_folder(operand))
        return fail(error, "it is a folder; give a file");
    FILE *stream = standard ? stdin : fopen(operand, "rb");
    if (!stream)
        return fail(error, "%s", strerror(errno));
    bool good = (!standard && is_file(operand)) || copy_stream(arena, stream, input, error);
    fclose(stream);
    if (good && (stream = fopen(input->path, "rb"))) {
        input->is_elf = fread(magic, SELFMAG, 1, stream) && !memcmp(magic, ELFMAG, SELFMAG);
        fclose(stream);
    }
    return good;
}

// The lane is only asked about the target, so it need not be able to run anything.
static bool make_evidence(Invocation *invocation, const Input *input, Evidence *evidence)
{
    Selection *selection = &invocation->selection;
    const char *telling = input->is_elf ? input->path : input->program;
    const char *target = telling ? target_for_file(&invocation->suite, telling) : NULL;
    bool assumed = !selection->targets.count && !target;
    Plan plan;
    if (!selection->targets.count)
        selection->targets = split(invocation->arena, target ? target : "host", "");
    if (selection->targets.count != 1 || equal(selection->targets.items[0], "all"))
        return fail(&invocation->error, "give one target, with -t TARGET");
    if (!selection->runtimes.count)
        selection->runtimes = split_words(invocation->arena, "c");
    if (!plan_lanes(&invocation->suite, selection, &plan, &invocation->error))
        return false;
    *evidence = evidence_make(invocation->arena, &plan.lanes[0]->settings, plan.lanes[0]->route);
    if (assumed)
        strings_add(&evidence->remarks, "read as if from this machine; -t names another target");
    return true;
}

static bool read_input(const Input *input, Evidence *evidence, Error *error)
{
    Arena *arena = evidence->arena;
    size_t size;
    if (input->is_elf)
        return core_read(evidence, input->path, path_folder(arena, input->name), input->program,
                         error);
    if (input->program)
        strings_add(&evidence->argv, input->program);
    const char *bytes = file_read(arena, input->path, TEXT_LIMIT, &size, error);
    return bytes && text_read(evidence, bytes, size, error);
}

static const char *without(Arena *arena, const char *text, const char *piece)
{
    const char *at = strstr(text, piece);
    return at ? format(arena, "%.*s %s", (int)(at - text), text, at + strlen(piece)) : text;
}

// A pasted frame may have a name and no address, which is not the address 0.
static void drop_unknown_addresses(Arena *arena, json_t *seen)
{
    json_t *lines = json_object_get(seen, "backtrace");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_string_value(json_array_get(lines, i));
        if (!strstr(line, " 0x0 ??"))
            json_array_set_new(lines, i, json_text(without(arena, line, " 0x0 ")));
    }
    const char *headline = json_get_text(seen, "headline", "");
    if (strstr(headline, " at 0x0 in "))
        json_set_text(seen, "headline", without(arena, headline, " at 0x0 "));
}

static void print_text(const Evidence *evidence, json_t *findings)
{
    json_t *seen = json_object_get(findings, "evidence");
    Text text = {.arena = evidence->arena};
    drop_unknown_addresses(evidence->arena, seen);
    terminal_findings(&text, findings);
    const char *ending = evidence->ending ? evidence->ending : "no fatal signal is recorded";
    printf("%s\n%s", json_get_text(seen, "headline", ending), text_string(&text));
    if (!json_object_get(findings, "cause"))
        puts("This evidence shows no cause that bringup knows.");
}

static void print_json(const json_t *findings)
{
    cli_print_json(json_pack("{sO*}", "cause", json_object_get(findings, "cause")));
}

static bool gather(Invocation *invocation, Input *input, Evidence *evidence)
{
    const Strings *operands = &invocation->selection.paths;
    Error *error = &invocation->error;
    if (operands->count != 1)
        return fail(error, "give one file, or - for standard input: bringup explain FILE");
    if (input->program && !is_file(input->program))
        return fail(error, "--program %s: there is no such file", input->program);
    if (!open_input(invocation->arena, operands->items[0], input, error))
        return fail(error, "%s: %s", input->name, error->text);
    return make_evidence(invocation, input, evidence) &&
           (read_input(input, evidence, error) || fail(error, "%s: %s", input->name, error->text));
}

int command_explain(Invocation *invocation)
{
    Input input = {0};
    Evidence evidence;
    bool json = false;
    const Option table[] = {
        {"--program", 0, "BINARY", "the program that failed", .text = &input.program},
        {"--json", 0, NULL, "print the cause as JSON", .flag = &json},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    bool good = gather(invocation, &input, &evidence);
    if (input.folder)
        remove_tree(input.folder);
    if (!good)
        return cli_fail(&invocation->error, EXIT_USAGE);
    json_t *findings = explain(&evidence, true);
    if (json)
        print_json(findings);
    else
        print_text(&evidence, findings);
    json_decref(findings);
    return 0;
}
