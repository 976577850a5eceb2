#include "route/transport.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/system.h"
#include "route/frame.h"
#include "route/vm.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHATTER_LIMIT = 1 << 20, AGENT_LIMIT = 16 << 20, COMPLAINT_LIMIT = 700, BYTES_A_LINE = 400 };

static const char *get(Transport *transport, Key key)
{
    return settings_get(&transport->arena, transport->settings, key);
}

static const char *own_file(Transport *transport, const char *name)
{
    return path_join(&transport->arena, transport->folder, name);
}

bool transport_is_guest(const Transport *transport)
{
    return route_find(settings_find(transport->settings, KEY_ROUTE)->value)->boots_guest;
}

const char *transport_complaint(Transport *transport)
{
    Arena *arena = &transport->arena;
    size_t size;
    // This only adds detail to an error that is being reported.
    const char *text =
        file_read(arena, own_file(transport, "errors"), 64 << 20, &size, &(Error){0});
    if (!text)
        return "";
    size_t skipped = size > COMPLAINT_LIMIT ? size - COMPLAINT_LIMIT : 0;
    text = trim(copy(arena, printable(arena, text + skipped, size - skipped)));
    return *text ? format(arena, ": %s", text) : "";
}

static bool shell_command(Transport *transport, double deadline, Strings *argv, Error *error)
{
    Arena *arena = &transport->arena;
    *argv = (Strings){.arena = arena};
    if (transport_is_guest(transport))
        return vm_boot(arena, transport->settings, transport->console, deadline, argv, error);
    if (!*get(transport, KEY_HOST)) {
        *argv = shell_argv(arena, get(transport, KEY_SHELL));
        return true;
    }
    strings_add(argv, "ssh");
    if (*get(transport, KEY_SSH_CONFIG))
        strings_add_all(argv, WORDS("-F", get(transport, KEY_SSH_CONFIG)));
    // Whatever the login shell is, it can run `sh`.
    strings_add_all(argv, WORDS("-T", "--", get(transport, KEY_HOST), "sh"));
    return true;
}

// Attached, so that ssh can ask for a password on the terminal.
static bool start(Transport *transport, const Strings *argv, Error *error)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    int errors =
        open(own_file(transport, "errors"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (open_pipe(input, error) && open_pipe(output, error))
        transport->process = process_start(&(Command){.argv = argv->items, .attached = true},
                                           (int[]){input[0], output[1], errors}, error);
    close_descriptor(&input[0]);
    close_descriptor(&output[1]);
    close_descriptor(&errors);
    transport->input = input[1];
    transport->output = output[0];
    fcntl(transport->input, F_SETFL, O_NONBLOCK);
    fcntl(transport->output, F_SETFL, O_NONBLOCK);
    return transport->process > 0;
}

// The lines between two marks, taken out of what was received with all that came before them.
static bool take_between(Transport *transport, const char *opening, const char *closing,
                         Strings *lines)
{
    Text *received = &transport->received;
    const char *start = NULL, *end = NULL;
    for (size_t at = 0; at < received->size && !end; at++)
        if (starts_with(received->bytes + at, opening))
            start = received->bytes + at + strlen(opening);
        else if (start && starts_with(received->bytes + at, closing))
            end = received->bytes + at;
    if (!end || end < start)
        return false;
    *lines =
        split(&transport->arena, copy_bytes(&transport->arena, start, (size_t)(end - start)), "\n");
    end += strlen(closing);
    Text rest = {.arena = &transport->arena};
    text_add_bytes(&rest, end, received->size - (size_t)(end - received->bytes));
    *received = rest;
    return true;
}

// Sends what is pending, and waits for the lines between the marks. A login script may print
// anything before them.
static bool converse(Transport *transport, const char *opening, const char *closing,
                     double deadline, Strings *lines, Error *error)
{
    while (!take_between(transport, opening, closing, lines)) {
        struct pollfd watched[] = {{transport->output, POLLIN, 0},
                                   {transport->sending.size ? transport->input : -1, POLLOUT, 0}};
        signals_poll(watched, COUNT(watched), clock_milliseconds_until(deadline));
        if (signals_interrupted())
            return fail_as(error, ERROR_INTERRUPTED, "interrupted");
        if (watched[1].revents && !buffer_write(&transport->sending, transport->input))
            transport->sending.size = 0;
        if (watched[0].revents && !buffer_read(&transport->received, transport->output))
            return fail(error, "the connection closed%s", transport_complaint(transport));
        if (clock_now() >= deadline || transport->received.size > CHATTER_LIMIT)
            return fail(error, "no answer from its shell within the connect-timeout of %s s%s",
                        get(transport, KEY_CONNECT_TIMEOUT), transport_complaint(transport));
    }
    return true;
}

static bool check_identity(Transport *transport, const char *system, const char *machine,
                           Error *error)
{
    Arena *arena = &transport->arena;
    const char *os = canonical_os(arena, system);
    const char *cpu = canonical_cpu(arena, get(transport, KEY_INSTALLED), machine);
    Strings accepted = split_words(arena, get(transport, KEY_HOST_CPUS));
    strings_add(&accepted, get(transport, KEY_CPU));
    for (size_t i = 0; i < accepted.count && equal(os, get(transport, KEY_OS)); i++)
        if (fnmatch(accepted.items[i], cpu, 0) == 0)
            return true;
    return fail(error,
                "it is %.80s on %.80s, and %s needs %s on %s; give a host that is, or choose "
                "the target that it is",
                os, cpu, get(transport, KEY_TARGET), get(transport, KEY_OS),
                get(transport, KEY_CPU));
}

// Asked before the agent is built, since it would not even start on the wrong host.
static bool ask_identity(Transport *transport, double deadline, Error *error)
{
    Strings lines;
    text_add(&transport->sending,
             "echo bringup-\"\"shell; (uname -s; uname -m) 2>/dev/null </dev/null; "
             "echo bringup-\"\"asked\n");
    if (!converse(transport, "bringup-shell\n", "bringup-asked\n", deadline, &lines, error))
        return false;
    if (lines.count != 2)
        return true;
    return check_identity(transport, lines.items[0], lines.items[1], error);
}

// The shell's own printf, or ksh's print, is the only way to write any byte that every host has.
static void add_upload(Text *script, const unsigned char *bytes, size_t size)
{
    text_add(script, "if (printf '') 2>/dev/null; then p() { printf %b \"$1\" >>agent; }\n"
                     "else p() { print -n \"$1\" >>agent; }; fi\n");
    for (size_t at = 0; at < size; at++) {
        if (at % BYTES_A_LINE == 0)
            text_add(script, "p '");
        text_format(script, isalpha(bytes[at]) ? "%c" : "\\0%03o", bytes[at]);
        if (at % BYTES_A_LINE == BYTES_A_LINE - 1 || at + 1 == size)
            text_add(script, "'\n");
    }
    text_add(script, "chmod 700 agent\n");
}

// The path of a cross-built agent, kept in the cache; NULL if it does not build.
static const char *build_agent(Transport *transport, const char *compiler, const char *source,
                               Error *error)
{
    Arena *arena = &transport->arena;
    const char *folder = path_join(arena, get(transport, KEY_CACHE), "agents");
    const char *kept =
        format(arena, "%s/%016" PRIx64, folder, hash_file(hash_text(0, compiler), source));
    if (is_file(kept))
        return kept;
    const char *draft = format(arena, "%s.%ld", kept, (long)getpid());
    const char *code =
        format(arena, "%s %s", compiler, shell_join(arena, WORDS("-s", source, "-o", draft)));
    const char *path = format(arena, "PATH=%s", get(transport, KEY_PATH));
    Command command = {.argv = shell_argv(arena, code).items,
                       .environment = environment_with(arena, NULL, WORDS(path)).items,
                       .seconds = 300};
    if (!folder_make(folder, error))
        return NULL;
    if (!process_check(arena, &command, error))
        return NULL;
    if (!file_move(draft, kept, error))
        return NULL;
    return kept;
}

static bool add_agent(Transport *transport, Error *error)
{
    Arena *arena = &transport->arena;
    const char *path = path_join(arena, get(transport, KEY_INSTALLED), "harness/agent/agent.c");
    const char *compiler = get(transport, KEY_AGENT_CC);
    bool on_host = settings_flag(transport->settings, KEY_CC_ON_HOST);
    if (!*compiler)
        compiler = format(arena, "%s %s", get(transport, KEY_CC), get(transport, KEY_CFLAGS));
    if (!on_host)
        path = build_agent(transport, compiler, path, error);
    if (!path)
        return false;
    size_t size;
    const char *bytes = file_read(arena, path, AGENT_LIMIT, &size, error);
    if (!bytes)
        return false;
    if (on_host)
        text_format(&transport->sending,
                    "cat >agent.c <<'bringup-end'\n%sbringup-end\n"
                    "%s agent.c -o agent >&2 </dev/null || { [ $? != 127 ] || "
                    "echo \"PATH is $PATH; add the compiler's folder to host-path in "
                    "targets/\"%s/local.ini >&2; exit 1; }\n",
                    bytes, compiler, shell_quote(arena, get(transport, KEY_TARGET)));
    else
        add_upload(&transport->sending, (const unsigned char *)bytes, size);
    return true;
}

// The login's own PATH goes last, unless $PATH gives it a place. The host's shell expands patterns,
// and of the folders that one matches the last goes first, since that is the newest version.
static void add_host_path(Transport *transport)
{
    Arena *arena = &transport->arena;
    Strings folders = split(arena, get(transport, KEY_HOST_PATH), ": \t");
    if (!folders.count)
        return;
    strings_add_once(&folders, "$PATH");
    text_add(&transport->sending, "n=\n");
    for (size_t i = 0; i < folders.count; i++)
        if (equal(folders.items[i], "$PATH"))
            text_add(&transport->sending, "n=$n${n:+:}$PATH\n");
        else
            text_format(&transport->sending,
                        "m=; for f in %s; do if [ -d \"$f\" ]; then m=$f${m:+:}$m; fi; done\n"
                        "if [ -n \"$m\" ]; then n=$n${n:+:}$m; fi\n",
                        folders.items[i]);
    text_add(&transport->sending, "PATH=$n; export PATH\n");
}

static bool start_agent(Transport *transport, double deadline, Error *error)
{
    Arena *arena = &transport->arena;
    const char *base = get(transport, KEY_HOST_FOLDER);
    uint64_t unique = hash_text((uint64_t)(clock_now() * 1e9), transport->folder);
    text_format(&transport->sending,
                "d=%s/bringup.%016" PRIx64 "; mkdir -m 700 \"$d\" && cd \"$d\" || exit 1\n"
                "d=`pwd`; trap 'cd /; rm -rf \"$d\"' 0; trap 'exit 1' 1 2 13 15\n",
                *base ? shell_quote(arena, base) : "${TMPDIR:-/tmp}", unique);
    add_host_path(transport);
    if (!add_agent(transport, error))
        return false;
    // One line, or the shell would take the first frames for its next command.
    text_format(&transport->sending, "./agent \"$d\" %d; exit\n",
                (int)settings_number(transport->settings, KEY_LINK_TIMEOUT) + 2);
    Strings lines;
    if (!converse(transport, "bringup-agent\n", "bringup-ready\n", deadline, &lines, error))
        return fail_with_prefix(error, "the agent did not start: ");
    if (lines.count != 6 || *lines.items[3] != '/')
        return fail(
            error,
            "the agent's greeting is garbled; the link must pass all 8 bits, with no terminal");
    transport->greeting =
        format(arena, "%.1000s\n%.1000s\n%.1000s\n%.16000s\n%s", lines.items[2], lines.items[3],
               lines.items[4], lines.items[5], transport->console);
    return check_identity(transport, lines.items[0], lines.items[1], error);
}

static bool reach_agent(Transport *transport, double deadline, Error *error)
{
    Strings argv;
    if (!shell_command(transport, deadline, &argv, error))
        return false;
    if (!start(transport, &argv, error))
        return false;
    if (!ask_identity(transport, deadline, error))
        return false;
    return start_agent(transport, deadline, error);
}

bool transport_open(Transport *transport, Error *error)
{
    transport->input = transport->output = -1;
    transport->sending = transport->received = (Text){.arena = &transport->arena};
    double deadline = clock_now() + settings_number(transport->settings, KEY_CONNECT_TIMEOUT);
    if (reach_agent(transport, deadline, error))
        return true;
    const char *host =
        *get(transport, KEY_HOST) ? get(transport, KEY_HOST) : get(transport, KEY_SHELL);
    if (transport_is_guest(transport))
        return fail_with_prefix(error, "cannot boot %s: ", get(transport, KEY_TARGET));
    return fail_with_prefix(error, "cannot use the host '%.200s': ", host);
}

void transport_close(Transport *transport, double seconds)
{
    double deadline = clock_now() + seconds;
    close_descriptor(&transport->input);
    while (transport->output >= 0) {
        struct pollfd watched = {transport->output, POLLIN, 0};
        int ready = poll(&watched, 1, clock_milliseconds_until(deadline));
        if (!ready || clock_now() >= deadline)
            break;
        if (!buffer_read(&transport->received, transport->output))
            break;
        transport->received.size = 0;
    }
    close_descriptor(&transport->output);
    if (transport->process > 0)
        kill(transport->process, SIGKILL);
    system_kill_children();
    arena_free(&transport->arena);
    transport->process = 0;
    transport->greeting = NULL;
}
