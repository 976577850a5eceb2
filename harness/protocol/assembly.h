// The metadata of a .NET assembly, as ECMA-335 lays it out in partition II, chapter 24.
#ifndef PROTOCOL_ASSEMBLY_H
#define PROTOCOL_ASSEMBLY_H

#include "base/text.h"

// The names of the methods that it defines; none if it is no assembly. A NUL must follow the bytes.
Strings assembly_methods(Arena *arena, const char *bytes, size_t size);

#endif
