// `ON_LOAD { ... }` is what a preloaded library does first. XL C has no constructors, so there the
// target's `preload-flags` name this function to the linker.
#ifndef BRINGUP_PRELOADED_H
#define BRINGUP_PRELOADED_H

#ifdef __GNUC__
#define ON_LOAD __attribute__((constructor)) static void bringup_on_load(void)
#else
#define ON_LOAD void bringup_on_load(void)
#endif

#endif
