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
    enum { LEAST_OF_USE = 12 };
    static const char gap[] = " ... ";
    size_t used = text_width(start) + strlen(" "), length = strlen(rest);
    size_t room = look->width > used ? look->width - used : 0;
    text_add(out, start);
    if (length && length <= room) {
        text_format(out, " %s", rest);
    } else if (length && room >= LEAST_OF_USE) {
        size_t half = (room - strlen(gap)) / 2;
        text_format(out, " %.*s%s%s", (int)text_character_start(rest, half), rest, gap,
                    rest + text_character_start(rest, length - half));
    }
    text_add_char(out, '\n');
}
