// The hooks that provide memory for generated code, never writable and executable at once.
// A target names their file with `memory =`. Sizes are whole pages. Failures leave errno set.
//
//   void *memory_map(size_t size)                          writable pages, or NULL
//   int memory_make_executable(void *start, size_t size)   0, or -1
//   int memory_make_writable(void *start, size_t size)     0, or -1
//   void memory_flush(void *start, size_t size)            make instruction fetch see the writes
#ifndef BRINGUP_MEMORY_H
#define BRINGUP_MEMORY_H

#include <bringup/case.h>

#ifdef BRINGUP_MEMORY_FILE
#include BRINGUP_MEMORY_FILE
#endif

#endif
