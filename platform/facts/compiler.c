// What the compiler alone can tell, where no program runs on the target's system. Nothing here is run.
// REQUIRES: route=build-only || route=stand-in
// RUN: holds() { %cc -Werror=implicit-function-declaration -c %s "$@" -o %t.o 2>/dev/null; }
// RUN: links() { %cc -w "$@" -o %t 2>/dev/null; }
// RUN: either() { if holds "-DHOLDS=$2"; then echo "fact $1 $3"; \
// RUN:   elif holds "-DHOLDS=!($2)"; then echo "fact $1 $4"; fi; }
// RUN: either char-signed '(char)-1 < 0' yes no
// RUN: either pointer-bits 'sizeof(void *) == 8' 64 32
// RUN: either byte-order '__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__' big-endian little-endian
// RUN: either descriptors HAS_DESCRIPTORS yes no
// RUN: grep -v '^#' %S/context-candidates.txt | while IFS='|' read -r pc sp fp; do \
// RUN:   if holds "-DREAD=(long)($pc) + (long)($sp) + (long)($fp)" </dev/null; then \
// RUN:     echo "fact context-pc $pc"; echo "fact context-sp $sp"; \
// RUN:     test "$fp" = 0 || echo "fact context-fp $fp"; fi; done
// RUN: if links %S/tls.c; then echo fact thread-keys yes; \
// RUN:   if links %S/tls.c -DKEYWORD; then echo fact thread-keyword yes; \
// RUN:   else echo fact thread-keyword no; fi; fi
// RUN: way=0; for call in pthread_getattr_np pthread_attr_get_np pthread_getthrds_np \
// RUN:   pthread_get_stackaddr_np pthread_stackseg_np thr_stksegment; do way=$((way + 1)); \
// RUN:   if links %S/stack.c -DWAY=$way; then echo fact stack-bounds-thread $call; break; fi; done
#include <bringup/case.h>

#include <signal.h>
#include <ucontext.h>

#if defined _AIX || defined __hppa__ || defined __ia64__ ||                                        \
    (defined __powerpc64__ && _CALL_ELF != 2)
#define HAS_DESCRIPTORS 1
#else
#define HAS_DESCRIPTORS 0
#endif

#ifdef HOLDS
extern char compiles_only_if[HOLDS ? 1 : -1];
#endif

#ifdef READ
long read_context(ucontext_t *uc)
{
    return READ;
}
#endif
