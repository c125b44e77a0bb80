/* fuzz.c: the libFuzzer target. The last byte of an input picks the options. */
#include "checks.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0 && !reads_or_refuses(data, size - 1, data[size - 1]))
        abort();
    return 0;
}
