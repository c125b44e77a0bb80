/* math.cuh: the operators that call the maths library.
 *
 * All work in FP64, so there is one copy of each, and an FP32 result is rounded only once. CUDA's
 * library is not the host's, so an FP64 result may differ from the CPU's in its last bits. */
#ifndef MG_MATH_CUH
#define MG_MATH_CUH

#include "backend/values.h"
#include "device.cuh"

/* Unlike C's, GraphBLAS's power of a NaN or to a NaN is always NaN. A square is exact. */
MG_DEVICE double mg_power(double x, double y)
{
    return isnan(x) || isnan(y) ? x + y : y == 2 ? x * x : pow(x, y);
}

/* For a code of which mg_is_math holds. A test gives 0 or 1. */
MG_DEVICE_CALL double mg_math(u32 code, double x, double y)
{
    switch (code) {
#define MG_MATH_CASE(name, function)                                                               \
    case MG_##name:                                                                                \
        return function(x);
        MG_ROUNDING_FUNCTIONS(MG_MATH_CASE)
        MG_INEXACT_FUNCTIONS(MG_MATH_CASE)
    case MG_SIGNUM:
        return isnan(x) ? x : (x > 0) - (x < 0);
    case MG_ISNAN:
        return isnan(x) ? 1 : 0;
    case MG_ISINF:
        return isinf(x) ? 1 : 0;
    case MG_ISFINITE:
        return isfinite(x) ? 1 : 0;
    default:
        return mg_power(x, y);
    }
}

#endif
