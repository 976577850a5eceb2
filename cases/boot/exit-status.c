// A program starts, gets its arguments, and its exit status comes back.
// RUN: %cc %s -o %t && %run %t
// RUN: not %run %t fail
#include <bringup/case.h>

int main(int argc, char **argv)
{
    if (argc == 1)
        return 0;
    return strcmp(argv[1], "fail") == 0 ? 3 : 0;
}
