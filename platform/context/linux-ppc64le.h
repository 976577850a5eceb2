// Linux on little-endian 64-bit PowerPC, whose context is the big-endian one's.
#include "linux-ppc64.h"
