/* C<M> = accum(C, A * B), where the mask bounds the result: the core of triangle counts, clustering
 * and k-truss.
 *
 * Any such product is a dot product for each entry of the mask (masked_dots.c). If M, A and B are
 * one undirected graph and only the number of terms matters, that number is the triangles on an
 * edge, and is counted once for both its entries (native/edges.h). */
#include "dispatch/matrix_history.h"
#include "native/edges.h"
#include "ops/native/cast.h"
#include "ops/native/masked.h"
#include "ops/native/semirings.h"
#include "runtime/options.h"

/* Up to this mean length, lines meet in a register in less time than proving symmetry takes. */
enum { SHORT_LINES = 4 };

static bool has_short_lines(const mg_csr *A)
{
    return A->entries <= (uint64_t)SHORT_LINES * A->rows;
}

/* ---- What it supports, and what it costs ---- */

static bool is_idempotent(mg_operator monoid)
{
    return monoid.code == MG_MIN || monoid.code == MG_MAX || monoid.code == MG_ANY;
}

static bool has_semiring(const mg_request *request)
{
    if (request->op.code != MG_PAIR)
        return mg_semiring_find(request, false) >= 0;
    return request->monoid.code == MG_PLUS || is_idempotent(request->monoid);
}

static mg_status supports(const mg_op_task *task)
{
    const mg_request *request = &task->request;
    if (request->kind != MG_MATRIX_PRODUCT || !mg_request_has_bounding_mask(request))
        return MG_NOT_ACCELERATED;
    for (int role = MG_OUTPUT; role <= MG_B; role++) {
        const mg_request_operand *operand = &request->operands[role];
        if (operand->type == MG_OTHER_TYPE && (operand->values_read || role == MG_OUTPUT))
            return MG_UNSUPPORTED_TYPE;
    }
    return has_semiring(request) ? MG_OK : MG_UNSUPPORTED_OPERATOR;
}

/* Whether the lines that meet are both stored, if the factors have the same orientation. GraphBLAS
 * then takes dot products too. Otherwise it forms every term, where this must first transpose. */
static bool meets_stored_lines(const mg_request *request)
{
    return request->operands[MG_A].transposed != request->operands[MG_B].transposed;
}

/* The library at its best, on one thread. The general estimate errs high where lines are short. */
static double least_library_ns(const mg_op_task *task)
{
    const double dot_ns = 4, merge_step_ns = 5, scatter_ns = 12, term_ns = 2;
    if (meets_stored_lines(&task->request))
        return dot_ns * task->work.mask_entries + merge_step_ns * task->work.probes;
    double terms = (double)task->entries[MG_A] * (double)task->entries[MG_B] /
                   ((double)task->request.operands[MG_A].columns + 1);
    bool is_one_graph = task->request.operands[MG_A].handle == task->request.operands[MG_B].handle;
    return scatter_ns * task->work.mask_entries +
           term_ns * (is_one_graph && task->work.probes > terms ? task->work.probes : terms);
}

static mg_status cost(double *serial_ns, const mg_op_task *task)
{
    /* Entries that have values, or that lead to a hub, miss the quick kernels. */
    const double slow_entry_factor = 3, hub_skew = 4;
    const mg_request_operand *operands = task->request.operands, *C = &operands[MG_OUTPUT];
    const double A = (double)task->entries[MG_A], B = (double)task->entries[MG_B];
    const bool has_values = task->request.op.code != MG_PAIR;
    mg_graph_profile graph;
    mg_history_profile(&graph, task->task.matrix, &task->task.view, true);
    *serial_ns = mg_costs.native_line_ns * ((double)C->rows + (double)C->columns + A + B) +
                 mg_costs.native_mask_entry_ns * task->work.mask_entries *
                     (has_values || graph.skew > hub_skew ? slow_entry_factor : 1) +
                 mg_costs.native_probe_ns * task->work.probes * (has_values ? 2 : 1);
    if (!meets_stored_lines(&task->request))
        *serial_ns += mg_costs.native_transpose_entry_ns * B * (has_values ? 2 : 1);
    /* In a forest of stars, the library ends each dot product at its first comparison. The skew
     * of a small matrix is only a guess. */
    const bool is_stars = graph.entries <= 2 * graph.vertices &&
                          (graph.skew > hub_skew || graph.entries < mg_costs.recorded_entries);
    const bool wins = !is_stars && *serial_ns < least_library_ns(task);
    return wins || mg_options.cpu == MG_CPU_NATIVE ? MG_OK : MG_CPU_CHEAPER;
}

/* ---- The operands ---- */

typedef struct {
    mg_native_context *context;
    mg_native_op *op;
    mg_masked_product product;
    bool by_row;
} evaluation;

static bool is_dense(const mg_view *view)
{
    return view->format == MG_BITMAP || view->format == MG_FULL;
}

static mg_status check_views(const mg_native_op *op)
{
    const mg_view *A = op->operands[MG_A].view, *B = op->operands[MG_B].view;
    if (!mg_view_fits_csr(op->operands[MG_MASK].view) || !mg_view_fits_csr(A) ||
        !mg_view_fits_csr(B))
        return MG_UNSUPPORTED_SIZE;
    /* GraphBLAS indexes a dense operand directly, and knows the product of two constant ones. */
    if (A->format == MG_FULL && B->format == MG_FULL)
        return MG_UNSUPPORTED_FORM;
    bool has_full = A->format == MG_FULL || B->format == MG_FULL;
    bool library_wins =
        has_full || (op->request->op.code != MG_PAIR && (is_dense(A) || is_dense(B)));
    return library_wins && mg_options.cpu != MG_CPU_NATIVE ? MG_CPU_CHEAPER : MG_OK;
}

static mg_status read_mask(evaluation *e)
{
    const mg_native_operand *mask = &e->op->operands[MG_MASK];
    mg_csr *M = &e->product.M;
    MG_CHECK(mg_operand_rows(M, e->context, mask));
    size_t bytes = mg_type_bytes(mask->view->type);
    for (uint64_t k = 0; mask->with_values && k < M->entries && k <= M->value_mask; k++)
        if (!mg_mask_allows(M, k, bytes)) {
            e->product.mask_value_bytes = bytes;
            break;
        }
    return MG_OK;
}

/* Gives the rows of A or the columns of B. A symmetric pattern is its own transpose. */
static mg_status read_lines(mg_csr *lines, evaluation *e, mg_role role)
{
    mg_native_operand operand = e->op->operands[role];
    const mg_request_operand *as_given = &e->op->request->operands[role];
    bool columns = role == MG_B;
    operand.with_values &= e->product.sums != NULL;
    if (operand.view->by_column != (columns != as_given->transposed) &&
        (!operand.with_values || operand.view->iso) && !mg_operand_has_columns(&operand)) {
        const mg_edges *edges;
        MG_CHECK(mg_operand_rows(lines, e->context, &operand));
        MG_CHECK(mg_edges_get(&edges, e->context, lines, operand.cache));
        columns ^= edges != NULL;
    }
    return mg_op_lines_as(lines, e->context, &operand, as_given, columns, e->product.type);
}

/* Whether all terms are equal. If so, *term is their value. */
static bool has_constant_term(mg_value *term, const mg_native_op *op)
{
    const mg_operator multiplier = op->request->op;
    mg_value factors[2] = {{0}, {0}};
    mg_cast_array(term, multiplier.output, &(uint32_t){1}, MG_UINT32, 1);
    if (multiplier.code == MG_PAIR)
        return true;
    for (int k = 0; k < 2; k++) {
        const mg_native_operand *operand = &op->operands[MG_A + k];
        if (!operand->with_values)
            continue;
        if (!operand->view->iso || !operand->view->entries)
            return false;
        mg_cast_array(&factors[k], multiplier.input, operand->view->values, operand->view->type, 1);
    }
    *term =
        mg_multiply(mg_semiring_at(mg_semiring_find(op->request, false)), factors[0], factors[1]);
    return true;
}

static bool is_one(mg_value x, mg_type type)
{
    mg_value one;
    mg_cast_array(&one, type, &(uint32_t){1}, MG_UINT32, 1);
    return memcmp(&x, &one, mg_type_bytes(type)) == 0;
}

/* ---- One undirected graph ---- */

typedef struct {
    uint32_t *counts;
    const uint32_t *support, *edge_of;
} spreading;

static void spread_chunk(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const spreading s = *(const spreading *)context;
    for (uint64_t entry = first; entry < end; entry++)
        s.counts[entry] = s.support[s.edge_of[entry]];
}

/* The position of vertex v's self loop, if it has one. */
static bool find_loop(uint64_t *entry, const mg_csr *G, const mg_edges *edges, uint32_t v)
{
    *entry = mg_row_start(G, v) + mg_row_length(&edges->lower, v);
    return *entry < mg_row_start(G, v + 1) && mg_neighbor(G, *entry) == v;
}

/* A self loop at v adds a term to each edge of v, and has one itself for each entry of v's row. */
static mg_status count_on_edges(evaluation *e, const mg_edges *edges)
{
    const mg_csr *G = &e->product.M;
    mg_block *mark = e->context->memory.scratch;
    uint32_t *support = mg_scratch_array(&e->context->memory, edges->lower.entries + 1, 4);
    MG_CHECK(e->context->memory.status);
    MG_CHECK(mg_count_support(support, e->context, G, edges));
    uint64_t loop;
    for (uint32_t v = 0; edges->loops && v < G->rows; v++)
        if (find_loop(&loop, G, edges, v))
            for (uint64_t entry = mg_row_start(G, v); entry < mg_row_start(G, v + 1); entry++)
                support[edges->edge_of[entry]]++;
    mg_team_for(e->context->team, G->entries, mg_vertex_grain(), spread_chunk,
                &(spreading){e->product.counts, support, edges->edge_of});
    for (uint32_t v = 0; edges->loops && v < G->rows; v++)
        if (find_loop(&loop, G, edges, v))
            e->product.counts[loop] = mg_row_length(G, v);
    mg_scratch_rewind(&e->context->memory, mark);
    return MG_OK;
}

static bool may_count_on_edges(const evaluation *e)
{
    const mg_request_operand *operands = e->op->request->operands;
    const mg_csr *M = &e->product.M;
    return !e->product.sums && !e->product.mask_value_bytes &&
           operands[MG_A].handle == operands[MG_MASK].handle &&
           operands[MG_B].handle == operands[MG_MASK].handle &&
           (!has_short_lines(M) ||
            e->op->task->work.probes > (double)(M->entries * 2 * SHORT_LINES));
}

/* ---- Any operands ---- */

typedef struct {
    uint16_t *columns;
    mg_csr B;
} shortening;

static void shorten_chunk(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const shortening s = *(const shortening *)context;
    for (uint64_t entry = first; entry < end; entry++)
        s.columns[entry] = (uint16_t)mg_neighbor(&s.B, entry);
}

static mg_status shorten_columns(mg_masked_product *p, mg_native_context *context)
{
    shortening s = {mg_uncleared_array(&context->memory, p->right.entries, 2), p->right};
    MG_CHECK(context->memory.status);
    mg_team_for(context->team, s.B.entries, 4 * mg_vertex_grain(), shorten_chunk, &s);
    p->right_in_16_bits = s.columns;
    return MG_OK;
}

static mg_status count_by_dots(evaluation *e)
{
    enum { READS_TO_REPAY_NARROWING = 8 };
    const double probes = e->op->task->work.probes;
    mg_masked_product *p = &e->product;
    const mg_role left = e->by_row ? MG_A : MG_B, right = e->by_row ? MG_B : MG_A;
    MG_CHECK(read_lines(&p->left, e, left));
    MG_CHECK(read_lines(&p->right, e, right));
    p->reads_left = e->op->operands[left].with_values;
    p->reads_right = e->op->operands[right].with_values;
    p->semirings[0] = mg_semiring_find(e->op->request, !e->by_row);
    p->semirings[1] = mg_semiring_find(e->op->request, e->by_row);
    const bool repays_copy =
        probes > (double)(mg_threshold(READS_TO_REPAY_NARROWING) * p->right.entries);
    if (repays_copy && !p->sums && p->right.columns <= UINT16_MAX) {
        MG_CHECK(shorten_columns(p, e->context));
    } else if (repays_copy) {
        bool same = p->left.indices == p->right.indices;
        MG_CHECK(mg_csr_narrow(&p->right, e->context));
        p->left.indices = same ? p->right.indices : p->left.indices;
        p->left.stride = same ? 1 : p->left.stride;
    }
    p->has_short_lines = !p->sums && !p->mask_value_bytes && has_short_lines(&p->M) &&
                         has_short_lines(&p->left) && has_short_lines(&p->right);
    if (p->has_short_lines && p->left.stride != p->right.stride) {
        MG_CHECK(mg_csr_narrow(&p->left, e->context));
        MG_CHECK(mg_csr_narrow(&p->right, e->context));
    }
    p->searches = !p->sums && !p->mask_value_bytes && mg_native_has_avx512();
    return mg_masked_dots(e->context, p);
}

static mg_status compute(mg_native_context *context, mg_native_op *op)
{
    MG_CHECK(check_views(op));
    evaluation e = {context, op, .by_row = !op->operands[MG_MASK].view->by_column};
    mg_masked_product *p = &e.product;
    p->type = op->type = (mg_type)op->request->monoid.output;
    op->is_masked = true;
    MG_CHECK(read_mask(&e));

    /* GraphBLAS too gives an iso result for equal terms and an idempotent monoid. */
    mg_value term;
    bool is_constant = has_constant_term(&term, op);
    bool iso = is_constant && is_idempotent(op->request->monoid);
    p->counts = mg_scratch_array(&context->memory, p->M.entries, sizeof *p->counts);
    if (!iso && !(is_constant && is_one(term, p->type)))
        p->sums = mg_scratch_array(&context->memory, p->M.entries, mg_type_bytes(p->type));
    MG_CHECK(context->memory.status);

    const mg_edges *edges = NULL;
    if (may_count_on_edges(&e))
        MG_CHECK(mg_edges_get(&edges, context, &p->M, op->operands[MG_MASK].cache));
    e.by_row = edges ? !op->output_by_column : e.by_row; /* a symmetric result is either */
    MG_CHECK(edges ? count_on_edges(&e, edges) : count_by_dots(&e));
    return mg_masked_compact(context, p, iso ? &term : NULL, e.by_row);
}

const mg_native_op_form mg_native_masked_product = {
    .supports = supports, .cost = cost, .compute = compute};
