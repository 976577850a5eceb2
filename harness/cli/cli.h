// What the subcommands share.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/process.h"
#include "cli/options.h"
#include "report/failure.h"
#include "suite/plan.h"

enum { EXIT_UNEXPECTED = 1, EXIT_USAGE = 2, EXIT_TROUBLE = 3 };

typedef struct Invocation Invocation;

typedef struct {
    const char *name, *operands, *summary;
    int (*main)(Invocation *invocation); // returns the exit status
    bool stops_at_operand;               // what follows the first operand is not for bringup
} Subcommand;

struct Invocation {
    Arena *arena;
    const Subcommand *subcommand;
    char **argv; // all of it: argv[1] is the subcommand
    Options options;
    Selection selection; // its paths are the operands
    Suite suite;
    Error error;
};

// Adds -t, -r, --route and the other flags of every command that runs code.
void cli_add_lane_options(Invocation *invocation);
void cli_add_watching_options(Invocation *invocation);
void cli_add_coverage_option(Invocation *invocation);

// Parses the command line against the options so far and `table` (may be NULL), then loads the
// suite. Exits after --help, and on an error.
void cli_start(Invocation *invocation, const Option *table);

void cli_operands_are_targets(Invocation *invocation);

// The flags given that change how a cell runs, as shell words with a space in front.
const char *cli_lane_flags(const Invocation *invocation);

// Ends as a program did, so that a shell and `not --crash` see a signal as a signal.
int cli_end_as(const Outcome *outcome, const Error *error);

// The status to exit with: `status`, or EXIT_TROUBLE in place of 0 if standard output was not written.
int cli_finish(int status);

int cli_fail(const Error *error, int status); // prints it, and returns the status
void cli_announce(const char *message);       // on standard error
void cli_print_json(json_t *json);            // and releases it
Look cli_look(void);                          // of standard output

int command_run(Invocation *invocation);
int command_exec(Invocation *invocation);
int command_explain(Invocation *invocation);
int command_debug(Invocation *invocation);
int command_export(Invocation *invocation);
int command_abi(Invocation *invocation);
int command_codegen(Invocation *invocation);
int command_bisect(Invocation *invocation);
int command_diff(Invocation *invocation);
int command_merge(Invocation *invocation);
int command_report(Invocation *invocation);
int command_known(Invocation *invocation);
int command_facts(Invocation *invocation);
int command_probes(Invocation *invocation);
int command_list(Invocation *invocation);
int command_setup(Invocation *invocation);
int command_doctor(Invocation *invocation);
int command_new(Invocation *invocation);
int command_helper(Invocation *invocation);
int command_lit_cell(Invocation *invocation);

#endif
