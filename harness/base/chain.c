#include "base/chain.h"

#include "base/path.h"
#include "base/shell.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

static bool accept(const char **at, const char *token)
{
    size_t length = strlen(token);
    if (!starts_with(*at, token) || !strchr(" \t", (*at)[length]))
        return false;
    *at += length;
    return true;
}

// A path may name what an earlier command has yet to build.
static const char *find_program(Arena *arena, const Strings *argv, const char *search)
{
    if (!argv->count || shell_is_needed(argv))
        return NULL;
    if (strchr(argv->items[0], '/'))
        return argv->items[0];
    const char *found = path_find_program(arena, argv->items[0], search);
    return found && *found == '/' ? found : NULL;
}

bool chain_parse(Arena *arena, const char *command, const char *search, Chain *chain)
{
    *chain = (Chain){0};
    Stage stage = {.argv.arena = arena};
    for (const char *at = command; at;) {
        at += strspn(at, " \t");
        bool last = !*at;
        stage.piped = accept(&at, "|");
        if (last || stage.piped || accept(&at, "&&")) {
            stage.program = find_program(arena, &stage.argv, search);
            if (!stage.program)
                return false;
            *APPEND(arena, chain->stages, chain->count) = stage;
            stage = (Stage){.argv.arena = arena};
            if (last)
                return true;
        } else if (accept(&at, "2>&1")) {
            stage.joins_errors = true;
        } else {
            at = shell_take_word(at, &stage.argv);
        }
    }
    return false;
}

bool chain_begin(Arena *arena, const Command *command, ChainRunner *runner, Error *error)
{
    int ends[2];
    *runner = (ChainRunner){.arena = arena, .command = *command};
    if (command->folder)
        runner->command.environment =
            environment_with(arena, command->environment,
                             WORDS(format(arena, "PWD=%s", command->folder)))
                .items;
    if (!open_pipe(ends, error))
        return false;
    runner->output = ends[1];
    runner->waiter = wait_begin(arena, &runner->command, ends[0]);
    runner->command.group = process_make_group(error);
    if (runner->command.group > 0)
        return true;
    close_descriptor(&ends[0]);
    close_descriptor(&ends[1]);
    return false;
}

// What cannot be executed goes to bash after all, which runs it as a script or says what is wrong.
static bool start_stage(ChainRunner *runner, Stage *stage, int input, int output, Error *error)
{
    Command command = runner->command;
    int streams[3] = {input, output, stage->joins_errors ? output : runner->output};
    command.argv = stage->argv.items;
    command.program = stage->program;
    stage->process = process_start(&command, streams, error);
    if (stage->process > 0)
        return true;
    command.program = NULL;
    command.argv =
        shell_argv_of_bash(runner->arena, shell_join(runner->arena, stage->argv.items)).items;
    stage->process = process_start(&command, streams, error);
    return stage->process > 0;
}

static bool start_pipeline(ChainRunner *runner, Stage *stage, Error *error)
{
    int input = -1;
    bool good = true;
    for (bool more = true; more && good; more = stage++->piped) {
        int ends[2] = {-1, -1};
        if (stage->piped)
            good = open_pipe(ends, error);
        if (good)
            good =
                start_stage(runner, stage, input, stage->piped ? ends[1] : runner->output, error);
        close_descriptor(&input);
        close_descriptor(&ends[1]);
        input = ends[0];
    }
    close_descriptor(&input);
    return good;
}

// Returns its wait status.
static int finish_stage(ChainRunner *runner, const Stage *stage, bool abandoned)
{
    Outcome *outcome = &runner->outcome;
    int status = 0;
    if (!abandoned && outcome->ending == EXITED)
        outcome->ending = wait_for_child(&runner->waiter, stage->process);
    if (abandoned || outcome->ending != EXITED) {
        kill(-runner->command.group, SIGKILL);
        kill(stage->process, SIGKILL);
    }
    waitpid(stage->process, &status, 0);
    return status;
}

// The last stage that failed decides.
static void finish_pipeline(ChainRunner *runner, const Stage *stage, bool abandoned)
{
    int failure = 0;
    for (bool more = true; more && stage->process > 0; more = stage++->piped) {
        int status = finish_stage(runner, stage, abandoned);
        if (status)
            failure = status;
    }
    int signal = WIFSIGNALED(failure) ? WTERMSIG(failure) : 0;
    runner->outcome.code = signal ? 128 + signal : WEXITSTATUS(failure);
    if (runner->outcome.ending == EXITED && signal && signal != SIGPIPE && signal != SIGINT)
        wait_add_output(&runner->waiter, format(runner->arena, "%s\n", strsignal(signal)));
}

bool chain_run(ChainRunner *runner, Chain *chain, Error *error)
{
    bool good = true;
    for (size_t i = 0; i < chain->count && good && outcome_succeeded(&runner->outcome); i++)
        if (!i || !chain->stages[i - 1].piped) {
            good = start_pipeline(runner, &chain->stages[i], error);
            finish_pipeline(runner, &chain->stages[i], !good);
        }
    return good;
}

void chain_end(ChainRunner *runner, Outcome *outcome)
{
    kill(-runner->command.group, SIGKILL);
    waitpid(runner->command.group, NULL, 0);
    close_descriptor(&runner->output);
    *outcome = runner->outcome;
    wait_end(&runner->waiter, outcome);
}
