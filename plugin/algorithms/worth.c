#include "algorithms/worth.h"

#include "device/transfer.h"

/* Until a call has been seen, the device is credited with no more than this. */
static const double ASSUMED_SPEEDUP = 8;

/* Nanoseconds for a unit of work, on the CPU and on the device; 0 until seen. */
static _Atomic double rates[MGrB_ANALYSIS_CHAIN][2];

static double work_of(const mg_call *call, uint64_t entries)
{
    return (double)(entries + call->vertices) *
           (double)(call->source_count ? call->source_count : 1);
}

void mg_call_observe(const mg_call *call, uint64_t entries, bool on_device, uint64_t nanoseconds)
{
    _Atomic double *rate = &rates[call->algorithm->analysis][on_device];
    double seen = (double)nanoseconds / work_of(call, entries), before = *rate;
    *rate = before > 0 ? (before + seen) / 2 : seen;
}

mg_status mg_call_worth(const mg_call *call, mg_mirror *mirror)
{
    _Atomic double *rate = rates[call->algorithm->analysis];
    double work = work_of(call, mirror->view.entries);
    double cpu_ns = work * (rate[0] > 0 ? rate[0] : call->algorithm->cpu_ns / mg_host_threads());
    double gain_ns = cpu_ns - (rate[1] > 0 ? work * rate[1] : cpu_ns / ASSUMED_SPEEDUP);
    if (gain_ns <= 0) {
        rate[1] = rate[1] * 0.99; /* so that one slow call does not decide for ever */
        return MG_CPU_CHEAPER;
    }

    /* The matrix goes up once what the device would have saved covers the trip, and as much again
     * for the layouts that are built there. */
    mirror->account.forgone_by_algorithms_ns += gain_ns;
    MG_CHECK(mg_device_request(cpu_ns));
    uint64_t missing = mg_mirror_missing_bytes(mirror, mg_uploaded_layouts(call));
    if (mirror->account.forgone_by_algorithms_ns < 2 * mg_transfer_ns(missing))
        return MG_CPU_CHEAPER;
    mirror->account.forgone_by_algorithms_ns = 0;
    return MG_OK;
}

static bool dies_out(const mg_view *view, uint64_t source)
{
    enum { LIMIT = 256, BUCKETS = 4 * LIMIT };
    uint64_t queue[LIMIT] = {source};
    uint16_t seen[BUCKETS] = {0}; /* a place in the queue, plus one */
    size_t count = 1;
    seen[queue[0] * 40503 % BUCKETS] = 1;
    for (size_t head = 0; head < count; head++) {
        uint64_t entry, end;
        for (mg_view_row(&entry, &end, view, queue[head]); entry < end; entry++) {
            uint64_t vertex = mg_integer(view->indices, entry), at = vertex * 40503 % BUCKETS;
            while (seen[at] && queue[seen[at] - 1] != vertex)
                at = (at + 1) % BUCKETS;
            if (seen[at])
                continue;
            if (count == LIMIT)
                return false;
            queue[count++] = vertex;
            seen[at] = (uint16_t)count;
        }
    }
    return true;
}

bool mg_reach_is_tiny(const mg_call *call, const mg_view *view)
{
    if (view->format > MG_SPARSE || (view->by_column && !call->symmetric))
        return false;
    for (size_t i = 0; i < call->source_count; i++)
        if (!dies_out(view, call->sources[i]))
            return false;
    return true;
}
