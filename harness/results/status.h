// The status of a cell.
#ifndef RESULTS_STATUS_H
#define RESULTS_STATUS_H

#include <stdbool.h>

typedef enum {
    STATUS_PASS,
    STATUS_FLAKYPASS,
    STATUS_BUILT,
    STATUS_XFAIL,
    STATUS_UNSUPPORTED,
    STATUS_BLOCKED,
    STATUS_UNRESOLVED,
    STATUS_XPASS,
    STATUS_TIMEOUT,
    STATUS_FAIL,
    STATUS_COUNT
} Status;

const char *status_name(Status status);
bool status_parse(const char *name, Status *status);

bool status_is_unexpected(Status status); // FAIL, XPASS or TIMEOUT: the run exits 1
bool status_is_red(Status status);        // FAIL or TIMEOUT
bool status_ran_well(Status status);      // PASS, FLAKYPASS or XPASS
bool status_is_verdict(Status status);    // the case itself was tried, and judged
bool status_blocks(Status status);        // what needs the case is BLOCKED

#endif
