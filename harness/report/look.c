#include "report/look.h"

void look_add(Text *out, const Look *look, const char *colour, const char *text)
{
    if (look->colour)
        text_format(out, "\033[%sm%s\033[0m", colour, text);
    else
        text_add(out, text);
}
