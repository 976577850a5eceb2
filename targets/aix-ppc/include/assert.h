#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
_Noreturn void __assert(const char *, const char *, int);
#define assert(condition) ((condition) ? (void)0 : __assert(#condition, __FILE__, __LINE__))
#endif
#define static_assert _Static_assert
