// Thread-local storage, suspension, and the context that a signal handler is given.
#include "explain/rules.h"

#include "base/signals.h"
#include "evidence/symbols.h"

#include <signal.h>

bool tls_unsupported(Scene *scene)
{
    const char *built = scene->evidence->build_output;
    const char *line = line_matching(
        scene, built ? built : scene->last_words,
        "thread-local storage (is )?not supported|__thread.* not supported|error.*-qtls|"
        "(undefined|unresolved).*(_tls_get_addr|__emutls_get_address|__aeabi_read_tp)");
    if (!line || scene->faulted)
        return false;
    observe(scene, "%s \"%s\"", built ? "the build said" : "it printed", line);
    if (!built && !line_matching(scene, line, "symbol lookup error|undefined symbol|relocating"))
        doubt(scene, "build and run a program that has one __thread variable");
    return blame(scene, CAUSE_TLS_UNSUPPORTED, "this target has no __thread or _Thread_local",
                 "keep per-thread data in a pthread key (pthread_key_create, pthread_getspecific); "
                 "for Mono, configure --with-tls=pthread");
}

bool static_tls_exhausted(Scene *scene)
{
    if (!loader_complaint(scene, "cannot allocate memory in static TLS block|initial-exec TLS "
                                 "resolves to dynamic|No space available for static Thread"))
        return false;
    return blame(scene, CAUSE_STATIC_TLS_EXHAUSTED,
                 "a library loaded at run time wants more static TLS than is left",
                 "build it with -ftls-model=global-dynamic and no initial-exec attribute, or load "
                 "it at start-up by linking it or with LD_PRELOAD");
}

// The first signal that the thread holds back, of those that one thread sends to stop another.
static int held_signal(const Thread *thread)
{
    for (int number = 1; thread->has_masks && number <= 64; number++)
        if ((thread->blocked & thread->pending) >> (number - 1) & 1 && number != SIGPIPE &&
            number != SIGCHLD && number != SIGPROF && number != SIGALRM && number != SIGVTALRM)
            return number;
    return 0;
}

// The innermost frame that is not libc's.
static const char *whereabouts(Scene *scene, const Thread *thread)
{
    for (size_t i = 0; i < thread->frame_count; i++) {
        const StackFrame *frame = &thread->frames[i];
        if (frame->function && !line_matching(scene, frame->module, "^(libc|libpthread|ld)[-.]"))
            return format(scene->arena, ", in %s,", frame_name(scene->arena, frame));
    }
    return "";
}

bool suspend_signal_blocked(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const Thread *threads = evidence->threads;
    bool emulated = evidence->route->is_emulated;
    for (size_t i = 0;
         evidence->hung_after && evidence->thread_count > 1 && i < evidence->thread_count; i++) {
        int number = held_signal(&threads[i]);
        if (!number)
            continue;
        // qemu gives its guest's real-time signals other numbers.
        const char *name = emulated && number >= SIGRTMIN ? "a real-time signal"
                                                          : signal_name(scene->arena, number);
        observe(scene, "thread %ld%s was sent %s and has it blocked, so it is still pending",
                threads[i].id, whereabouts(scene, &threads[i]), name);
        observe(scene, "thread %ld%s has not got any further", threads[!i].id,
                whereabouts(scene, &threads[!i]));
        return blame(
            scene, CAUSE_SUSPEND_SIGNAL_BLOCKED,
            "a thread blocks the signal that is meant to suspend it",
            "unblock %s with pthread_sigmask when a thread attaches; a new thread inherits "
            "its creator's mask",
            name);
    }
    return false;
}

bool signal_context_layout(Scene *scene)
{
    const char *line = line_matching(
        scene, scene->evidence->build_output,
        "error.*((incomplete|undefined) [a-z ]*type.*(sigcontext|[um]context)|"
        "no member named.*(sigcontext|[um]context)|(sigcontext|[um]context).*no member named|"
        "\\b_?REG_[ER]?(IP|SP|BP|PC|AX)\\b.* undeclared|undeclared identifier "
        "._?REG_[ER]?(IP|SP|BP|PC|AX)\\b)");
    if (!line)
        return false;
    const char *file = settings_get(scene->arena, scene->evidence->settings, KEY_CONTEXT);
    observe(scene, "the build said \"%s\"", line);
    return blame(scene, CAUSE_SIGNAL_CONTEXT_LAYOUT,
                 "the handler expects a signal context that this target does not declare",
                 "install it with SA_SIGINFO and read its third argument as a ucontext_t%s",
                 *file
                     ? format(scene->arena,
                              "; %s has this target's fields and the macros that reveal them", file)
                     : "");
}
