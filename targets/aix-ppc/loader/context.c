#include "context.h"

#include "aix-constants.h"
#include "signals.h"

#include <string.h>

// These mirror include/signal.h and include/sys/context.h.
struct aix_siginfo {
    int number, error, code, process, user;
    void *address;
    int status, band, value, padding[7];
};

struct aix_context {
    int on_stack;
    struct aix_sigset mask;
    int error;
    uint32_t kernel_header[6];
    uint32_t iar, msr, cr, lr, ctr, xer, mq, tid, fpscr;
    uint32_t kernel_state[37];
    uint32_t gpr[32];
    uint32_t fpr[32][2];
    void *link;
    struct aix_stack stack;
};

enum { HOST_PC = 32, HOST_MSR = 33, HOST_CTR = 35, HOST_LR = 36, HOST_XER = 37, HOST_CR = 38 };

uintptr_t context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.uc_regs->gregs[HOST_PC];
}

// Each signal's codes come in the same order on both systems, but Linux counts from 1.
static int code_to_aix(const siginfo_t *information)
{
    static const struct translation first_codes[] = {
        {AIX_SEGV_MAPERR, SIGSEGV}, {AIX_BUS_ADRALN, SIGBUS},  {AIX_ILL_ILLOPC, SIGILL},
        {AIX_FPE_INTDIV, SIGFPE},   {AIX_TRAP_BRKPT, SIGTRAP}, {AIX_CLD_EXITED, SIGCHLD},
    };
    int first = value_to_aix(first_codes, COUNT(first_codes), information->si_signo);
    if (information->si_code > 0 && first > 0)
        return first + information->si_code - 1;
    return information->si_code == SI_QUEUE ? AIX_SI_QUEUE : AIX_SI_USER;
}

static struct aix_siginfo information_to_aix(const siginfo_t *host)
{
    struct aix_siginfo result = {.number = signal_to_aix(host->si_signo),
                                 .code = code_to_aix(host)};
    if (host->si_code > 0 && host->si_signo != SIGCHLD) {
        result.address = host->si_addr;
        return result;
    }
    result.process = host->si_pid;
    result.user = (int)host->si_uid;
    if (host->si_signo != SIGCHLD)
        result.value = host->si_value.sival_int;
    else if (host->si_code == CLD_EXITED)
        result.status = host->si_status;
    else
        result.status = signal_to_aix(host->si_status);
    return result;
}

void context_call_handler(const struct descriptor *handler, const siginfo_t *information,
                          ucontext_t *context)
{
    mcontext_t *machine = context->uc_mcontext.uc_regs;
    struct aix_siginfo aix_information = information_to_aix(information);
    struct aix_context aix = {
        .mask = signal_set_to_aix(&context->uc_sigmask),
        .iar = machine->gregs[HOST_PC],
        .msr = machine->gregs[HOST_MSR],
        .cr = machine->gregs[HOST_CR],
        .lr = machine->gregs[HOST_LR],
        .ctr = machine->gregs[HOST_CTR],
        .xer = machine->gregs[HOST_XER],
    };
    memcpy(aix.gpr, machine->gregs, sizeof aix.gpr);
    memcpy(aix.fpr, machine->fpregs.fpregs, sizeof aix.fpr);

    call_aix(aix_information.number, (uintptr_t)&aix_information, (uintptr_t)&aix, handler);

    memcpy(machine->gregs, aix.gpr, sizeof aix.gpr);
    memcpy(machine->fpregs.fpregs, aix.fpr, sizeof aix.fpr);
    machine->gregs[HOST_PC] = aix.iar;
    machine->gregs[HOST_CR] = aix.cr;
    machine->gregs[HOST_LR] = aix.lr;
    machine->gregs[HOST_CTR] = aix.ctr;
    machine->gregs[HOST_XER] = aix.xer;
    // The kernel's set is shorter than glibc's, and other state follows it.
    sigset_t mask = signal_set_to_host(&aix.mask);
    memcpy(&context->uc_sigmask, &mask, sizeof aix.mask);
}
