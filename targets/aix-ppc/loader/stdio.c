// Streams, and the printf and scanf families. An AIX va_list points at a flat array of words.
#include "aix-constants.h"
#include "bridge.h"
#include "notes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// Linux's va_list, with the registers used up so that every argument comes from memory.
static void point_list_at(va_list list, const uint32_t *words)
{
    const struct {
        uint8_t general_used, float_used;
        const void *memory, *registers;
    } state = {8, 8, words, NULL};
    _Static_assert(sizeof state == sizeof(va_list), "the layout of va_list");
    memcpy(list, &state, sizeof state);
}

// Copies a format without the L of %Lf, because AIX's long double is a double.
static void copy_format(char *copy, const char *format)
{
    bool in_conversion = false;
    for (; *format; format++) {
        *copy++ = *format;
        if (!in_conversion) {
            in_conversion = *format == '%';
            continue;
        }
        if (*format == 'L')
            copy[-1] = 'l';
        else if (*format == 'S' || *format == 'C' || (*format == 's' && format[-1] == 'l'))
            needs_aix_host("wide strings");
        in_conversion = strchr("-+ #'.*$0123456789hljztL", *format) != NULL;
    }
    *copy = 0;
}

// Linux aligns 64-bit arguments in memory and AIX does not.
static void align_arguments(uint32_t *aligned, const char *format, const uint32_t *words)
{
    size_t used = 0;
    while ((format = strchr(format, '%'))) {
        bool wide = false;
        for (format++; *format && strchr("-+ #'.*$0123456789hljzt", *format); format++) {
            if (*format == '$')
                needs_aix_host("numbered arguments in printf");
            if (*format == '*')
                aligned[used++] = *words++;
            wide |= *format == 'j' || (*format == 'l' && format[-1] == 'l');
        }
        if (!*format)
            return;
        if (strchr("aAeEfFgG", *format) || (wide && strchr("diouxX", *format))) {
            used += used % 2;
            aligned[used++] = *words++;
        }
        if (strchr("aAeEfFgGdiouxXcspn", *format))
            aligned[used++] = *words++;
        format++;
    }
}

// Prints to the stream if there is one, else to the buffer.
static int print(FILE *stream, char *buffer, size_t size, const char *format, const uint32_t *words)
{
    size_t length = strlen(format) + 1;
    char copy[length];
    // A conversion takes at least two characters, and at most three words with its padding.
    _Alignas(8) uint32_t aligned[length + length / 2];
    copy_format(copy, format);
    align_arguments(aligned, copy, words);
    va_list list;
    point_list_at(list, aligned);
    // NOLINTBEGIN(clang-analyzer-valist.Uninitialized)
    if (stream)
        return vfprintf(stream, copy, list);
    return size == SIZE_MAX ? vsprintf(buffer, copy, list) : vsnprintf(buffer, size, copy, list);
    // NOLINTEND(clang-analyzer-valist.Uninitialized)
}

static int scan(FILE *stream, const char *text, const char *format, const uint32_t *words)
{
    char copy[strlen(format) + 1];
    copy_format(copy, format);
    va_list list;
    point_list_at(list, words);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized)
    return stream ? vfscanf(stream, copy, list) : vsscanf(text, copy, list);
}

static int aix_vprintf(const char *format, const uint32_t *words)
{
    return print(stdout, NULL, 0, format, words);
}

static int aix_vfprintf(FILE *stream, const char *format, const uint32_t *words)
{
    return print(stream, NULL, 0, format, words);
}

static int aix_vsprintf(char *buffer, const char *format, const uint32_t *words)
{
    return print(NULL, buffer, SIZE_MAX, format, words);
}

static int aix_vsnprintf(char *buffer, size_t size, const char *format, const uint32_t *words)
{
    return print(NULL, buffer, size, format, words);
}

static int aix_vscanf(const char *format, const uint32_t *words)
{
    return scan(stdin, NULL, format, words);
}

static int aix_vfscanf(FILE *stream, const char *format, const uint32_t *words)
{
    return scan(stream, NULL, format, words);
}

static int aix_vsscanf(const char *text, const char *format, const uint32_t *words)
{
    return scan(NULL, text, format, words);
}

static int aix_printf(const uint32_t *words)
{
    return aix_vprintf((char *)words[0], words + 1);
}

static int aix_fprintf(const uint32_t *words)
{
    return aix_vfprintf((FILE *)words[0], (char *)words[1], words + 2);
}

static int aix_sprintf(const uint32_t *words)
{
    return aix_vsprintf((char *)words[0], (char *)words[1], words + 2);
}

static int aix_snprintf(const uint32_t *words)
{
    return aix_vsnprintf((char *)words[0], words[1], (char *)words[2], words + 3);
}

static int aix_scanf(const uint32_t *words)
{
    return aix_vscanf((char *)words[0], words + 1);
}

static int aix_fscanf(const uint32_t *words)
{
    return aix_vfscanf((FILE *)words[0], (char *)words[1], words + 2);
}

static int aix_sscanf(const uint32_t *words)
{
    return aix_vsscanf((char *)words[0], (char *)words[1], words + 2);
}

static int aix_setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    static const struct translation modes[] = {SAME_NAME(_IOFBF), SAME_NAME(_IOLBF),
                                               SAME_NAME(_IONBF)};
    return setvbuf(stream, buffer, value_to_host(modes, COUNT(modes), mode), size);
}

static void aix_setbuf(FILE *stream, char *buffer)
{
    setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, AIX_BUFSIZ);
}

const struct import stdio_imports[] = {
    VARIADIC(printf),    VARIADIC(fprintf),
    VARIADIC(sprintf),   VARIADIC(snprintf),
    VARIADIC(scanf),     VARIADIC(fscanf),
    VARIADIC(sscanf),    BRIDGED(vprintf),
    BRIDGED(vfprintf),   BRIDGED(vsprintf),
    BRIDGED(vsnprintf),  BRIDGED(vscanf),
    BRIDGED(vfscanf),    BRIDGED(vsscanf),
    BRIDGED(setvbuf),    BRIDGED(setbuf),
    VARIABLE(stdin),     VARIABLE(stdout),
    VARIABLE(stderr),    DIRECT(fopen),
    DIRECT(fdopen),      DIRECT(tmpfile),
    DIRECT(freopen),     DIRECT(fclose),
    DIRECT(fflush),      DIRECT(feof),
    DIRECT(ferror),      DIRECT(fileno),
    DIRECT(fgetc),       DIRECT(getc),
    DIRECT(getchar),     DIRECT(ungetc),
    DIRECT(fputc),       DIRECT(putc),
    DIRECT(putchar),     DIRECT(fputs),
    DIRECT(puts),        DIRECT(fgets),
    DIRECT(getline),     DIRECT(fread),
    DIRECT(fwrite),      DIRECT(fseek),
    DIRECT(ftell),       DIRECT(rewind),
    DIRECT(clearerr),    DIRECT(flockfile),
    DIRECT(funlockfile), DIRECT(remove),
    DIRECT(rename),      {0},
};
