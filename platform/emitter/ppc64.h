// Big-endian 64-bit PowerPC, ELFv1.
#include "powerpc-descriptors.h"
