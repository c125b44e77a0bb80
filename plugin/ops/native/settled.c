/* Remembers the latest matrices that native code has written, whose rows are sorted. */
#include "ops/native/settled.h"

#include "residency/registry.h"

enum { REMEMBERED = 64 };

/* A matrix's address plus its entries, at a hash of that address. */
static _Atomic uint64_t signatures[REMEMBERED];

void mg_note_settled(const void *matrix, uint64_t entries)
{
    signatures[mg_bucket_of(matrix) % REMEMBERED] = (uintptr_t)matrix + entries;
}

bool mg_is_settled(const void *matrix, uint64_t entries)
{
    return signatures[mg_bucket_of(matrix) % REMEMBERED] == (uintptr_t)matrix + entries ||
           (mg_maybe_tracked(matrix) && mg_record_look(matrix).tracked);
}
