/* batch.h: flattens the short rows of a frontier into one list of entries.
 *
 * A loop over a row of one to four entries mispredicts its end about once a row, which on a road
 * network costs more than the entries do. Listing a row always writes four elements and advances by
 * its length, and the list is then read in one long loop. */
#ifndef MG_NATIVE_BATCH_H
#define MG_NATIVE_BATCH_H

#include <stdint.h>

enum {
    MG_SHORT_ROW = 4,
    MG_BATCH_ROWS = 128, /* that a batch can hold */
    MG_BATCH_ENTRIES = MG_BATCH_ROWS * MG_SHORT_ROW
};

typedef struct {
    uint64_t entry[MG_BATCH_ENTRIES];
    uint32_t row[MG_BATCH_ENTRIES]; /* whatever the caller knows the entry's row by */
} mg_batch;

/* Adds a short row to a batch of `count` entries, and returns the new count. */
static inline uint64_t mg_batch_add(mg_batch *batch, uint64_t count, uint32_t row, uint64_t first,
                                    uint64_t end)
{
    for (unsigned i = 0; i < MG_SHORT_ROW; i++) {
        batch->entry[count + i] = first + i;
        batch->row[count + i] = row;
    }
    return count + (end - first);
}

#endif
