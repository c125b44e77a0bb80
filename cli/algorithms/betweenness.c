/* megagrb betweenness. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "load.h"
#include "query.h"

static struct {
    const char *sources, *sources_file, *sample, *seed;
} given;

static int64_t sample_size, seed = 1;

/* Knuth's selection sampling (TAOCP 3.4.2, Algorithm S): every set of `wanted` vertices is as
 * likely as any other. */
static int choose_at_random(mg_query *query, uint64_t wanted)
{
    const uint64_t n = query->input.graph.n, key = mg_mix((uint64_t)seed);
    for (uint64_t vertex = 0; vertex < n; vertex++)
        if (mg_random_word(key, vertex) % (n - vertex) < wanted - query->chosen.count &&
            !mg_vertex_list_add(&query->chosen, vertex, 1))
            return mg_out_of_memory();
    if (wanted < n)
        mg_input_note("summed over %" PRIu64 " random sources of %" PRIu64
                      "; multiply by %.6g to estimate the sum over all",
                      wanted, n, (double)n / (double)wanted);
    return MG_EXIT_OK;
}

static int warn_of_repeats(const mg_query *query)
{
    bool *seen = calloc(query->input.graph.n, sizeof *seen);
    if (!seen)
        return mg_out_of_memory();
    uint64_t i = 0;
    while (i < query->chosen.count && !seen[query->chosen.vertices[i]])
        seen[query->chosen.vertices[i++]] = true;
    free(seen);
    char id[MG_GRAPH_ID_SIZE];
    if (i < query->chosen.count)
        mg_warning("the source %s is listed more than once, and counts each time",
                   mg_graph_id(&query->input.graph, query->chosen.vertices[i], id));
    return MG_EXIT_OK;
}

static int choose_sources(mg_query *query)
{
    const mg_graph *graph = &query->input.graph;
    uint64_t vertex;
    if (given.sample)
        return choose_at_random(query, (uint64_t)sample_size);
    if (given.sources && strcmp(given.sources, "all") == 0) {
        if (!mg_graph_find(graph, "all", &vertex))
            return choose_at_random(query, graph->n);
        mg_warning("the only source is the vertex called 'all'; --sample %" PRIu64
                   " takes every vertex",
                   graph->n);
    }
    if (given.sources || given.sources_file) {
        const int status = mg_query_choose(query, given.sources, given.sources_file, false);
        return status ? status : warn_of_repeats(query);
    }
    const int status = mg_query_choose_one(query, NULL);
    if (status == MG_EXIT_OK)
        mg_warning(
            "only the paths from one source, %s, are counted; give --sources all for betweenness "
            "centrality, or --sample K for an estimate",
            query->listing.source);
    return status;
}

/* The sources go in batches, between which progress is shown. Their size depends on the graph
 * alone, so the rounding of the sums is the same on a terminal as in a pipe. */
static uint64_t batch_size(const mg_graph *graph)
{
    enum { LEAST = 128, EDGE_VISITS = 1 << 27 };
    return LEAST * (1 + EDGE_VISITS / LEAST / (graph->n + graph->entries + 1));
}

/* Adds the dependencies on some sources to the listing. */
static int add_batch(mg_query *query, uint64_t first, uint64_t count)
{
    const mg_input *input = &query->input;
    GrB_Vector_free(&query->vectors[0]);
    const GrB_Info info = MGrB_betweenness(&query->vectors[0], input->A,
                                           query->chosen.vertices + first, count, input->flags);
    mg_listing *listing = &query->listing;
    const int status = mg_query_list(query, info, "centrality", MG_DOUBLES);
    if (status == MG_EXIT_OK && first > 0) {
        mg_cell *sums = listing->columns[1].cells, *more = listing->columns[--listing->count].cells;
        for (uint64_t row = 0; row < listing->rows; row++)
            sums[row].real += more[row].real;
        free(more);
    }
    return status;
}

static int betweenness(mg_query *query)
{
    int status =
        query->input.graph.n > 0 ? choose_sources(query) : mg_query_choose_one(query, NULL);
    if (status == MG_EXIT_OK)
        status = mg_input_make_matrix(&query->input, false);
    const uint64_t total = query->chosen.count, batch = batch_size(&query->input.graph);
    mg_progress progress = mg_progress_begin(mg_input_is_quiet() ? NULL : stderr, 0);
    for (uint64_t done = 0; status == MG_EXIT_OK && done < total; done += batch) {
        if (total > batch)
            mg_progress_show(&progress, "betweenness: %" PRIu64 " of %" PRIu64 " sources", done,
                             total);
        status = add_batch(query, done, total - done < batch ? total - done : batch);
    }
    mg_progress_end(&progress);
    return status ? status : mg_query_keep_top(query, true);
}

int mg_betweenness_main(int argc, char **argv)
{
    static const char help[] =
        "Prints each vertex and the sum of its Brandes dependencies over the sources, unscaled.\n"
        "With --sources all that is its betweenness centrality. Weights are "
        "ignored.\n" MG_INPUT_HELP;
    static const mg_flag flags[] = {
        {"sources", "V,...|all",
         "where paths start (default: the first vertex with an outgoing edge)", &given.sources},
        {"sources-file", "FILE", "the same, with one id a line", &given.sources_file},
        {"sample", "K", "start from K vertices chosen at random", &given.sample},
        {"seed", "N", "for --sample (default 1)", &given.seed},
        {"top", "K", "print only the K most central vertices, most central first", &mg_top_flag},
        {0}};
    int status;
    if (!mg_query_parse(&status, argc, argv, help, flags))
        return status;
    if (given.seed && !given.sample)
        return mg_complain(MG_EXIT_USAGE, "--seed has no effect without --sample");
    if (!mg_flag_integer(&sample_size, "sample", given.sample, 1, INT64_MAX) ||
        !mg_flag_integer(&seed, "seed", given.seed, 0, INT64_MAX) ||
        mg_flags_clash("sources", given.sources, "sources-file", given.sources_file) ||
        mg_flags_clash("sample", given.sample, "sources", given.sources) ||
        mg_flags_clash("sample", given.sample, "sources-file", given.sources_file))
        return MG_EXIT_USAGE;
    return mg_query_run(argv[1], MG_NO_WEIGHTS, betweenness);
}
