/* C<M> = accum(C, tril(A, k)) and the same with triu, with which most triangle counts begin.
 *
 * Each stored line of the result is a prefix or a suffix of A's. One pass finds where each line is
 * cut, and a second copies. Most lines of a graph are short, and loops over them would mispredict
 * their ends, so both passes take a window of fixed width first. */
#include "host/settings.h"
#include "ops/native/cast.h"
#include "runtime/options.h"

enum { WINDOW = 8, AHEAD = 256 };

typedef struct {
    mg_csr A;
    int64_t shift; /* line r is cut before its first index that is at least r + shift */
    bool keeps_prefix;
    size_t value_bytes; /* 0 if A is iso */
    mg_result_rows T;
} selection;

static mg_status supports(const mg_op_task *task)
{
    const mg_request *request = &task->request;
    if (request->combination != MG_SELECTION || !mg_selects_triangle(request->op) ||
        task->on_vectors)
        return MG_NOT_ACCELERATED;
    return request->operands[MG_A].type == MG_OTHER_TYPE ||
                   request->operands[MG_OUTPUT].type == MG_OTHER_TYPE
               ? MG_UNSUPPORTED_TYPE
               : MG_OK;
}

/* A mask, an accumulator or a cast would take the library as long again. So would narrowing the
 * result's indices, which version 10 stores in 32 bits. */
static mg_status cost(double *serial_ns, const mg_op_task *task)
{
    const mg_request *request = &task->request;
    const mg_request_operand *A = &request->operands[MG_A];
    const bool is_plain = !mg_request_is_masked(request) && !request->accum.code &&
                          A->type == request->operands[MG_OUTPUT].type;
    *serial_ns = ((double)task->entries[MG_A] + (double)A->rows + (double)A->columns) *
                 mg_costs.native_line_ns;
    return (is_plain && !mg_has_narrow_indices()) || mg_options.cpu == MG_CPU_NATIVE
               ? MG_OK
               : MG_CPU_CHEAPER;
}

MG_SPECIALIZED void count_lines(selection s, uint64_t first, uint64_t end, uint64_t stride)
{
    s.A.stride = stride;
    for (uint64_t line = first; line < end; line++) {
        const uint64_t start = mg_row_start(&s.A, line), last = mg_row_start(&s.A, line + 1);
        const int64_t wanted = (int64_t)line + s.shift;
        const uint32_t cut = wanted < 0 ? 0 : wanted > s.A.columns ? s.A.columns : (uint32_t)wanted;
        mg_prefetch_entry(&s.A, start + AHEAD);
        mg_prefetch_entry(&s.A, start + AHEAD + WINDOW);
        uint64_t before = 0;
        const bool has_window = start + WINDOW <= s.A.entries;
        for (uint64_t k = 0; has_window && k < WINDOW; k++)
            before += (start + k < last) & (mg_neighbor(&s.A, start + k) < cut);
        if (!has_window || before == WINDOW)
            before = mg_seek_column(&s.A, start + before, last, cut) - start;
        s.T.offsets[line] = s.keeps_prefix ? before : last - start - before;
    }
}

static void count_kept(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const selection *s = context;
    if (s->A.stride == 1)
        count_lines(*s, first, end, 1);
    else
        count_lines(*s, first, end, 2);
}

/* A window may pass the end of its line, where the next line overwrites it. */
MG_SPECIALIZED void copy_lines(selection s, uint64_t first, uint64_t end, size_t value_bytes)
{
    const uint64_t limit = s.T.offsets[end];
    for (uint64_t line = first; line < end; line++) {
        uint64_t to = s.T.offsets[line], left = s.T.offsets[line + 1] - to;
        uint64_t from =
            s.keeps_prefix ? mg_row_start(&s.A, line) : mg_row_start(&s.A, line + 1) - left;
        if (s.A.stride == 2 && to + WINDOW <= limit && from + WINDOW <= s.A.entries) {
            memcpy(s.T.indices + to, s.A.indices + 2 * from, WINDOW * sizeof *s.T.indices);
            if (value_bytes)
                memcpy((char *)s.T.values + to * value_bytes,
                       (const char *)s.A.values + from * value_bytes, WINDOW * value_bytes);
            if (left <= WINDOW)
                continue;
        }
        if (s.A.stride == 2 && left)
            memcpy(s.T.indices + to, s.A.indices + 2 * from, left * sizeof *s.T.indices);
        for (uint64_t k = 0; s.A.stride == 1 && k < left; k++)
            s.T.indices[to + k] = s.A.indices[from + k];
        if (value_bytes && left)
            memcpy((char *)s.T.values + to * value_bytes,
                   (const char *)s.A.values + from * value_bytes, left * value_bytes);
    }
}

static void copy_kept(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const selection *s = context;
    if (s->value_bytes == 8)
        copy_lines(*s, first, end, 8);
    else if (s->value_bytes == 4)
        copy_lines(*s, first, end, 4);
    else if (s->value_bytes)
        copy_lines(*s, first, end, 1);
    else
        copy_lines(*s, first, end, 0);
}

/* Whether lines are short, and vary in length. Otherwise the library's plain loops are quicker. */
static bool has_ragged_lines(const mg_csr *A)
{
    enum { SAMPLES = 64, LONG_LINE = 32 };
    if (A->rows <= SAMPLES || A->entries > (uint64_t)LONG_LINE * A->rows)
        return false;
    unsigned changes = 0;
    for (uint64_t k = 0; k < SAMPLES; k++) {
        const uint64_t line = mg_sampled_entry(A->rows - 1, k, SAMPLES);
        changes += mg_row_length(A, line) != mg_row_length(A, line + 1);
    }
    return changes > SAMPLES / 2;
}

static mg_status compute(mg_native_context *context, mg_native_op *op)
{
    const int64_t farthest = INT64_C(1) << 60; /* of the diagonals that a matrix can have */
    const mg_request_operand *given = op->request->operands;
    const mg_view *view = op->operands[MG_A].view;
    const bool by_row = view->by_column == given[MG_A].transposed;
    const bool is_forced = mg_options.cpu == MG_CPU_NATIVE;
    int64_t k;
    mg_cast_array(&k, MG_INT64, &given[MG_B].word, given[MG_B].type, 1);
    MG_CHECK(mg_view_fits_csr(view) && -farthest < k && k < farthest ? MG_OK : MG_UNSUPPORTED_SIZE);
    /* Another format or orientation would have to be converted. */
    const bool is_as_stored = view->format == MG_SPARSE && by_row != op->output_by_column;
    MG_CHECK(is_as_stored || is_forced ? MG_OK : MG_CPU_CHEAPER);

    /* tril keeps j - i <= k, which is j < i + k + 1 in row i, and i >= j - k in column j. */
    const size_t bytes = mg_type_bytes(view->type);
    selection s = {.keeps_prefix = (op->request->op.code == MG_LE) == by_row,
                   .value_bytes = view->iso ? 0 : bytes};
    s.shift = (by_row ? k : -k) + s.keeps_prefix;
    MG_CHECK(mg_operand_rows(&s.A, context, &op->operands[MG_A]));
    MG_CHECK(is_forced || has_ragged_lines(&s.A) ? MG_OK : MG_CPU_CHEAPER);
    s.T.offsets = mg_result_offsets(context, 0, s.A.rows, by_row);
    MG_CHECK(context->memory.status);
    mg_team_for_rows(context->team, &s.A, count_kept, &s);
    s.T = mg_result_entries(context, 0, mg_prefix_sum(context->team, s.T.offsets, s.A.rows), bytes,
                            view->iso);
    MG_CHECK(context->memory.status);
    mg_team_for_rows(context->team, &s.A, copy_kept, &s);
    if (view->iso && view->entries)
        memcpy(s.T.values, view->values, bytes);
    op->type = view->type;
    return MG_OK;
}

const mg_native_op_form mg_native_triangle = {
    .supports = supports, .cost = cost, .compute = compute};
