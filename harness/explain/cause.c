#include "explain/cause.h"

bool cause_find(Evidence *evidence, Cause *cause)
{
    *cause = (Cause){.evidence.arena = evidence->arena};
    return false;
}
