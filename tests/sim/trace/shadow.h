/* shadow.h: the race detector's record of the latest accesses to each location. */
#ifndef MGSIM_SHADOW_H
#define MGSIM_SHADOW_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t time;   /* of the race detector's clock; 0 for no access */
    uint32_t thread; /* block * 1024 + thread */
    uint32_t site;
} mgsim_record;

/* Plain stores must be ordered with each other, so the latest stands for all, and any read-only
 * load stands for the rest. The other kinds may be concurrent: each pair holds the latest, and an
 * earlier one that is not ordered before it. */
typedef struct {
    mgsim_record store, read_only_load;
    mgsim_record loads[2], racy_loads[2], racy_writes[2];
} mgsim_cell;

/* The cell for an address, or NULL if the host is out of memory. It covers *bytes: an aligned word
 * of 4, or a single byte once its page has had an access that is not of `whole_words`. */
mgsim_cell *mgsim_shadow_at(uintptr_t address, bool whole_words, uint32_t *bytes);

uint64_t mgsim_shadow_bytes(void);
void mgsim_shadow_clear(void);

#endif
