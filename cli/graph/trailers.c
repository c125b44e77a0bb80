/* trailers.c: checks that a compressed file is whole. libarchive takes a damaged header of a later
 * stream for the end of the file, and never compares gzip's checksums. Nor does it say where one of
 * a gzip file's members ends. So the 8 bytes before everything that looks like a header are kept,
 * and tried when the output reaches the length that they give. Matches must cover all output. */
#include "load.h"

#include <zlib.h>

static void add_pending(mg_trailers *check, uint64_t trailer)
{
    if (trailer >> 32 && check->count < MG_MAX_TRAILERS)
        check->pending[check->count++] = trailer;
}

void mg_trailers_see_input(mg_trailers *check, const char *bytes, size_t size)
{
    uint64_t older = check->window[0], newer = check->window[1];
    for (size_t i = 0; i < size; i++) {
        older = older >> 8 | newer << 56;
        newer = newer >> 8 | (uint64_t)(unsigned char)bytes[i] << 56;
        if (bytes[i]) {
            check->last_nonzero = check->seen + i + 1;
            check->tail = newer;
        }
        /* A header starts with 1f 8b 08, and flags whose top three bits are 0. */
        if ((newer & 0xe0ffffff) == 0x088b1f && check->gzip)
            add_pending(check, older);
    }
    check->window[0] = older;
    check->window[1] = newer;
    check->seen += size;
}

/* Ends the current member if a pending trailer is its own. Returns how far, at most `most`, the
 * output may go on before one could be. */
static size_t match_pending(mg_trailers *check, size_t most)
{
    for (size_t i = 0; i < check->count; i++)
        if (check->pending[i] == ((uint64_t)check->length << 32 | check->crc)) {
            check->pending[i] = check->pending[--check->count];
            check->crc = check->length = 0;
        }
    for (size_t i = 0; i < check->count; i++) {
        const uint32_t ahead = (uint32_t)(check->pending[i] >> 32) - check->length;
        most = ahead > 0 && ahead < most ? ahead : most;
    }
    return most;
}

void mg_trailers_see_output(mg_trailers *check, const char *bytes, size_t size)
{
    for (size_t step; check->gzip && (step = match_pending(check, size)) > 0; size -= step) {
        check->crc = (uint32_t)crc32(check->crc, (const Bytef *)bytes, (uInt)step);
        check->length += (uint32_t)step;
        bytes += step;
    }
}

bool mg_trailers_agree(mg_trailers *check, uint64_t consumed)
{
    if (consumed < check->last_nonzero) /* only zeros may pad a file */
        return false;
    const uint64_t zeros = consumed - check->last_nonzero;
    check->count = MIN(check->count, MG_MAX_TRAILERS - 1);
    add_pending(check, zeros < 8 ? check->tail >> 8 * zeros : 0);
    mg_trailers_see_output(check, "", 0);
    return check->length == 0;
}
