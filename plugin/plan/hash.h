/* hash.h: xxHash, inlined so that the planner links nothing but libc. */
#ifndef MG_PLAN_HASH_H
#define MG_PLAN_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#endif
