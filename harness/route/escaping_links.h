// The symbolic links in a folder through which a write would land outside it.
#ifndef ROUTE_ESCAPING_LINKS_H
#define ROUTE_ESCAPING_LINKS_H

#include "base/text.h"

// Their paths, below the folder's real one. A link to a file that is yet to be made counts too.
Strings escaping_links(Arena *arena, const char *folder);

#endif
