// Arguments of every width, in registers and on the stack, through printf, scanf and libm.
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

int main(void)
{
    volatile int64_t big = -1234567890123456789, divisor = 1000003;
    volatile double real = 10.75;
    volatile float single = 2.5F;
    printf("%d %f %lld %s %c %*.*f %% %zu %Lf %hhd %g\n", 1, real, (long long)big, "text", 'c', 9,
           2, single, sizeof(int), (long double)real, (signed char)-3, 1e100);
    say("%" PRId64 " %d %" PRIu64 " %f %" PRId64 "\n", big / divisor, 7, (uint64_t)big % divisor,
        (double)big, (int64_t)(real * 1e15));

    int exponent = 0;
    double whole = 0, fraction = modf(real, &whole), mantissa = frexp(real, &exponent);
    printf("%g %g %g %d %g %g\n", whole, fraction, mantissa, exponent, ldexp(real, exponent),
           ldexpf(single, exponent));
    printf("%.5f %.5f %.5f %ld %d\n", pow(real, single), sinf(single), fmod(real, 4), lround(real),
           isnan(sqrt(-real)) != 0);

    char text[64], word[8];
    long long wide = 0;
    long double longest = 0;
    snprintf(text, sizeof text, "%d %lld %.2f end", 5, (long long)big, real);
    // NOLINTNEXTLINE(cert-err34-c)
    int count = sscanf(text, "%d %lld %Lf %7s", &exponent, &wide, &longest, word);
    printf("%d %d %lld %Lg %s %g %lld\n", count, exponent, wide, longest, word,
           strtod("1.5e3", NULL), strtoll("-77777777777", NULL, 8));

    int numbers[] = {5, 3, 9, 1};
    qsort(numbers, 4, sizeof *numbers, compare);
    int (*volatile print)(const char *, ...) = printf;
    print("%d %d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3], div(exponent, 3).rem);
    return 0;
}
