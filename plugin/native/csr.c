/* Divides the rows of a matrix among threads, by their entries, and narrows its indices. */
#include "native/csr.h"

uint32_t mg_row_at_work(const mg_csr *A, uint64_t work)
{
    uint64_t first = 0, end = A->rows;
    while (first < end) {
        uint64_t middle = first + (end - first) / 2;
        if (mg_row_start(A, middle) + middle * MG_ROW_WORK < work)
            first = middle + 1;
        else
            end = middle;
    }
    return (uint32_t)first;
}

typedef struct {
    const mg_csr *A;
    mg_loop_body *body;
    void *context;
} row_loop;

static void run_rows(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    const row_loop *loop = context;
    loop->body(loop->context, mg_row_at_work(loop->A, first), mg_row_at_work(loop->A, end), thread);
}

void mg_team_for_rows(mg_thread_team *team, const mg_csr *A, mg_loop_body *body, void *context)
{
    uint64_t work = mg_graph_work(A), least = mg_threshold(16 << 10);
    uint64_t grain = work / mg_team_size(team) / 32;
    mg_team_for(team, work, grain < least ? least : grain, run_rows, &(row_loop){A, body, context});
}

void mg_team_for_few_rows(mg_thread_team *team, const mg_csr *A, mg_loop_body *body, void *context)
{
    mg_team_for(team, mg_graph_work(A), mg_threshold(8 << 10), run_rows,
                &(row_loop){A, body, context});
}

typedef struct {
    uint32_t *narrow;
    const mg_index_half *wide;
} narrowing;

static void narrow_chunk(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const narrowing n = *(const narrowing *)context;
    for (uint64_t e = first; e < end; e++)
        n.narrow[e] = n.wide[2 * e];
}

mg_status mg_csr_narrow(mg_csr *A, mg_native_context *context)
{
    if (A->stride == 1)
        return MG_OK;
    narrowing n = {mg_uncleared_array(&context->memory, A->entries, sizeof *n.narrow), A->indices};
    MG_CHECK(context->memory.status);
    mg_team_for(context->team, A->entries, 4 * mg_vertex_grain(), narrow_chunk, &n);
    A->indices = n.narrow;
    A->stride = 1;
    return MG_OK;
}
