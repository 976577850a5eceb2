#include "cli/cli.h"

#include "base/shell.h"
#include "base/signals.h"
#include "base/system.h"
#include "suite/regime.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

void cli_add_lane_options(Invocation *invocation)
{
    Selection *selection = &invocation->selection;
    LaneOptions *lane = &selection->lane;
    const Option table[] = {
        {"--target", 't', "TARGETS", "targets, with commas between; 'all' for every one",
         .list = &selection->targets},
        {"--runtime", 'r', "RUNTIMES", "runtimes, each NAME or NAME:VARIANT",
         .list = &selection->runtimes},
        {"--route", 0, "ROUTE", "take this route and no other", .text = &lane->route},
        {"--host", 0, "TARGET=DEST", "run a target on this ssh host", .each = &lane->hosts},
        {"--shell", 0, "TARGET=COMMAND", "or through the shell that this command gives",
         .each = &lane->shells},
        {"--image", 0, "TARGET=FILE", "or in a guest booted from this disk image",
         .each = &lane->images},
        {"--ssh-config", 0, "FILE", "ssh's configuration file", .text = &lane->ssh_config},
        {"--runtime-root", 0, "[TARGET:]NAME=PREFIX", "test your own build of a runtime",
         .each = &lane->runtime_roots},
        {"--feature", 0, "FEATURE", "make a feature true", .list = &lane->features},
        {"--cflags", 0, "FLAGS", "add flags to the target's C compiler", .text = &lane->cflags},
        {"--libs", 0, "FLAGS", "add libraries to what it links", .text = &lane->libs},
        {"--debian-suite", 0, "NAME", "take runtimes and qemu from this release, such as trixie",
         .text = &lane->debian_suite},
        {"--memory-limit", 0, "MIB", "the memory that a cell may use (default: 2048)",
         .number = &lane->memory_limit},
        {"--folder-limit", 0, "MIB", "the files that it may write (default: 1024)",
         .number = &lane->folder_limit},
        {0},
    };
    options_add(&invocation->options, table);
}

void cli_add_watching_options(Invocation *invocation)
{
    options_add(
        &invocation->options,
        (Option[]){
            {"--audit", 0, NULL, "fail where a calling convention or a cache flush is broken",
             .flag = &invocation->selection.lane.audit},
            {"--interrupt", 0, NULL, "land a collection or a signal on each instruction in turn",
             .flag = &invocation->selection.lane.interrupt},
            {"--interrupt-at", 0, "EVENT[:KEY]", "the same with one event, or on one instruction",
             .text = &invocation->selection.lane.interrupt_at},
            {0}});
}

void cli_add_coverage_option(Invocation *invocation)
{
    options_add(&invocation->options,
                (Option[]){{"--coverage", 0, NULL,
                            "write which lines of the runtime's back end ran, as coverage.lcov",
                            .flag = &invocation->selection.lane.coverage},
                           {0}});
}

static void add_flags(Text *text, const char *flag, const char *const *values)
{
    for (; values && *values; values++)
        text_format(text, " %s %s", flag, shell_quote(text->arena, *values));
}

const char *cli_lane_flags(const Invocation *invocation)
{
    const LaneOptions *lane = &invocation->selection.lane;
    Text text = {.arena = invocation->arena};
    add_flags(&text, "--route", WORDS(lane->route));
    add_flags(&text, "--host", lane->hosts.items);
    add_flags(&text, "--shell", lane->shells.items);
    add_flags(&text, "--image", lane->images.items);
    add_flags(&text, "--ssh-config", WORDS(lane->ssh_config));
    add_flags(&text, "--runtime-root", lane->runtime_roots.items);
    add_flags(&text, "--feature", lane->features.items);
    add_flags(&text, "--cflags", WORDS(lane->cflags));
    add_flags(&text, "--libs", WORDS(lane->libs));
    add_flags(&text, "--debian-suite", WORDS(lane->debian_suite));
    if (lane->memory_limit)
        text_format(&text, " --memory-limit %.15g", lane->memory_limit);
    if (lane->folder_limit)
        text_format(&text, " --folder-limit %.15g", lane->folder_limit);
    return text_string(&text);
}

void cli_start(Invocation *invocation, const Option *table)
{
    const Subcommand *subcommand = invocation->subcommand;
    bool help = false;
    if (table)
        options_add(&invocation->options, table);
    options_add(&invocation->options,
                (Option[]){{"--help", 'h', NULL, "print this", .flag = &help}, {0}});
    Error *error = &invocation->error;
    if (!options_parse(&invocation->options, invocation->argv + 2, subcommand->stops_at_operand,
                       &invocation->selection.paths, error))
        exit(cli_fail(error, EXIT_USAGE));
    if (help) {
        printf("usage: bringup %s [FLAG...] %s\n\n%s.\n\n", subcommand->name, subcommand->operands,
               subcommand->summary);
        options_print_help(&invocation->options);
        exit(cli_finish(0));
    }
    LaneOptions *lane = &invocation->selection.lane;
    lane->interrupt = lane->interrupt || lane->interrupt_at;
    if (!event_choice_read(invocation->arena, lane->interrupt_at, &(EventChoice){0})) {
        error_set(error, "--interrupt-at needs EVENT or EVENT:KEY, as a failure's `repeat` has it");
        exit(cli_fail(error, EXIT_USAGE));
    }
    const char *program = system_own_path(invocation->arena, invocation->argv[0]);
    if (!suite_load(invocation->arena, program, &invocation->suite, error))
        exit(cli_fail(error, EXIT_USAGE));
}

void cli_operands_are_targets(Invocation *invocation)
{
    Selection *selection = &invocation->selection;
    selection->targets.arena = invocation->arena;
    for (size_t i = 0; i < selection->paths.count; i++)
        strings_add_all(&selection->targets,
                        split_words(invocation->arena, selection->paths.items[i]).items);
}

int cli_fail(const Error *error, int status)
{
    // A message that opens with file and line is left so, for editors to jump to.
    fflush(stdout);
    fprintf(stderr, "%s%s\n", error->has_place ? "" : "bringup: ", error->text);
    return status;
}

int cli_finish(int status)
{
    struct stat output;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    // A reader that has left, as `head` does, has all that it wants.
    if (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode))
        return status;
    fputs("bringup: cannot write to standard output; check that its disk has room\n", stderr);
    return status ? status : EXIT_TROUBLE;
}

int cli_end_as(const Outcome *outcome, const Error *error)
{
    if (*error->text && outcome->code == 127)
        cli_fail(error, 0);
    if (outcome->ending == SIGNALLED)
        signals_raise(outcome->code);
    return outcome->code;
}

void cli_announce(const char *message)
{
    fflush(stdout);
    fprintf(stderr, "bringup: %s\n", message);
}

void cli_print_json(json_t *json)
{
    json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(json);
}

Look cli_look(void)
{
    const char *no_colour = getenv("NO_COLOR");
    struct winsize size = {0};
    if (!isatty(STDOUT_FILENO) || equal(getenv("TERM"), "dumb"))
        return (Look){.width = 200};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (Look){.symbols = true,
                  .colour = !no_colour || !*no_colour,
                  .width = size.ws_col ? size.ws_col : 80};
}
