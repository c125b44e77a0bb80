/* Dijkstra's algorithm in passes (Dinitz and Itzhak, 2017). A vertex that improves after its scan,
 * which takes a negative weight, waits for the next pass. A cycle among the parents is negative.
 *
 * It is not written in GraphBLAS, whose integer sums wrap. Lengths are 128-bit keys: an integer is
 * itself, so its sums are exact, and a float is its magnitude's bits, with its sign. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms/library/arrays.h"
#include "algorithms/library/library.h"
#include "runtime/messages.h"

__extension__ typedef __int128 key;

#define UNREACHED ((key)1 << 126)
#define NOWHERE UINT64_MAX
#define WAITING (UINT64_MAX - 1)

typedef struct {
    uint64_t parent;
    uint64_t position; /* in the heap, NOWHERE, or WAITING for the next pass */
    uint64_t scanned;  /* in this pass, last */
    uint64_t walk;     /* that last came by, in search of a cycle */
} vertex_state;

typedef struct {
    const mg_view *graph;
    key *distances;
    vertex_state *states;
    uint64_t *heap; /* from the front; those who wait are kept from the back */
    uint64_t heaped, waiting, pass, walks;
    bool underflowed; /* a distance is below the range of the type */
    uint64_t work;    /* since the last search for a cycle */
} search;

static uint64_t sign_bit(mg_type type)
{
    return UINT64_C(1) << (mg_type_bytes(type) * 8 - 1);
}

static key key_of(uint64_t word, mg_type type)
{
    uint64_t sign = sign_bit(type);
    if (type == MG_UINT32 || type == MG_UINT64 || !(word & sign))
        return word;
    return mg_type_is_float(type) ? -(key)(word - sign) : (key)word - 2 * (key)sign;
}

/* Saturates. */
static uint64_t word_of(key value, mg_type type)
{
    uint64_t top = mg_unreachable(type), sign = sign_bit(type);
    if (value >= 0)
        return value > top ? top : (uint64_t)value;
    if (mg_type_is_float(type))
        return (uint64_t)-value | sign;
    return value < -(key)sign ? sign : (uint64_t)value;
}

static double real_of(uint64_t word, mg_type type)
{
    float single;
    double value;
    memcpy(&single, &word, sizeof single);
    memcpy(&value, &word, sizeof value);
    return type == MG_FP32 ? single : value;
}

static key plus(key distance, uint64_t weight, mg_type type)
{
    if (!mg_type_is_float(type))
        return distance + key_of(weight, type);
    double sum = real_of(word_of(distance, type), type) + real_of(weight, type);
    float single = (float)sum; /* the same as a sum in FP32, since a double is over twice as long */
    uint64_t word = 0;
    memcpy(&word, type == MG_FP32 ? (void *)&single : &sum, mg_type_bytes(type));
    return isnan(sum) || word == mg_unreachable(type) ? UNREACHED : key_of(word, type);
}

/* Whether the sum of two lengths that the type can hold is too negative for it. */
static bool underflows(key sum, key distance, uint64_t weight, mg_type type)
{
    if (!mg_type_is_float(type))
        return sum < -(key)sign_bit(type);
    key minus_infinity = -(key)mg_unreachable(type);
    return sum == minus_infinity && distance != sum && key_of(weight, type) != sum;
}

static void put(search *s, uint64_t position, uint64_t vertex)
{
    s->heap[position] = vertex;
    s->states[vertex].position = position;
}

static void rise(search *s, uint64_t position, uint64_t vertex)
{
    for (; position > 0 && s->distances[vertex] < s->distances[s->heap[(position - 1) / 2]];
         position = (position - 1) / 2)
        put(s, position, s->heap[(position - 1) / 2]);
    put(s, position, vertex);
}

static uint64_t take_nearest(search *s)
{
    uint64_t nearest = s->heap[0], last = s->heap[--s->heaped], position = 0;
    for (uint64_t child = 1; child < s->heaped; position = child, child = 2 * child + 1) {
        child += child + 1 < s->heaped &&
                 s->distances[s->heap[child + 1]] < s->distances[s->heap[child]];
        put(s, position, s->heap[child]);
    }
    rise(s, position, last);
    s->states[nearest].position = NOWHERE;
    return nearest;
}

static void scan(search *s, uint64_t from)
{
    const mg_view *graph = s->graph;
    uint64_t entry = mg_integer(graph->offsets, from), end = mg_integer(graph->offsets, from + 1);
    s->states[from].scanned = s->pass;
    s->work += end - entry + 1;
    for (; entry < end; entry++) {
        uint64_t to = mg_integer(graph->indices, entry);
        uint64_t weight = mg_view_value(graph, entry);
        key offer = plus(s->distances[from], weight, graph->type);
        if (offer >= s->distances[to])
            continue;
        s->underflowed |= underflows(offer, s->distances[from], weight, graph->type);
        vertex_state *state = &s->states[to];
        s->distances[to] = offer;
        state->parent = from;
        if (state->scanned != s->pass) {
            rise(s, state->position == NOWHERE ? s->heaped++ : state->position, to);
        } else if (state->position != WAITING) {
            state->position = WAITING;
            s->heap[graph->rows - ++s->waiting] = to;
        }
    }
}

static bool parents_have_a_cycle(search *s)
{
    uint64_t earlier = s->walks;
    s->work = 0;
    for (uint64_t start = 0; start < s->graph->rows; start++) {
        uint64_t at = start, walk = ++s->walks;
        for (; at != NOWHERE && s->states[at].walk <= earlier; at = s->states[at].parent)
            s->states[at].walk = walk;
        if (at != NOWHERE && s->states[at].walk == walk)
            return true;
    }
    return false;
}

/* False if a negative cycle is within reach. */
static bool settle(search *s, uint64_t source)
{
    uint64_t n = s->graph->rows;
    for (uint64_t vertex = 0; vertex < n; vertex++) {
        s->distances[vertex] = vertex == source ? 0 : UNREACHED;
        s->states[vertex].parent = s->states[vertex].position = NOWHERE;
    }
    rise(s, s->heaped++, source);
    for (s->pass = 1;; s->pass++) {
        while (s->heaped > 0)
            scan(s, take_nearest(s));
        if (s->waiting == 0)
            return s->pass == 1 || !parents_have_a_cycle(s);
        if (s->pass > n || (s->work >= n && parents_have_a_cycle(s)))
            return false;
        for (; s->waiting > 0; s->waiting--)
            rise(s, s->heaped++, s->heap[n - s->waiting]);
    }
}

static bool has_nan(const mg_view *graph)
{
    for (uint64_t entry = 0; mg_type_is_float(graph->type) && entry < graph->entries; entry++)
        if (isnan(real_of(mg_view_value(graph, entry), graph->type)))
            return true;
    return false;
}

static uint64_t distance_at(void *context, uint64_t vertex)
{
    const search *s = context;
    return word_of(s->distances[vertex], s->graph->type);
}

static GrB_Info run(mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    mg_adjacency adjacency;
    search s = {.graph = &adjacency.view};
    INFO_TRY(mg_adjacency_open(&adjacency, call->A, false));
    s.distances = calloc(n, sizeof *s.distances);
    s.states = calloc(n, sizeof *s.states);
    s.heap = calloc(n, sizeof *s.heap);
    if (!s.distances || !s.states || !s.heap)
        info = GrB_OUT_OF_MEMORY;
    else if (has_nan(s.graph))
        info = mg_fail(GrB_INVALID_VALUE, "a weight is NaN");
    else if (!settle(&s, call->sources[0]))
        info = mg_fail(GrB_INVALID_VALUE, "a negative cycle can be reached from the source");
    else if (s.underflowed)
        info = mg_fail(GrB_INVALID_VALUE, "a distance is below the range of the weights' type");
    else
        info = mg_vector_from_words(&call->results[0], s.graph->type, n, distance_at, &s);
done:
    free(s.distances);
    free(s.states);
    free(s.heap);
    mg_adjacency_close(&adjacency);
    return info;
}

/* A rounded sum never falls as a term grows, so every order of search finds the same floats. */
static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    return mg_verify_result(call, copy, MG_EXACTLY);
}

const mg_library_form mg_sssp_in_library = {.run = run, .verify = verify};
