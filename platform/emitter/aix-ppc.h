// AIX on PowerPC, in 32 or 64 bits.
#include "powerpc-descriptors.h"
