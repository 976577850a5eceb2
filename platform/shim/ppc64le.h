// Little-endian 64-bit PowerPC.
#include "ppc64.h"
