/* fuzz.c: the libFuzzer target. The last two bytes of an input pick the options. */
#include "checks.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 2 && !reads_or_refuses(data, size - 2, data[size - 2] | data[size - 1] << 8))
        abort();
    return 0;
}
