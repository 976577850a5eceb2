#include "plugin.h"

#include <stdlib.h>
#include <string.h>

static size_t read_bytes(const char **text, unsigned char *bytes)
{
    size_t digits = strspn(*text, "0123456789abcdefABCDEF"), size = 0;
    for (; size < digits / 2 && size < PATTERN_LIMIT; size++)
        bytes[size] =
            (unsigned char)strtoul((char[]){(*text)[2 * size], (*text)[2 * size + 1], 0}, NULL, 16);
    *text += digits + ((*text)[digits] != '\0');
    return size;
}

BytePatterns patterns_read(const char *text)
{
    BytePatterns patterns = {0};
    for (size_t i = 0; *text && i < MOST_PATTERNS; i = ++patterns.count) {
        patterns.items[i].size = read_bytes(&text, patterns.items[i].value);
        read_bytes(&text, patterns.items[i].mask);
    }
    return patterns;
}

bool patterns_fit(const BytePatterns *patterns, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < patterns->count; i++) {
        bool fits = patterns->items[i].size <= size;
        for (size_t at = 0; fits && at < patterns->items[i].size; at++)
            fits = (bytes[at] & patterns->items[i].mask[at]) == patterns->items[i].value[at];
        if (fits)
            return true;
    }
    return false;
}
