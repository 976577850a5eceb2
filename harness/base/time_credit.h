// Time that does not count against a deadline. The programs under the deadline record it in a file
// that the one who waits for them has made. Moments are those of clock_now().
#ifndef BASE_TIME_CREDIT_H
#define BASE_TIME_CREDIT_H

#include <stdbool.h>

enum { TIME_CREDIT_LIMIT = 3600 }; // the most seconds by which a deadline moves

// The file, for these three; -1 if there is none, and they then do nothing. Close it at the end.
int time_credit_open(const char *path);
// Time that several programs credit counts once.
void time_credit_add(int file, double from, double to);
// Says that this process may yet credit time after `since`, until it says otherwise or ends.
void time_credit_reserve(int file, double since);
void time_credit_release(int file);

// Whether `deadline` has passed, even with all that has been or may yet be credited.
bool time_credit_is_overdue(const char *path, double deadline);

#endif
