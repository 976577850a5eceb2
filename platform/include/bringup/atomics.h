// <stdatomic.h>, for a case that puts its own code under `#ifdef HAS_STDATOMIC`. With a compiler
// that lacks the header, the program is then the one below.
#ifndef BRINGUP_ATOMICS_H
#define BRINGUP_ATOMICS_H

#include <bringup/case.h>

#if defined __has_include && !defined __STDC_NO_ATOMICS__
#if __has_include(<stdatomic.h>)
#define HAS_STDATOMIC
#endif
#endif

#ifdef HAS_STDATOMIC
#include <stdatomic.h>
#else
int main(void)
{
    unsupported("the compiler has no <stdatomic.h>");
    return 1;
}
#endif

#endif
