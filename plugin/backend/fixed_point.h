/* fixed_point.h: the unit of PageRank's sums.
 *
 * Integer addition is associative, so a sum of terms that were each rounded to a whole number of
 * units has the same bits in any order. Nothing else is rounded: a sum of d terms is within d / 2
 * units of the exact one. This suits only terms that are not negative and whose total is known,
 * which is why other floating-point products do not use it. */
#ifndef MG_FIXED_POINT_H
#define MG_FIXED_POINT_H

#include "backend/values.h"

/* The units in 1, for `entries` terms that total about 1, where every row's sum is then added to at
 * least `least_addend`. It is a power of two, so scaling by it is exact. Up to its limit of 2^56,
 * which lets a sum reach 128, it is the smallest for which:
 *
 *   - the errors of all the rows total at most 2^-26;
 *   - a row of d terms is off by at most d * 2^-27 * least_addend.
 *
 * A larger one would be more exact but slower, since row blocks carry past 32 bits through global
 * memory. Where the first rule decides, at most one term in 64 carries. */
MG_EVERYWHERE float mg_fixed_point_scale(uint64_t entries, double least_addend)
{
    double scale = 0x1p26;
    while (scale < 0x1p56 && (scale < 0x1p25 * (double)entries || scale * least_addend < 0x1p26))
        scale *= 2;
    return (float)scale;
}

#endif
