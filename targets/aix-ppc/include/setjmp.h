#ifndef _H_SETJMP
#define _H_SETJMP

typedef int jmp_buf[64], sigjmp_buf[64];

__attribute__((returns_twice)) int setjmp(jmp_buf), _setjmp(jmp_buf), sigsetjmp(sigjmp_buf, int);
_Noreturn void longjmp(jmp_buf, int), _longjmp(jmp_buf, int), siglongjmp(sigjmp_buf, int);

#endif
