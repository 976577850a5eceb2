#ifndef _H_SYS_CONTEXT
#define _H_SYS_CONTEXT

#include <sys/types.h>

typedef struct {
    void *ss_sp;
    size_t ss_size;
    int ss_flags;
    int __pad[4];
} stack_t;

struct mstsave {
    struct mstsave *prev;
    void *kjmpbuf;
    char *stackfix;
    char intpri, backt, rsvd[2];
    pid_t curid;
    int excp_type;
    ulong_t iar, msr, cr, lr, ctr, xer, mq, tid, fpscr;
    char fpeu, fpinfo, pad[2];
    ulong_t except[5];
    char pad1[4];
    ulong_t o_iar, o_toc, o_arg1, excbranch, fpscrx, o_vaddr, cachealign[7];
    ulong_t __address_space[17];
    ulong_t gpr[32];
    double fpr[32];
};

typedef struct __jmpbuf {
    struct mstsave jmp_context;
} mcontext_t;

struct sigcontext {
    int sc_onstack;
    sigset_t sc_mask;
    int sc_uerror;
    struct __jmpbuf sc_jmpbuf;
};

typedef struct ucontext_t {
    int __sc_onstack;
    sigset_t uc_sigmask;
    int __sc_uerror;
    mcontext_t uc_mcontext;
    struct ucontext_t *uc_link;
    stack_t uc_stack;
} ucontext_t;

#endif
