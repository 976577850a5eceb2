#include "report/look.h"

#include <string.h>

void look_add(Text *out, const Look *look, const char *colour, const char *text)
{
    if (look->colour)
        text_format(out, "\033[%sm%s\033[0m", colour, text);
    else
        text_add(out, text);
}

void look_add_line(Text *out, const Look *look, const char *start, const char *rest)
{
    size_t used = text_width(start) + strlen(" "), length = strlen(rest);
    size_t room = look->width > used ? look->width - used : 0;
    if (length > room)
        length = room > strlen("...") ? room - strlen("...") : 0;
    while ((rest[length] & 0xc0) == 0x80)
        length--;
    text_format(out, "%s%s%.*s%s\n", start, length ? " " : "", (int)length, rest,
                length && rest[length] ? "..." : "");
}
