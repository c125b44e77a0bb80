/* trailers.h: two checks of a compressed stream that libarchive leaves out. It takes a damaged
 * header of a later stream for the end of the file, and it never compares gzip's checksums. */
#ifndef MG_GRAPH_TRAILERS_H
#define MG_GRAPH_TRAILERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MG_MAX_TRAILERS = 1 << 13 };

/* Starts zeroed, but for `gzip`. A gzip trailer is 8 bytes: length << 32 | CRC-32. */
typedef struct {
    bool gzip;
    uint64_t seen, last_nonzero; /* counts of input bytes: all, and up to the last that is not 0 */
    uint64_t window[2], tail;    /* the last 16 bytes, and the last 8 up to last_nonzero */
    uint32_t crc, length;        /* of the output since the last trailer that matched */
    size_t count;
    uint64_t pending[MG_MAX_TRAILERS]; /* what stood before each apparent gzip header */
} mg_trailers;

void mg_trailers_see_input(mg_trailers *check, const char *bytes, size_t size);
void mg_trailers_see_output(mg_trailers *check, const char *bytes, size_t size);

/* Call when all has been seen. `consumed` is how much of the input the decompressor used. */
bool mg_trailers_agree(mg_trailers *check, uint64_t consumed);

#endif
