#include "results/status.h"

#include "base/text.h"

static const char *const names[STATUS_COUNT] = {
    "PASS",    "FLAKYPASS",  "BUILT", "XFAIL",   "UNSUPPORTED",
    "BLOCKED", "UNRESOLVED", "XPASS", "TIMEOUT", "FAIL",
};

const char *status_name(Status status)
{
    return names[status];
}

bool status_parse(const char *name, Status *status)
{
    for (Status each = 0; each < STATUS_COUNT; each++)
        if (equal(name, names[each])) {
            *status = each;
            return true;
        }
    return false;
}

bool status_is_unexpected(Status status)
{
    return status == STATUS_FAIL || status == STATUS_XPASS || status == STATUS_TIMEOUT;
}

bool status_blocks(Status status)
{
    return status == STATUS_FAIL || status == STATUS_TIMEOUT || status == STATUS_XFAIL ||
           status == STATUS_BLOCKED;
}

bool status_is_red(Status status)
{
    return status == STATUS_FAIL || status == STATUS_TIMEOUT;
}

bool status_ran_well(Status status)
{
    return status == STATUS_PASS || status == STATUS_FLAKYPASS || status == STATUS_XPASS;
}

bool status_is_verdict(Status status)
{
    return status != STATUS_UNSUPPORTED && status != STATUS_BLOCKED && status != STATUS_UNRESOLVED;
}
