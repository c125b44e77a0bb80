/* w<m> = accum(w, the sum of each column of A), if A is stored by row; and the same for the rows of
 * one that is stored by column. It gives in-degrees and column norms.
 *
 * Rows play no part, so each thread adds a range of the entries into a dense vector of its own, and
 * those are then added in order. Sums along the stored rows stay with the library. */
#include "host/settings.h"
#include "ops/native/form.h"
#include "ops/native/semirings.h"
#include "ops/native/settled.h"
#include "ops/native/vectors.h"
#include "runtime/options.h"

typedef struct {
    mg_csr A;
    mg_opcode add;
    mg_type type;
    uint64_t parts;
    mg_dense_result vectors[MG_MAX_THREADS]; /* of each part; the first is the result */
} summing;

static mg_status supports(const mg_op_task *task)
{
    const mg_request *request = &task->request;
    const uint8_t add = request->monoid.code;
    if (request->kind != MG_ROW_REDUCTION)
        return MG_NOT_ACCELERATED;
    if (request->operands[MG_A].type != request->monoid.output ||
        request->operands[MG_OUTPUT].type == MG_OTHER_TYPE)
        return MG_UNSUPPORTED_TYPE;
    return add == MG_PLUS || add == MG_MIN || add == MG_MAX ? MG_OK : MG_UNSUPPORTED_OPERATOR;
}

/* Floating-point sums stay in one part, and so in the order of the rows on any number of threads.
 * Markov clustering, for one, finds other clusters if they are rounded differently. */
static uint64_t count_parts(const mg_op_task *task, uint64_t threads)
{
    enum { ENTRIES_TO_REPAY_A_COLUMN = 4 };
    const mg_request_operand *A = &task->request.operands[MG_A];
    if (task->request.monoid.code == MG_PLUS && mg_type_is_float(A->type))
        return 1;
    const uint64_t wanted = task->entries[MG_A] / ENTRIES_TO_REPAY_A_COLUMN / (A->rows + 1) + 1;
    return wanted < threads ? wanted : threads;
}

/* The library passes over what a mask forbids, and adds up a jumbled matrix as it is. The time
 * counts the threads that have no part, since the dispatcher divides it among all. */
static mg_status cost(double *serial_ns, const mg_op_task *task)
{
    const mg_request_operand *A = &task->request.operands[MG_A];
    if (mg_is_stored_by_column(A->handle) == A->transposed)
        return MG_UNSUPPORTED_FORM; /* the sums run along the stored rows */
    const uint64_t entries = task->entries[MG_A], threads = (uint64_t)mg_host_threads();
    const bool wins = !mg_request_is_masked(&task->request) && entries >= A->rows &&
                      mg_is_settled(A->handle, entries);
    *serial_ns = ((double)entries + (double)A->rows) * mg_costs.native_line_ns / 2 *
                 (double)threads / (double)count_parts(task, threads);
    return wins || mg_options.cpu == MG_CPU_NATIVE ? MG_OK : MG_CPU_CHEAPER;
}

MG_SPECIALIZED void add_into(mg_dense_result t, uint64_t j, mg_value x, mg_opcode add, mg_type type)
{
    mg_store(type, t.values, j, mg_apply(add, type, mg_load(type, t.values, j), x));
}

MG_SPECIALIZED void add_part(const summing *s, uint64_t part, mg_opcode add, mg_type type)
{
    const mg_csr A = s->A;
    const mg_dense_result t = s->vectors[part];
    memset(t.present, 0, A.columns);
    for (uint64_t j = 0; j < A.columns; j++)
        mg_store(type, t.values, j, mg_identity(add, type));
    const uint64_t end = A.entries * (part + 1) / s->parts;
    for (uint64_t e = A.entries * part / s->parts; e < end; e++) {
        const uint32_t j = mg_neighbor(&A, e);
        add_into(t, j, mg_load(type, A.values, e), add, type);
        t.present[j] = 1;
    }
}

static void add_parts(void *context, uint64_t part, uint64_t end, unsigned thread)
{
    (void)end, (void)thread;
    const summing *s = context;
#define ADD_PART(type)                                                                             \
    (s->add == MG_PLUS  ? add_part(s, part, MG_PLUS, MG_##type)                                    \
     : s->add == MG_MIN ? add_part(s, part, MG_MIN, MG_##type)                                     \
                        : add_part(s, part, MG_MAX, MG_##type))
    MG_BY_TYPE(s->type, ADD_PART)
}

static void join_parts(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const summing *s = context;
    const mg_dense_result t = s->vectors[0];
    for (uint64_t part = 1; part < s->parts; part++) {
        const mg_dense_result other = s->vectors[part];
        for (uint64_t j = first; j < end; j++) {
            add_into(t, j, mg_load(s->type, other.values, j), s->add, s->type);
            t.present[j] |= other.present[j];
        }
    }
}

/* Whether consecutive entries are often in one column, as in a star. Each addition then waits for
 * the one before, and the library is the quicker. */
static bool repeats_columns(const mg_csr *A)
{
    enum { SAMPLES = 64 };
    unsigned repeats = 0;
    for (uint64_t k = 0; k < SAMPLES && A->entries > SAMPLES; k++) {
        const uint64_t entry = mg_sampled_entry(A->entries - 1, k, SAMPLES);
        repeats += mg_neighbor(A, entry) == mg_neighbor(A, entry + 1);
    }
    return repeats > SAMPLES / 4;
}

static mg_status compute(mg_native_context *context, mg_native_op *op)
{
    const mg_view *view = op->operands[MG_A].view;
    if (view->iso || view->format > MG_SPARSE || !view->entries)
        return MG_UNSUPPORTED_FORM;
    MG_CHECK(mg_view_fits_csr(view) ? MG_OK : MG_UNSUPPORTED_SIZE);
    summing s = {.add = (mg_opcode)op->request->monoid.code, .type = view->type};
    MG_CHECK(mg_operand_rows(&s.A, context, &op->operands[MG_A]));
    MG_CHECK(mg_options.cpu == MG_CPU_NATIVE || !repeats_columns(&s.A) ? MG_OK : MG_CPU_CHEAPER);

    const uint64_t n = s.A.columns;
    s.parts = count_parts(op->task, mg_team_size(context->team));
    s.vectors[0] = mg_dense_result_new(context, n, s.type, false, false);
    for (uint64_t part = 1; part < s.parts; part++)
        s.vectors[part] =
            (mg_dense_result){mg_uncleared_array(&context->memory, n, 1),
                              mg_uncleared_array(&context->memory, n, mg_type_bytes(s.type))};
    MG_CHECK(context->memory.status);
    mg_team_for(context->team, s.parts, 1, add_parts, &s);
    mg_team_for(context->team, s.parts > 1 ? n : 0, mg_vertex_grain(), join_parts, &s);
    op->type = s.type;
    return mg_dense_result_finish(context, n, s.type, mg_count_present(s.vectors[0].present, n));
}

const mg_native_op_form mg_native_column_sums = {
    .supports = supports, .cost = cost, .compute = compute};
