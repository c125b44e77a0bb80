/* product.cuh: a matrix times a vector, into the accumulators.
 *
 * A sparse input is pushed from a queue, at the cost of its edges; a dense one is pulled. The
 * choice is made here, from the edges that the preparation counted. The steps are those of BFS and
 * PageRank, and the common semirings are compiled with their operators as constants. */
#ifndef MG_PRODUCT_CUH
#define MG_PRODUCT_CUH

#include "program/pointwise.cuh"
#include "steps/frontier.cuh"
#include "steps/sums.cuh"

/* A push takes an atomic for each edge, so it is chosen below this share of the entries. */
constexpr u64 MG_PUSH_SHARE = 16;

/* The semiring, with whatever is not MG_NO_OPERATOR or MG_OTHER_TYPE fixed at compile time. */
template <u32 ADD, u32 MULTIPLY, u32 TYPE> struct mg_semiring {
    static MG_DEVICE mg_operator fixed(mg_operator op, u32 code)
    {
        if (code != MG_NO_OPERATOR)
            op.code = (u8)code;
        if (TYPE != MG_OTHER_TYPE)
            op.input = op.output = (u8)TYPE;
        return op;
    }

    static MG_DEVICE mg_operator add()
    {
        return fixed(mg_now().instruction.monoid, ADD);
    }

    static MG_DEVICE mg_operator multiply()
    {
        return fixed(mg_now().instruction.op, MULTIPLY);
    }

    /* Whether any one term is a right result. */
    static MG_DEVICE bool one_will_do()
    {
        return add().code == MG_ANY || (multiply().code == MG_PAIR && add().code != MG_PLUS);
    }

    /* The term that a's entry at `from`, and an entry of A, give to index `to`. */
    static MG_DEVICE u64 term(const mg_csr &A, u64 entry, u32 from, u32 to)
    {
        const mg_product &product = mg_now().instruction.product;
        const mg_operand &a = mg_now().instruction.operands[MG_A];
        mg_operator op = multiply();
        if (op.code >= MG_POSITION_I) {
            bool is_to = (op.code == MG_POSITION_I) == product.matrix_first;
            return (u64)(op.code == MG_POSITION_K ? from : is_to ? to : 0) + op.offset;
        }
        if (MULTIPLY == MG_PAIR)
            return mg_apply(op, 0, 0);
        u64 of_matrix = product.uses_matrix ? mg_cast(mg_value(A, entry), A.type, op.input) : 0;
        u64 of_vector = product.uses_vector ? mg_cast(mg_read(a, from).word, a.type, op.input) : 0;
        u64 x = product.matrix_first ? of_matrix : of_vector;
        u64 y = product.matrix_first ? of_vector : of_matrix;
        if (op.code == MG_FIRST || op.code == MG_SECOND)
            return op.code == MG_FIRST ? x : y;
        return MULTIPLY == MG_NO_OPERATOR ? mg_apply_by_call(op, x, y) : mg_apply(op, x, y);
    }
};

/* The first edge to reach an index marks it, by an atomic on the word that holds its byte. */
template <class Semiring> MG_DEVICE void mg_push_product(mg_team team, u64 items)
{
    const mg_instruction &instruction = mg_now().instruction;
    const mg_csr &A = instruction.product.push;
    u32 *marks = (u32 *)instruction.out.present;
    u64 *sums = (u64 *)instruction.out.values;
    mg_list_writer list = mg_open_list(team, 1, 0);
    mg_push(team, A, (const mg_chunk *)instruction.product.work, items, [&](const mg_edges &e) {
        bool allowed[MG_BATCH];
        u32 seen[MG_BATCH];
        MG_UNROLL
        for (u32 j = 0; j < MG_BATCH; j++) {
            allowed[j] = e.live[j] && mg_mask_allows(instruction, e.to[j]);
            seen[j] = allowed[j] ? mg_load_racy(marks + e.to[j] / 4) : UINT32_MAX;
        }
        MG_UNROLL
        for (u32 j = 0; j < MG_BATCH; j++) {
            u32 mark = (u32)(MG_PRESENT | MG_IN_LIST) << (e.to[j] % 4 * 8);
            bool first = !(seen[j] & mark) && !(mg_atomic_or(marks + e.to[j] / 4, mark) & mark);
            if (Semiring::one_will_do() ? first : allowed[j])
                mg_combine_atomically(
                    Semiring::add(), sums + e.to[j],
                    mg_encode(Semiring::add(), Semiring::term(A, e.entry[j], e.from[j], e.to[j])));
            list.add(e.to[j], first);
        }
    });
}

MG_DEVICE void mg_emit_key(mg_operator monoid, u32 index, u64 key, bool partial)
{
    const mg_storage &out = mg_now().instruction.out;
    if (partial)
        mg_combine_atomically(monoid, (u64 *)out.values + index, key);
    else
        ((u64 *)out.values)[index] = key;
    mg_store_racy(out.present + index, (u8)MG_PRESENT);
}

MG_DEVICE bool mg_input_has(u32 index)
{
    return mg_read(mg_now().instruction.operands[MG_A], index, false).present();
}

template <class Semiring> struct mg_semiring_fold {
    typedef mg_partial Sum;

    MG_DEVICE Sum nothing() const
    {
        return {};
    }
    MG_DEVICE bool wants(u32 row) const
    {
        return mg_mask_allows(mg_now().instruction, row);
    }
    MG_DEVICE void add(Sum &sum, u32 row, u32 column, u64 entry) const
    {
        if (mg_input_has(column))
            sum.add(Semiring::add(),
                    Semiring::term(mg_now().instruction.product.pull, entry, column, row));
    }
    MG_DEVICE void merge(Sum &sum, u32 lane) const
    {
        sum.merge(Semiring::add(), lane);
    }
    MG_DEVICE void emit(u32 row, Sum sum, bool partial) const
    {
        if (sum.any)
            mg_emit_key(Semiring::add(), row, sum.key, partial);
    }
};

template <class Semiring> MG_DEVICE void mg_pull_first_terms(mg_team team)
{
    const mg_instruction &instruction = mg_now().instruction;
    const mg_csr &A = instruction.product.pull;
    for (u64 i = team.rank; i < mg_whole_warps(A.rows); i += team.size) {
        u32 row = (u32)i;
        u32 column = mg_first_hit(A, row, row < A.rows && mg_mask_allows(instruction, row),
                                  [](u32 index) { return mg_input_has(index); });
        if (column == MG_NO_COLUMN)
            continue;
        u64 entry = instruction.product.uses_matrix ? mg_find_entry(A, row, column) : 0;
        mg_emit_key(Semiring::add(), row,
                    mg_encode(Semiring::add(), Semiring::term(A, entry, column, row)), false);
    }
}

/* The preparation's header has the queue's length in `word`, and its edges, in 32s, in `count`.
 * Its `list` says whether there is a queue. */
template <u32 ADD, u32 MULTIPLY, u32 TYPE> MG_DEVICE_CALL void mg_multiply_in()
{
    typedef mg_semiring<ADD, MULTIPLY, TYPE> Semiring;
    const mg_product &product = mg_now().instruction.product;
    const mg_header &prepared = mg_now().headers[MG_OLD];
    mg_team team = mg_grid_team();
    if (prepared.list && (!product.pull.offsets ||
                          (u64)prepared.count * MG_WARP * MG_PUSH_SHARE <= product.pull.entries))
        mg_push_product<Semiring>(team, prepared.word);
    else if (Semiring::one_will_do())
        mg_pull_first_terms<Semiring>(team);
    else
        mg_fold_rows(team, product.pull, mg_semiring_fold<Semiring>{});
}

/* It ignores the mask, which the MAP instruction applies. */
template <typename T, bool WEIGHTED> MG_DEVICE_CALL void mg_multiply_sums()
{
    const mg_product &product = mg_now().instruction.product;
    mg_sum_rows<T, WEIGHTED>(
        product.pull, product.blocks, (const T *)product.work, [](u32 row, T sum, bool partial) {
            mg_emit_key({MG_PLUS, MG_FP64, MG_FP64, 0, 0}, row, mg_to_word((double)sum), partial);
        });
}

MG_DEVICE void mg_run_multiply()
{
    const mg_instruction &instruction = mg_now().instruction;
    u32 add = instruction.monoid.code, multiply = instruction.op.code,
        type = instruction.monoid.output;
    bool weighted = instruction.product.uses_matrix && instruction.product.pull.values;
    bool min_plus = add == MG_MIN && multiply == MG_PLUS;
    if (instruction.product.is_sum && type == MG_FP32)
        weighted ? mg_multiply_sums<float, true>() : mg_multiply_sums<float, false>();
    else if (instruction.product.is_sum)
        weighted ? mg_multiply_sums<double, true>() : mg_multiply_sums<double, false>();
    else if (multiply == MG_PAIR && type == MG_BOOL && add != MG_MIN)
        mg_multiply_in<MG_ANY, MG_PAIR, MG_BOOL>();
    else if (multiply == MG_POSITION_K && add == MG_ANY)
        mg_multiply_in<MG_ANY, MG_POSITION_K, MG_OTHER_TYPE>();
    else if (min_plus && type == MG_INT32)
        mg_multiply_in<MG_MIN, MG_PLUS, MG_INT32>();
    else if (min_plus && type == MG_INT64)
        mg_multiply_in<MG_MIN, MG_PLUS, MG_INT64>();
    else if (min_plus && type == MG_FP32)
        mg_multiply_in<MG_MIN, MG_PLUS, MG_FP32>();
    else if (min_plus && type == MG_FP64)
        mg_multiply_in<MG_MIN, MG_PLUS, MG_FP64>();
    else
        mg_multiply_in<MG_NO_OPERATOR, MG_NO_OPERATOR, MG_OTHER_TYPE>();
}

MG_DEVICE void mg_clear_accumulators(mg_team team)
{
    const mg_running &now = mg_now();
    const mg_storage &sums = now.instruction.operands[MG_OLD].storage;
    u32 length = mg_list_length(now, MG_OLD);
    if (length == MG_NO_LIST) {
        mg_zero(team, sums.present, now.instruction.product.dirty);
        mg_zero(team, sums.values, (u64)now.instruction.product.dirty * sizeof(u64));
        return;
    }
    for (u32 k = team.rank; k < length; k += team.size) {
        u32 index = mg_list_of(now, MG_OLD)[k];
        sums.present[index] = 0;
        ((u64 *)sums.values)[index] = 0;
    }
}

/* x as sums.cuh wants it. An iso matrix's one weight is multiplied in here, once for each index. */
template <typename T> MG_DEVICE void mg_spread_input(mg_team team)
{
    const mg_instruction &instruction = mg_now().instruction;
    const mg_product &product = instruction.product;
    const mg_operand &a = instruction.operands[MG_A];
    u32 type = instruction.monoid.output;
    T weight = product.uses_matrix && !product.pull.values
                   ? mg_from_word<T>(mg_cast(product.pull.iso_value, product.pull.type, type))
                   : 1;
    for (u32 index = team.rank; index < instruction.size; index += team.size) {
        mg_entry entry = mg_read(a, index, product.uses_vector);
        T value = product.uses_vector ? mg_from_word<T>(mg_cast(entry.word, a.type, type)) : 1;
        ((T *)product.work)[index] = entry.present() ? mg_as_term(weight * value) : mg_no_term<T>();
    }
}

MG_DEVICE_CALL void mg_run_prepare()
{
    const mg_running &now = mg_now();
    const mg_product &product = now.instruction.product;
    mg_team team = mg_grid_team();
    mg_clear_accumulators(team);
    if (product.is_sum) {
        now.instruction.monoid.output == MG_FP32 ? mg_spread_input<float>(team)
                                                 : mg_spread_input<double>(team);
        return;
    }
    if (!product.push.offsets || (now.domain.everywhere && product.pull.offsets))
        return;
    u64 edges = 0;
    mg_visit_domain(team, [&](u32 index, bool live) {
        edges += mg_enqueue(product.push, (mg_chunk *)product.work, &now.result->word, index,
                            live && mg_input_has(index));
    });
    if (team.rank == 0)
        now.result->list = 1;
    if (!mg_ballot(edges > 0))
        return;
    edges = mg_warp_sum(edges);
    if (mg_lane() == 0 && edges >= MG_WARP)
        mg_atomic_add(&now.result->count, (u32)(edges / MG_WARP));
}

#endif
