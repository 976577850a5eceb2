// The symbolic links in a folder through which a write would land outside it.
#ifndef ROUTE_EXITS_H
#define ROUTE_EXITS_H

#include "base/text.h"

// Their paths, below the folder's real one. A link to a file that is yet to be made counts too.
Strings exits_of(Arena *arena, const char *folder);

#endif
