#include "explain/explain.h"
#include "base/elf.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "cli/cli.h"
#include "evidence/read_core.h"
#include "evidence/read_text.h"
#include "evidence/recording.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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
    FILE *stream = standard ? stdin : fopen(operand, "rb");
    if (!stream)
        return fail(error, "%s", strerror(errno));
    bool good = true;
    if (standard || !is_file(operand))
        good = copy_stream(arena, stream, input, error);
    fclose(stream);
    if (!good)
        return false;
    stream = fopen(input->path, "rb");
    if (!stream)
        return true;
    if (fread(magic, SELFMAG, 1, stream))
        input->is_elf = !memcmp(magic, ELFMAG, SELFMAG);
    fclose(stream);
    return true;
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
        selection->targets = split(invocation->arena, text_or(target, "host"), "");
    if (selection->targets.count != 1 || equal(selection->targets.items[0], "all"))
        return fail(&invocation->error, "give one target, with -t TARGET");
    if (!selection->runtimes.count)
        selection->runtimes = split_words(invocation->arena, "c");
    if (!plan_lanes(&invocation->suite, selection, &plan, &invocation->error))
        return false;
    *evidence = evidence_make(invocation->arena, &plan.lanes[0]->settings, &plan.lanes[0]->features,
                              plan.lanes[0]->route);
    if (evidence->cpu.problems.count)
        return fail(&invocation->error, "%s",
                    strings_join(invocation->arena, &evidence->cpu.problems, "\n"));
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
    if (!bytes)
        return false;
    return text_read(evidence, bytes, size, error);
}

static void print_text(const Evidence *evidence, const Explanation *explanation)
{
    Text text = {.arena = evidence->arena};
    const char *headline = explanation->evidence.headline;
    if (!headline)
        headline = text_or(evidence->ending, "no fatal signal is recorded");
    text_format(&text, "%s\n", headline);
    failure_explanation(&text, explanation);
    fputs(printable(text.arena, text.bytes, text.size), stdout);
    if (!explanation->cause.id)
        puts("This evidence shows no cause that bringup knows.");
    if (explanation->cause.certainty <= CERTAINTY_SYMPTOM && evidence->next_step)
        printf("To learn more: %s\n", evidence->next_step);
}

static void print_json(const Explanation *explanation)
{
    json_t *json = json_object();
    explanation_encode(json, explanation);
    cli_print_json(json);
}

// A failed cell's evidence/ folder says which target it is from.
static bool gather_recording(Invocation *invocation, const char *folder, Evidence *evidence)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Recording recording;
    if (!recording_load(arena, path_absolute(arena, folder), &recording, &invocation->error))
        return fail(&invocation->error, "%s: %s", folder, invocation->error.text);
    if (!selection->targets.count)
        selection->targets = split(arena, recording.target, "");
    if (!selection->runtimes.count)
        selection->runtimes = split(arena, recording.runtime, "");
    if (!make_evidence(invocation, &(Input){0}, evidence))
        return false;
    evidence->route = recording.route;
    if (chdir(recording.current_folder) != 0)
        strings_add(&evidence->remarks, "the cell's files are gone, so its own code has no names");
    recording_read(&recording, evidence);
    return true;
}

static bool gather(Invocation *invocation, Input *input, Evidence *evidence)
{
    const Strings *operands = &invocation->selection.paths;
    Error *error = &invocation->error;
    if (operands->count != 1)
        return fail(error, "give one file, or - for standard input: bringup explain FILE");
    if (input->program && !is_file(input->program))
        return fail(error, "--program %s: there is no such file", input->program);
    if (is_folder(operands->items[0]))
        return gather_recording(invocation, operands->items[0], evidence);
    if (!open_input(invocation->arena, operands->items[0], input, error))
        return fail(error, "%s: %s", input->name, error->text);
    if (!make_evidence(invocation, input, evidence))
        return false;
    if (!read_input(input, evidence, error))
        return fail(error, "%s: %s", input->name, error->text);
    return true;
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
    Explanation explanation = explain(&evidence, true);
    if (json)
        print_json(&explanation);
    else
        print_text(&evidence, &explanation);
    return 0;
}
