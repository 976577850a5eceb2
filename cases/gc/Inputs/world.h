// Stopping and starting the threads of a runtime with signals, on a pthread key and no __thread.
// The thread that stops the world is not itself attached.
#ifndef WORLD_H
#define WORLD_H

#include <bringup/context.h>
#include <bringup/signals.h>
#include <bringup/stack.h>
#include <bringup/threads.h>

enum { SUSPEND_SIGNAL = SIGUSR1, RESUME_SIGNAL = SIGUSR2 };

struct mutator {
    struct mutator *next;
    pthread_t thread;
    struct stack_range stack;
    volatile sig_atomic_t resumed;
    // These hold while the world is stopped.
    uintptr_t sp;
    uintptr_t registers[CONTEXT_MAX_REGISTERS];
    size_t register_count;
};

static struct mutator *mutators;
static pthread_mutex_t world_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t mutator_key;
static sem_t acknowledged;

static inline void on_suspend(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    struct mutator *self = pthread_getspecific(mutator_key);
    sigset_t all_but_resume;
    (void)number;
    (void)info;
    check(self != NULL, "the suspend handler finds its thread through the key");
    self->sp = context_sp(context);
    self->register_count = context_registers(context, self->registers);
    self->resumed = 0;
    sigfillset(&all_but_resume);
    // An early resume would be lost. sa_mask should see to this, but where it does not the result
    // is a rare hang here, and a steady failure in signal/handler-mask.c.
    pthread_sigmask(SIG_BLOCK, &all_but_resume, NULL);
    sigdelset(&all_but_resume, RESUME_SIGNAL);
    sem_post(&acknowledged);
    while (!self->resumed)
        sigsuspend(&all_but_resume);
    sem_post(&acknowledged);
    errno = saved_errno;
}

static inline void on_resume(int number, siginfo_t *info, void *context)
{
    struct mutator *self = pthread_getspecific(mutator_key);
    (void)number;
    (void)info;
    (void)context;
    self->resumed = 1;
}

// Also the key's destructor, which is called with the key already cleared. The suspend handler
// cannot find the thread in that moment, so a case must not stop the world as a thread exits.
static inline void forget_mutator(void *mutator)
{
    struct mutator *self = mutator;
    pthread_mutex_lock(&world_lock);
    struct mutator **link = &mutators;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    pthread_mutex_unlock(&world_lock);
    pthread_setspecific(mutator_key, NULL);
    free(self);
}

static inline void open_world(void)
{
    open_semaphore(&acknowledged);
    check_error(pthread_key_create(&mutator_key, forget_mutator), "pthread_key_create");
    handle_signal(SUSPEND_SIGNAL, on_suspend, SA_RESTART);
    handle_signal(RESUME_SIGNAL, on_resume, SA_RESTART);
}

static inline void attach_thread(void)
{
    struct mutator *self = calloc(1, sizeof *self);
    check_call(self != NULL, "calloc");
    self->thread = pthread_self();
    check_error(stack_bounds(&self->stack), "stack_bounds");
    check_error(pthread_setspecific(mutator_key, self), "pthread_setspecific");
    pthread_mutex_lock(&world_lock);
    self->next = mutators;
    mutators = self;
    pthread_mutex_unlock(&world_lock);
}

static inline void detach_thread(void)
{
    forget_mutator(pthread_getspecific(mutator_key));
}

static inline void signal_mutators(int number)
{
    for (struct mutator *each = mutators; each; each = each->next)
        check_error(pthread_kill(each->thread, number), "pthread_kill");
    for (struct mutator *each = mutators; each; each = each->next)
        await(&acknowledged);
}

static inline void stop_world(void)
{
    pthread_mutex_lock(&world_lock);
    signal_mutators(SUSPEND_SIGNAL);
}

static inline void start_world(void)
{
    signal_mutators(RESUME_SIGNAL);
    pthread_mutex_unlock(&world_lock);
}

#endif
