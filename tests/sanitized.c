// Linked into `make test-sanitized`'s programs, since a cell's helpers inherit no ASAN_OPTIONS.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizers' own names
#ifndef FINDINGS
#define FINDINGS "finding"
#endif

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void)
{
    return "log_path='" FINDINGS "'";
}

const char *__ubsan_default_options(void)
{
    return "log_path='" FINDINGS "':print_stacktrace=1";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
