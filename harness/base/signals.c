#include "base/signals.h"

#include "base/descriptor.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

// clang-format off
#define NAMED(signal) {signal, #signal}
// clang-format on

static const struct {
    int number;
    const char *name;
} names[] = {
    NAMED(SIGHUP),  NAMED(SIGINT),   NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
    NAMED(SIGABRT), NAMED(SIGBUS),   NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGUSR1),
    NAMED(SIGSEGV), NAMED(SIGUSR2),  NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM),
    NAMED(SIGXCPU), NAMED(SIGXFSZ),  NAMED(SIGPROF), NAMED(SIGSYS),  NAMED(SIGVTALRM),
    NAMED(SIGURG),  NAMED(SIGWINCH),
};

// A handler can reach only file-level state.
static int wake[2] = {-1, -1};
static pid_t wake_owner;
static volatile sig_atomic_t interrupt;
static int lifeline = -1;

const char *signal_name(Arena *arena, int number)
{
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i].number == number)
            return names[i].name;
    return format(arena, "signal %d", number);
}

int signal_number(const char *name)
{
    for (size_t i = 0; i < COUNT(names); i++)
        if (equal(names[i].name, name))
            return names[i].number;
    return starts_with(name, "signal ") ? (int)strtol(name + 7, NULL, 10) : 0;
}

static void on_signal(int number)
{
    int saved = errno;
    if (number != SIGCHLD && number != SIGPIPE && number != SIGXFSZ)
        interrupt = number;
    // A full pipe will wake the loop as well as one more byte would.
    (void)!write(wake[1], "", 1);
    errno = saved;
}

static void catch_signal(int number)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigaction(number, &action, NULL);
}

int signals_descriptor(void)
{
    if (wake_owner != getpid()) {
        wake_owner = getpid();
        close_descriptor(&wake[0]);
        close_descriptor(&wake[1]);
        // The caller's own next pipe fails in the same way, and that is reported.
        if (!open_pipe(wake, &(Error){0}))
            return -1;
        fcntl(wake[0], F_SETFL, O_NONBLOCK);
        fcntl(wake[1], F_SETFL, O_NONBLOCK);
        catch_signal(SIGCHLD);
    }
    return wake[0];
}

void signals_drain(void)
{
    char bytes[256];
    (void)!read(wake[0], bytes, sizeof bytes);
}

void signals_catch_interrupts(void)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    signals_descriptor();
    for (size_t i = 0; i < COUNT(caught); i++) {
        // nohup asks that a hang-up change nothing.
        struct sigaction before;
        sigaction(caught[i], NULL, &before);
        if (caught[i] != SIGHUP || before.sa_handler != SIG_IGN)
            catch_signal(caught[i]);
    }
}

int signals_interrupted(void)
{
    return interrupt;
}

void signals_set_lifeline(int descriptor)
{
    lifeline = descriptor;
}

int signals_poll(struct pollfd *watched, size_t count, int milliseconds)
{
    struct pollfd all[count + 1];
    for (size_t i = 0; i < count; i++)
        all[i] = watched[i];
    all[count] = (struct pollfd){lifeline, 0, 0};
    int ready = poll(all, count + 1, milliseconds);
    for (size_t i = 0; i < count; i++)
        watched[i] = all[i];
    if (all[count].revents)
        interrupt = SIGHUP;
    return ready;
}

void signals_raise(int number)
{
    sigset_t none;
    sigemptyset(&none);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(number);
}
