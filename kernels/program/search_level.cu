/* A small level of a search that is written in plain GraphBLAS. See backend/search_level_args.h.
 *
 * Each thread takes one index from the frontier's list, and keeps it in registers while the
 * frontier is emptied. The product can then write the next frontier in place, with no accumulators:
 * the first edge to mark an index also gives it its value. */
#include "backend/search_level_args.h"
#include "steps/rows.cuh"

namespace
{

typedef mg_search_level_args Args;

/* The edges that a thread has in flight. A road junction seldom has more. */
constexpr u32 EDGES_AT_ONCE = 4;

MG_DEVICE void join_list(const mg_level_output &v, u32 *joined, u32 index)
{
    u32 at = mg_atomic_add(joined, 1U);
    if (at < v.room)
        v.joining[at] = index;
}

MG_DEVICE void assign(const mg_level_assign &call, mg_level_gain &gain, u32 index,
                      u64 frontier_value)
{
    const mg_level_output &w = call.w;
    u32 flags = w.present[index];
    u64 word = call.copies_frontier ? frontier_value : call.word;
    mg_store_word(w.values, index, w.type, mg_cast(word, call.word_type, w.type));
    w.present[index] = w.joining ? MG_PRESENT | MG_IN_LIST : MG_PRESENT;
    if (!(flags & MG_PRESENT))
        mg_atomic_count(&gain.entries, 1U);
    if (w.joining && !(flags & MG_IN_LIST))
        join_list(w, &gain.joined, index);
}

/* Whether the product's mask forbids each index. A value is true if any of its bits is set. */
MG_DEVICE void find_visited(bool (&visited)[EDGES_AT_ONCE], const Args &args,
                            const u32 (&indices)[EDGES_AT_ONCE])
{
    MG_UNROLL
    for (u32 j = 0; j < EDGES_AT_ONCE; j++)
        visited[j] = args.visited[indices[j]] & MG_PRESENT;
    if (!args.visited_values)
        return;
    MG_UNROLL
    for (u32 j = 0; j < EDGES_AT_ONCE; j++)
        visited[j] &= mg_load_word(args.visited_values, indices[j], args.visited_type) != 0;
}

/* Whether this thread is the first to mark the index. Four indices' flags share a word. The atomic
 * is made even for an index that is not `wanted`, since a branch would make each wait for the last.
 */
MG_DEVICE bool claim(const mg_level_output &q, u32 index, bool wanted)
{
    u32 mark = wanted ? (u32)(MG_PRESENT | MG_IN_LIST) << (index % 4 * 8) : 0;
    return (~mg_atomic_or((u32 *)q.present + index / 4, mark) & mark) != 0;
}

MG_DEVICE void follow_edges(const Args &args, u32 *reached, u32 from, mg_row row)
{
    const mg_level_output &q = args.frontier;
    u64 value = args.constant + (u64)from * args.per_index;
    MG_NO_UNROLL
    for (u32 first = 0; first < row.length; first += EDGES_AT_ONCE) {
        u32 to[EDGES_AT_ONCE];
        bool visited[EDGES_AT_ONCE], takes[EDGES_AT_ONCE];
        /* Past its row's end a thread repeats the last edge, which can be claimed only once. */
        MG_UNROLL
        for (u32 j = 0; j < EDGES_AT_ONCE; j++)
            to[j] = mg_column(args.push, row.first + mg_least(first + j, row.length - 1));
        find_visited(visited, args, to);
        MG_UNROLL
        for (u32 j = 0; j < EDGES_AT_ONCE; j++)
            takes[j] = claim(q, to[j], !visited[j]);
        MG_UNROLL
        for (u32 j = 0; j < EDGES_AT_ONCE; j++)
            if (takes[j]) {
                mg_store_word(q.values, to[j], q.type, value);
                join_list(q, reached, to[j]);
            }
    }
}

} // namespace

MG_KERNEL(search_level, mg_search_level_args, args)
{
    mg_level_result &result = *(mg_level_result *)mg_shared();
    if (mg_thread() == 0)
        result = {};
    mg_block_barrier();

    const mg_level_output &q = args.frontier;
    bool listed = mg_thread() < args.length, present = false;
    u32 vertex = 0;
    u64 value = 0;
    mg_row row = {};
    if (listed) {
        vertex = args.list[mg_thread()];
        present = q.present[vertex] & MG_PRESENT;
        value = mg_load_word(q.values, vertex, q.type);
        row = mg_row_of(args.push, vertex);
    }
    if (present && (row.length > MG_MAX_LEVEL_DEGREE || (args.needs_nonzero && value == 0)))
        mg_store_racy(&result.declined, 1U);
    mg_block_barrier();

    bool runs = !result.declined;
    if (runs && listed)
        q.present[vertex] = 0;
    MG_UNROLL
    for (u32 k = 0; k < MG_MAX_LEVEL_ASSIGNS; k++)
        if (runs && present && k < args.assign_count)
            assign(args.assigns[k], result.assigned[k], vertex, value);
    mg_block_barrier();

    if (runs && present)
        follow_edges(args, &result.reached, vertex, row);
    mg_block_barrier();
    if (mg_thread() == 0)
        *args.result = result;
}
