#include "base/suggest.h"
#include "cli/cli.h"
#include "run/about.h"

#include <fcntl.h>
#include <stdio.h>

// Those with no summary are for bringup's own use.
static const Subcommand subcommands[] = {
    {"run", "[PATH...]", "Run cases on targets, and print the matrix", .main = command_run},
    {"exec", "-- PROGRAM [ARG...]", "Run a program on a target, or with -r under a runtime",
     .main = command_exec, .stops_at_operand = true},
    {"explain", "FILE", "Explain a core file, a backtrace, a crash report or a system-call trace",
     .main = command_explain},
    {"debug", "CASE -t TARGET", "Stop in gdb at a function or a JIT-compiled method",
     .main = command_debug},
    {"abi", "-t TARGET -r RUNTIME", "Find calling-convention bugs, and shrink them",
     .main = command_abi},
    {"codegen", "-t TARGET -r RUNTIME", "Find wrong generated code, and shrink it",
     .main = command_codegen},
    {"export", "CASE -t TARGET", "Write a failing case as a report that needs no bringup",
     .main = command_export},
    {"bisect", "commits|flags|passes|objects|methods|check CASE -t TARGET",
     "Find the smallest thing to blame for a failure", .main = command_bisect},
    {"diff", "OLD NEW", "List what regressed, was lost, fixed or added between two runs",
     .main = command_diff},
    {"merge", "DIR... -o DIR", "Join the shards of a run", .main = command_merge},
    {"report", "DIR...", "Write the reports again, with the history of several runs",
     .main = command_report},
    {"known", "[DIR]", "Bring each target's known failures up to date with a run",
     .main = command_known},
    {"facts", "-t TARGETS", "Find out a target's facts by running programs on it",
     .main = command_facts},
    {"probes", "BINARY [OBJECT...] [--fire -- ARG...]",
     "List a binary's USDT probes, find the lost ones, and see them fire", .main = command_probes},
    {"list", "[targets|runtimes|cases|causes]", "List the targets, runtimes and cases",
     .main = command_list},
    {"setup", "[TARGET...]", "Install what targets and their runtimes need", .main = command_setup},
    {"doctor", "[TARGET...]", "Check each target step by step, up to a first passing case",
     .main = command_doctor},
    {"new", "target|runtime|case|suite NAME",
     "Start a target, a runtime, a case or a suite in your own tree", .main = command_new},
    {"helper", .main = command_helper},
    {"lit-cell", .main = command_lit_cell},
};

static void print_usage(FILE *stream)
{
    fputs("usage: bringup COMMAND [FLAG...]\n\n"
          "Finds what is broken in a port of a language runtime, and why.\n\n",
          stream);
    for (size_t i = 0; i < COUNT(subcommands); i++)
        if (subcommands[i].summary)
            fprintf(stream, "  %-9s %s\n", subcommands[i].name, subcommands[i].summary);
    fputs("\n`bringup COMMAND --help` lists a command's flags; `bringup --version` the version.\n",
          stream);
}

static int dispatch(Arena *arena, char **argv)
{
    Invocation invocation = {
        .arena = arena, .argv = argv, .options.arena = arena, .selection.paths.arena = arena};
    Strings names = {.arena = arena};
    for (size_t i = 0; i < COUNT(subcommands); i++) {
        invocation.subcommand = &subcommands[i];
        if (equal(argv[1], subcommands[i].name))
            return subcommands[i].main(&invocation);
        if (subcommands[i].summary)
            strings_add(&names, subcommands[i].name);
    }
    if (*argv[1] == '-')
        strings_add_all(&names, WORDS("--help", "--version"));
    error_set(&invocation.error, "unknown command '%s'; %s", argv[1],
              suggest(arena, argv[1], &names));
    return cli_fail(&invocation.error, EXIT_USAGE);
}

int main(int argc, char **argv)
{
    // A closed standard stream would let the next file that is opened take its number.
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            return EXIT_TROUBLE;
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (equal(argv[1], "--help") || equal(argv[1], "-h") || equal(argv[1], "help")) {
        print_usage(stdout);
        return cli_finish(0);
    }
    if (equal(argv[1], "--version")) {
        puts("bringup " BRINGUP_VERSION);
        return cli_finish(0);
    }
    Arena arena = {0};
    int status = dispatch(&arena, argv);
    arena_free(&arena);
    return cli_finish(status);
}
