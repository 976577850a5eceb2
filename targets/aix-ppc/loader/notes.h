// Tells the harness what an exit status cannot, through the file that BRINGUP_NOTES names.
#ifndef STAND_IN_NOTES_H
#define STAND_IN_NOTES_H

// Remembers the file's name, which the program may later remove from its environment.
void notes_start(void);

// Appends one line, if there is such a file. Takes no lock and does not allocate.
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);

// Ends the program and makes its cell UNSUPPORTED: "the stand-in lacks <what>".
_Noreturn void needs_aix_host(const char *what);

// Calls needs_aix_host if aix-only.txt lists this name.
void stop_if_aix_only(const char *name);

#endif
