/* The dot products of T<M> = A*B, each in about the time of the shorter of its two "lines": a row
 * of A and a column of B.
 *
 * Line i of the left operand is marked (native/marks.h), and for each (i, j) in the mask, line j of
 * the right operand is scanned. Where line j is much the longer, the entry is put off. A second
 * pass takes those entries by j, with the operands exchanged. */
#include "native/bands.h"
#include "native/marks.h"
#include "ops/native/masked.h"
#include "ops/native/semirings.h"

#define PUT_OFF UINT32_MAX /* in place of a count */

enum {
    /* What the second pass costs, in look-ups: for each entry, and for each line if it runs. */
    PUT_OFF_COST = 128,
    SECOND_PASS_COST = 32,
    BATCH = 256
};

/* A thread's copy of the marked line. */
typedef struct {
    uint8_t *marks;
    void *values; /* by column */
} dense_line;

/* Sets sums[place] to the sum of the terms of entries [first, end) of B, and gives their number. */
typedef uint32_t dot_product(void *sums, uint64_t place, dense_line line, const mg_csr *B,
                             uint64_t first, uint64_t end);

typedef struct {
    const mg_masked_product *product;
    /* In the second pass, the value of entry (j, i) is its position within line i of the mask. */
    mg_csr wanted, marked, scanned;
    dot_product *dot;          /* NULL if only the counts are wanted */
    size_t marked_value_bytes; /* 0 if they are not read */
    mg_thread_arrays marks, values;
    uint64_t put_off_cost;
    uint64_t *put_off; /* for each line of the mask: a count, and then an offset */
    atomic_bool any_put_off;
    _Atomic int64_t slack; /* in look-ups; see is_out_of_slack */
    uint32_t *put_off_lines, *put_off_positions;
} pass;

/* ---- One dot product ---- */

MG_SPECIALIZED uint32_t sum_terms(mg_semiring semiring, void *sums, uint64_t place, dense_line line,
                                  const mg_csr *scanned, uint64_t first, uint64_t end)
{
    const mg_csr B = *scanned;
    uint32_t terms = 0;
    mg_value sum = {0}, x = {0}, y = {0};
    for (; first < end; first += BATCH) {
        uint32_t hits[BATCH], count = 0,
                              length = end - first < BATCH ? (uint32_t)(end - first) : BATCH;
#pragma GCC unroll 4
        for (uint32_t k = 0; k < length; k++) {
            hits[count] = k;
            count += line.marks[mg_neighbor(&B, first + k)];
        }
        for (uint32_t k = 0; k < count; k++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.*): a mark is 0 or 1 */
            const uint64_t entry = first + hits[k];
            if (semiring.multiply != MG_SECOND)
                x = mg_load(semiring.type, line.values, mg_neighbor(&B, entry));
            if (semiring.multiply != MG_FIRST)
                y = mg_load(semiring.type, B.values, entry & B.value_mask);
            mg_value term = mg_multiply(semiring, x, y);
            sum = terms++ ? mg_add(semiring, sum, term) : term;
        }
    }
    if (terms)
        mg_store(semiring.type, sums, place, sum);
    return terms;
}

#define DEFINE_DOT(add, multiply, type)                                                            \
    static uint32_t dot_##add##_##multiply##_##type(void *sums, uint64_t place, dense_line line,   \
                                                    const mg_csr *B, uint64_t first, uint64_t end) \
    {                                                                                              \
        return sum_terms(MG_SEMIRING(add, multiply, type), sums, place, line, B, first, end);      \
    }
MG_NATIVE_SEMIRINGS(DEFINE_DOT)

#define DOT_NAME(add, multiply, type) dot_##add##_##multiply##_##type,
static dot_product *const dots[] = {MG_NATIVE_SEMIRINGS(DOT_NAME)};

/* ---- A pass over the entries ---- */

MG_SPECIALIZED void mark_line(dense_line line, const mg_csr *A, uint64_t i, size_t value_bytes)
{
    mg_mark_row(line.marks, A, i, 1);
    for (uint64_t e = mg_row_start(A, i), end = mg_row_start(A, i + 1); value_bytes && e < end; e++)
        mg_copy_value(line.values, mg_neighbor(A, e), A->values, e & A->value_mask, value_bytes);
}

/* A second pass has a fixed cost, which a few long lines would not repay. So long lines are scanned
 * anyway until their look-ups have cost as much. That allowance is the slack, which this spends. */
static bool is_out_of_slack(pass *p, uint64_t look_ups)
{
    return p->slack < 0 || atomic_fetch_sub(&p->slack, (int64_t)look_ups) < (int64_t)look_ups;
}

/* Gives the number of entries that it has put off. */
MG_SPECIALIZED uint64_t multiply_line(pass *p, dense_line line, const mg_csr *M, const mg_csr *B,
                                      uint64_t i, bool is_first_pass, const uint16_t *shortened)
{
    const mg_masked_product *product = p->product;
    const uint64_t length = mg_row_length(&p->marked, i), longest = 2 * length + p->put_off_cost;
    if (is_first_pass && product->searches && mg_masked_search_line(product, i, 4 * longest))
        return 0;
    uint64_t put_off = 0;
    mark_line(line, &p->marked, i, p->marked_value_bytes);
    for (uint64_t e = mg_row_start(M, i), last = mg_row_start(M, i + 1); e < last; e++) {
        mg_masked_prefetch(M, B, e, shortened);
        uint32_t j = mg_neighbor(M, e);
        uint64_t start = mg_row_start(B, j), end = mg_row_start(B, j + 1), place = e;
        if (!is_first_pass) {
            place = mg_row_start(&product->M, j) + ((const uint32_t *)M->values)[e];
        } else if (product->mask_value_bytes && !mg_mask_allows(M, e, product->mask_value_bytes)) {
            continue;
        } else if (end - start > longest && is_out_of_slack(p, end - start)) {
            product->counts[e] = PUT_OFF;
            put_off++;
            continue;
        }
        product->counts[place] = p->dot
                                     ? p->dot(product->sums, place, line, &p->scanned, start, end)
                                 : shortened ? mg_count_marked_16(line.marks, shortened, start, end)
                                             : mg_count_marked(line.marks, B, start, end);
    }
    mg_mark_row(line.marks, &p->marked, i, 0);
    return put_off;
}

MG_SPECIALIZED void multiply_lines(pass *p, uint64_t first, uint64_t end, unsigned thread,
                                   bool is_first_pass, uint64_t scanned_stride,
                                   const uint16_t *shortened)
{
    const mg_csr M = p->wanted, A = p->marked;
    mg_csr B = p->scanned;
    B.stride = scanned_stride;
    const dense_line line = {mg_thread_array(p->marks, thread), mg_thread_array(p->values, thread)};
    uint64_t total = 0;
    for (uint64_t i = first; i < end; i++) {
        if (!mg_row_length(&A, i) || !mg_row_length(&M, i))
            continue;
        uint64_t put_off = multiply_line(p, line, &M, &B, i, is_first_pass, shortened);
        if (put_off)
            p->put_off[i] = put_off;
        total += put_off;
    }
    if (total)
        p->any_put_off = true;
}

static void first_pass(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    pass *p = context;
    if (p->product->has_short_lines && mg_masked_short_lines(p->product, first, end))
        return;
    const uint16_t *shortened = p->product->right_in_16_bits;
    if (shortened)
        multiply_lines(p, first, end, thread, true, p->scanned.stride, shortened);
    else if (p->scanned.stride == 1)
        multiply_lines(p, first, end, thread, true, 1, NULL);
    else
        multiply_lines(p, first, end, thread, true, 2, NULL);
}

static void second_pass(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    pass *p = context;
    multiply_lines(p, first, end, thread, false, p->scanned.stride, NULL);
}

/* ---- The two passes ---- */

static void list_put_off(void *context, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    const pass *p = context;
    const mg_csr M = p->wanted;
    const uint32_t *counts = p->product->counts;
    for (uint64_t i = first; i < end; i++) {
        const uint64_t start = mg_row_start(&M, i), last = p->put_off[i + 1];
        for (uint64_t e = start, at = p->put_off[i]; at < last; at += counts[e++] == PUT_OFF) {
            p->put_off_lines[at] = mg_neighbor(&M, e);
            p->put_off_positions[at] = (uint32_t)(e - start);
        }
    }
}

/* Replaces p->wanted by the transpose of the entries that were put off. */
static mg_status regroup(pass *p, mg_native_context *context)
{
    mg_native_memory *memory = &context->memory;
    const mg_csr M = p->wanted;
    uint64_t entries = mg_prefix_sum(context->team, p->put_off, M.rows);
    mg_row_arrays by_j = {0};
    by_j.offsets = mg_scratch_array(memory, M.columns + UINT64_C(1), sizeof *by_j.offsets);
    by_j.indices = mg_scratch_array(memory, entries, sizeof *by_j.indices);
    by_j.values = mg_scratch_array(memory, entries, sizeof(uint32_t));
    mg_block *mark = memory->scratch;
    p->put_off_lines = mg_scratch_array(memory, entries, sizeof *p->put_off_lines);
    p->put_off_positions = mg_scratch_array(memory, entries, sizeof *p->put_off_positions);
    MG_CHECK(memory->status);
    mg_team_for_rows(context->team, &M, list_put_off, p);
    mg_csr by_i = mg_csr_of(M.rows, M.columns, p->put_off, p->put_off_lines, p->put_off_positions);
    MG_CHECK(mg_transpose_into(by_j, context, &by_i, sizeof(uint32_t)));
    mg_scratch_rewind(memory, mark);
    p->wanted = mg_csr_of(M.columns, M.rows, by_j.offsets, by_j.indices, by_j.values);
    return MG_OK;
}

static void choose_operands(pass *p, bool marks_right)
{
    const mg_masked_product *product = p->product;
    bool reads_marked = marks_right ? product->reads_right : product->reads_left;
    p->marked = marks_right ? product->right : product->left;
    p->scanned = marks_right ? product->left : product->right;
    p->dot = product->sums ? dots[product->semirings[marks_right]] : NULL;
    p->marked_value_bytes = product->sums && reads_marked ? mg_type_bytes(product->type) : 0;
}

mg_status mg_masked_dots(mg_native_context *context, const mg_masked_product *product)
{
    mg_block *mark = context->memory.scratch;
    const uint32_t inner = product->left.columns;
    pass p = {.product = product,
              .wanted = product->M,
              .put_off_cost = mg_threshold(PUT_OFF_COST),
              .slack = (int64_t)mg_threshold(SECOND_PASS_COST * (uint64_t)product->M.rows)};
    p.marks = mg_scratch_per_thread(context, inner, 1);
    p.values =
        mg_scratch_per_thread(context, product->sums ? inner : 0, mg_type_bytes(product->type));
    p.put_off =
        mg_scratch_array(&context->memory, product->M.rows + UINT64_C(1), sizeof *p.put_off);
    MG_CHECK(context->memory.status);

    choose_operands(&p, false);
    mg_team_for_few_rows(context->team, &p.wanted, first_pass, &p);
    if (p.any_put_off) {
        MG_CHECK(regroup(&p, context));
        choose_operands(&p, true);
        mg_team_for_few_rows(context->team, &p.wanted, second_pass, &p);
    }
    mg_scratch_rewind(&context->memory, mark);
    return MG_OK;
}
