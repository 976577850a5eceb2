#ifndef _H_CTYPE
#define _H_CTYPE

int isalnum(int), isalpha(int), isascii(int), isblank(int), iscntrl(int), isdigit(int),
    isgraph(int);
int islower(int), isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int);
int tolower(int), toupper(int);

#endif
