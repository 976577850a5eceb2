// setjmp and longjmp. crossing.S saves and restores the registers; this file, the signal mask.
#include "bridge.h"
#include "signals.h"

struct jump_buffer {
    int has_mask;
    struct aix_sigset mask;
};

extern const char enter_setjmp[];
_Noreturn void restore_registers(const struct jump_buffer *buffer, int result);

static int save_mask_if(struct jump_buffer *buffer, int wanted)
{
    buffer->has_mask = wanted;
    if (wanted)
        aix_pthread_sigmask(0, NULL, &buffer->mask);
    return 0;
}

static int save_mask(struct jump_buffer *buffer)
{
    return save_mask_if(buffer, 1);
}

static int save_no_mask(struct jump_buffer *buffer)
{
    return save_mask_if(buffer, 0);
}

static void jump(const struct jump_buffer *buffer, int result)
{
    if (buffer->has_mask) {
        sigset_t mask = signal_set_to_host(&buffer->mask);
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
    restore_registers(buffer, result ? result : 1);
}

const struct import jump_imports[] = {
    IMPORT("setjmp", enter_setjmp, save_mask),
    IMPORT("_setjmp", enter_setjmp, save_no_mask),
    IMPORT("sigsetjmp", enter_setjmp, save_mask_if),
    IMPORT("longjmp", enter_plain, jump),
    IMPORT("_longjmp", enter_plain, jump),
    IMPORT("siglongjmp", enter_plain, jump),
    {0},
};
