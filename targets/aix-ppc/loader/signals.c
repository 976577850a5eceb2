// Handlers and their stacks. Linux leaves 224 bytes between the interrupted stack pointer and its
// signal frame, which covers AIX's red zone of 220.
#include "signals.h"

#include "aix-constants.h"
#include "context.h"
#include "notes.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { AIX_DEFAULT = 0, AIX_IGNORE = 1, SPARE_STACK_SIZE = 32768 };

struct aix_sigaction {
    uintptr_t handler;
    struct aix_sigset mask;
    int flags;
};

// SA_RESETHAND is done here, not by the kernel, so that the next fault is still noted.
static const struct translation action_flags[] = {
    SAME_NAME(SA_ONSTACK), SAME_NAME(SA_NOCLDSTOP), SAME_NAME(SA_RESTART),
    SAME_NAME(SA_NODEFER), SAME_NAME(SA_NOCLDWAIT),
};

static struct aix_sigaction actions[NSIG];
static pthread_key_t spare_stack;
static atomic_bool program_wants_stacks;

void enter_signal(int number, siginfo_t *information, void *context);
void deliver_signal(int number, siginfo_t *information, ucontext_t *context);

static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGTRAP;
}

static int install(int number, const struct aix_sigaction *action)
{
    struct sigaction host = {
        .sa_sigaction = enter_signal,
        .sa_mask = signal_set_to_host(&action->mask),
        .sa_flags = SA_SIGINFO | flags_to_host(action_flags, COUNT(action_flags), action->flags),
    };
    if (action->handler == AIX_IGNORE)
        host.sa_handler = SIG_IGN;
    else if (action->handler == AIX_DEFAULT && is_fault(number))
        host.sa_flags |= SA_ONSTACK;
    else if (action->handler == AIX_DEFAULT)
        host.sa_handler = SIG_DFL;
    struct aix_sigaction previous = actions[number];
    actions[number] = *action;
    if (sigaction(number, &host, NULL) == 0)
        return 0;
    actions[number] = previous;
    return -1;
}

// The signal stays blocked until the handler returns, so a core shows the program's registers.
static void take_default_action(int number, const ucontext_t *context)
{
    if (is_fault(number))
        note("pc 0x%x", (unsigned)context_pc(context));
    signal(number, SIG_DFL);
    raise(number);
}

void deliver_signal(int number, siginfo_t *information, ucontext_t *context)
{
    struct aix_sigaction action = actions[number];
    int interrupted_error = errno;
    if (action.handler == AIX_DEFAULT) {
        take_default_action(number, context);
    } else if (action.handler != AIX_IGNORE) {
        if (action.flags & AIX_SA_RESETHAND)
            install(number, &(struct aix_sigaction){0});
        context_call_handler((const struct descriptor *)action.handler, information, context);
    }
    if (errno == 0)
        errno = interrupted_error;
}

static bool is_spare(const stack_t *stack)
{
    return stack->ss_sp && stack->ss_sp == pthread_getspecific(spare_stack);
}

static void disable_stack(void *base)
{
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == base)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void free_spare_stack(void *base)
{
    disable_stack(base);
    free(base);
}

void signals_start_thread(void)
{
    void *base = program_wants_stacks ? NULL : malloc(SPARE_STACK_SIZE);
    if (!base)
        return;
    pthread_setspecific(spare_stack, base);
    sigaltstack(&(stack_t){.ss_sp = base, .ss_size = SPARE_STACK_SIZE}, NULL);
}

void signals_start(void)
{
    pthread_key_create(&spare_stack, free_spare_stack);
    signals_start_thread();
    for (int number = 1; number < NSIG; number++)
        if (is_fault(number))
            install(number, &(struct aix_sigaction){0});
}

static int aix_sigaction(int aix_number, const struct aix_sigaction *action,
                         struct aix_sigaction *old)
{
    int number = signal_to_host(aix_number);
    if (number <= 0)
        return fail_with(EINVAL);
    // A spare stack would save a program that forgot sigaltstack.
    if (action && (action->flags & AIX_SA_ONSTACK)) {
        program_wants_stacks = true;
        disable_stack(pthread_getspecific(spare_stack));
    }
    struct aix_sigaction previous = actions[number];
    if (action && install(number, action) != 0)
        return -1;
    if (old)
        *old = previous;
    return 0;
}

// As in System V, the handler serves once.
static uintptr_t aix_signal(int number, uintptr_t handler)
{
    struct aix_sigaction action = {.handler = handler, .flags = AIX_SA_RESETHAND | AIX_SA_NODEFER};
    return aix_sigaction(number, &action, &action) == 0 ? action.handler : UINTPTR_MAX;
}

static int aix_sigaltstack(const struct aix_stack *stack, struct aix_stack *old)
{
    _Static_assert(AIX_SS_DISABLE == SS_DISABLE && AIX_SS_ONSTACK == SS_ONSTACK,
                   "flags are passed on");
    stack_t wanted, previous;
    if (stack)
        wanted = (stack_t){.ss_sp = stack->base, .ss_size = stack->size, .ss_flags = stack->flags};
    if (sigaltstack(stack ? &wanted : NULL, &previous) != 0)
        return -1;
    if (is_spare(&previous))
        previous = (stack_t){.ss_flags = SS_DISABLE};
    if (old)
        *old = (struct aix_stack){previous.ss_sp, previous.ss_size, previous.ss_flags, {0}};
    return 0;
}

const struct import signal_imports[] = {
    BRIDGED(sigaction),
    BRIDGED(signal),
    BRIDGED(sigaltstack),
    {0},
};
