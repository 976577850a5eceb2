#ifndef _H_SYS_CACHE
#define _H_SYS_CACHE

void _sync_cache_range(char *, unsigned);

#endif
