/* generate.c: the synthetic graphs that datasets/README.md defines.
 *
 * Each edge is a function of the seed and its own index, so threads may make them in any order. */
#include "load.h"

enum { MAX_SCALE = 30, DEFAULT_SEED = 1, SLICE = 1 << 16, SLICE_ROWS = 1 << 12, MAX_WEIGHT = 255 };

typedef struct generator {
    uint64_t (*edge)(const struct generator *, uint64_t index); /* a self loop stands for none */
    int scale;
    uint64_t mask, key; /* 2^scale - 1, and the mixed seed */
    mg_load *load;
} generator;

static uint64_t pair(uint64_t source, uint64_t target)
{
    return source << 32 | target;
}

/* A permutation of the vertices: every step can be undone modulo 2^scale. */
static uint64_t scramble(const generator *gen, uint64_t vertex)
{
    const int half = (gen->scale + 1) / 2;
    vertex = (vertex + gen->key) * UINT64_C(0xbf58476d1ce4e5b9) & gen->mask;
    vertex ^= vertex >> half;
    vertex = (vertex + (gen->key >> 32)) * UINT64_C(0x94d049bb133111eb) & gen->mask;
    return vertex ^ vertex >> half;
}

/* Graph500: each level takes a quadrant with probability 0.57, 0.19, 0.19 or 0.05, here from 16
 * random bits. */
static uint64_t kronecker_edge(const generator *gen, uint64_t index)
{
    enum { A = 65536 * 57 / 100, AB = 65536 * 76 / 100, ABC = 65536 * 95 / 100 };
    uint64_t source = 0, target = 0;
    for (int word = 0; 4 * word < gen->scale; word++) {
        const uint64_t bits = mg_random_word(gen->key, 8 * index + (uint64_t)word);
        for (int level = 0; level < 4; level++) {
            const uint64_t draw = bits >> (16 * level) & 0xffff;
            source = 2 * source + (draw >= AB);
            target = 2 * target + ((draw >= A) ^ (draw >= AB) ^ (draw >= ABC));
        }
    }
    return pair(scramble(gen, source & gen->mask), scramble(gen, target & gen->mask));
}

static uint64_t uniform_edge(const generator *gen, uint64_t index)
{
    return mg_random_word(gen->key, index) & pair(gen->mask, gen->mask);
}

/* Each vertex of the grid may have an edge to the right and an edge down. */
static uint64_t road_edge(const generator *gen, uint64_t index)
{
    const uint64_t row_length = UINT64_C(1) << (gen->scale + 1) / 2, vertex = index / 2;
    const bool down = index % 2;
    const uint64_t next = vertex + (down ? row_length : 1);
    const bool inside = down ? next <= gen->mask : (next & (row_length - 1)) != 0;
    return pair(vertex, inside && mg_random_word(gen->key, index) % 10 < 7 ? next : vertex);
}

static void make_edges(void *context, size_t slice)
{
    const generator *gen = context;
    const mg_edges *edges = &gen->load->edges;
    for (size_t i = slice * SLICE; i < edges->count && i < (slice + 1) * SLICE; i++) {
        const uint64_t edge = gen->edge(gen, i);
        edges->ends[2 * i] = (uint32_t)(edge >> 32);
        edges->ends[2 * i + 1] = (uint32_t)edge;
    }
}

static void make_weights(void *context, size_t slice)
{
    const generator *gen = context;
    const mg_graph *graph = &gen->load->graph;
    const uint64_t key = mg_mix(~gen->key);
    for (uint64_t u = slice * SLICE_ROWS; u < graph->n && u < (slice + 1) * SLICE_ROWS; u++)
        for (uint64_t i = graph->offsets[u]; i < graph->offsets[u + 1]; i++) {
            const uint64_t v = graph->columns[i], edge = pair(MIN(u, v), MAX(u, v));
            graph->int_weights[i] = (int64_t)(1 + mg_random_word(key, edge) % MAX_WEIGHT);
        }
}

bool mg_generate(mg_load *load, const char *argument)
{
    static const struct family {
        const char *prefix;
        size_t edges_per_vertex;
        bool undirected;
        uint64_t (*edge)(const generator *, uint64_t index);
    } families[] = {{"kron:", 16, true, kronecker_edge},
                    {"dkron:", 16, false, kronecker_edge},
                    {"urand:", 16, true, uniform_edge},
                    {"road:", 2, true, road_edge},
                    {0}};
    const struct family *family = families;
    while (strncmp(argument, family->prefix, strlen(family->prefix)) != 0)
        if (!(++family)->prefix)
            return false;
    const char *first = argument + strlen(family->prefix), *colon = strchrnul(first, ':');
    uint64_t scale, seed = DEFAULT_SEED;
    if (!mg_parse_digits(mg_between(first, colon), &scale) ||
        (*colon && !mg_parse_digits(mg_text_of(colon + 1), &seed)))
        MG_REFUSE(load, "a generator is written NAME:SCALE or NAME:SCALE:SEED");
    if (scale < 1 || scale > MAX_SCALE)
        MG_REFUSE(load, "the scale is beyond the limits of 1 and %d", MAX_SCALE);

    generator gen = {family->edge, (int)scale, (1U << scale) - 1, mg_random_word(seed, 0), load};
    mg_graph *graph = &load->graph;
    mg_edges *edges = &load->edges;
    graph->n = UINT64_C(1) << scale;
    edges->count = graph->n * family->edges_per_vertex;
    edges->undirected = family->undirected;
    edges->drop_loops = true;
    mg_check_size(load, 0, graph->n, edges->count << edges->undirected);
    edges->ends = mg_resize(load, NULL, 2 * edges->count * sizeof *edges->ends);
    mg_load_parallel(load, "generating edges", howmany(edges->count, SLICE), make_edges, &gen);
    mg_build_csr(load);
    if (mg_wants_weights(load, MG_WEIGHTS_BY_FORMAT)) {
        graph->int_weights = mg_resize(load, NULL, graph->entries * sizeof *graph->int_weights);
        mg_load_parallel(load, "generating weights", howmany(graph->n, SLICE_ROWS), make_weights,
                         &gen);
    }
    return true;
}
