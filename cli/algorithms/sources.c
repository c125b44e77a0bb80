/* Turns ids, lists of ids and --sample into vertices. */
#include "sources.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graph.h"

static int choose(mg_query *query, const char *id, double weight)
{
    GrB_Index vertex;
    const int status = mg_input_vertex(&vertex, &query->input, id);
    if (status != MG_EXIT_OK)
        return status;
    return mg_vertex_list_add(&query->chosen, vertex, weight) ? MG_EXIT_OK : mg_out_of_memory();
}

int mg_choose_vertex(mg_query *query, const char *id)
{
    const int status = choose(query, id, 1);
    if (status == MG_EXIT_OK && !id)
        query->listing.source = mg_graph_id(&query->input.graph, query->chosen.vertices[0],
                                            query->listing.source_buffer);
    return status;
}

static bool is_vertex(const mg_query *query, const char *id)
{
    uint64_t vertex;
    return mg_graph_find(&query->input.graph, id, &vertex);
}

/* Cuts "=WEIGHT" off an item that is not itself an id. */
static int choose_item(mg_query *query, char *item, bool weighted)
{
    char *equals = weighted && !is_vertex(query, item) ? strrchr(item, '=') : NULL, *end;
    if (!equals)
        return choose(query, item, 1);
    const double weight = strtod(equals + 1, &end);
    if (end == equals + 1 || *end || !(weight >= 0) || isinf(weight))
        return mg_complain(MG_EXIT_USAGE,
                           "bad weight in '%s': expected a number that is not negative", item);
    *equals = '\0';
    return choose(query, item, weight);
}

/* Takes an item off a list, in place. A name may hold commas, so if the text up to the first is not
 * an id, but that up to a later one or to an '=' is, that is the item. */
static char *take_item(const mg_query *query, char **list)
{
    char *item = *list, *end = item + strcspn(item, ",");
    for (char *stop = item + strcspn(item, ",="); query->input.graph.names;
         stop += 1 + strcspn(stop + 1, ",=")) {
        const char saved = *stop;
        *stop = '\0';
        const bool found = is_vertex(query, item);
        *stop = saved;
        if (found)
            end = stop + strcspn(stop, ",");
        if (found || !saved)
            break;
    }
    *list = *end ? end + 1 : NULL;
    *end = '\0';
    return item;
}

int mg_choose_vertices(mg_query *query, const char *list, const char *path, bool weighted)
{
    if (!list) {
        mg_graph_error error;
        return mg_vertex_list_read(&query->chosen, &query->input.graph, path, weighted, &error)
                   ? MG_EXIT_OK
                   : mg_complain(MG_EXIT_FAILURE, "%s", error.text);
    }
    char *copy = strdup(list);
    int status = copy ? MG_EXIT_OK : mg_out_of_memory();
    for (char *rest = copy; rest && status == MG_EXIT_OK;)
        status = choose_item(query, take_item(query, &rest), weighted);
    free(copy);
    return status;
}

static const char *source_list, *source_file;
static int64_t sample_size, seed = 1;

const mg_query_flag mg_source_flags[MG_SOURCE_FLAGS] = {
    {"sources", "V,...|all", "where paths start (default: all)", .text = &source_list,
     .excludes = {"sources-file"}},
    {"sources-file", "FILE", "the same, with one id a line", .text = &source_file},
    {"sample", "K", "start from K vertices chosen at random", .integer = &sample_size, .least = 1,
     .most = INT64_MAX, .excludes = {"sources", "sources-file"}},
    {"seed", "N", "for --sample (default 1)", .integer = &seed, .most = INT64_MAX,
     .needs = "sample"}};

/* Knuth's selection sampling (TAOCP 3.4.2, Algorithm S): every set of `wanted` vertices is as
 * likely as any other. */
static int choose_at_random(mg_query *query, uint64_t wanted, bool summed)
{
    const uint64_t n = query->input.graph.n, key = mg_mix((uint64_t)seed);
    for (uint64_t vertex = 0; vertex < n; vertex++)
        if (mg_random_word(key, vertex) % (n - vertex) < wanted - query->chosen.count &&
            !mg_vertex_list_add(&query->chosen, vertex, 1))
            return mg_out_of_memory();
    if (summed && wanted < n)
        mg_input_note("summed over %" PRIu64 " random sources of %" PRIu64
                      "; multiply by %.6g to estimate the sum over all",
                      wanted, n, (double)n / (double)wanted);
    return MG_EXIT_OK;
}

/* Sources are a set: one that a file names on several lines counts once. */
static int drop_repeats(mg_query *query)
{
    mg_vertex_list *chosen = &query->chosen;
    bool *seen = calloc(query->input.graph.n + 1, sizeof *seen);
    if (!seen)
        return mg_out_of_memory();
    uint64_t kept = 0;
    for (uint64_t i = 0; i < chosen->count; i++) {
        const uint64_t vertex = chosen->vertices[i];
        if (!seen[vertex])
            chosen->vertices[kept++] = vertex;
        seen[vertex] = true;
    }
    chosen->count = kept;
    free(seen);
    return MG_EXIT_OK;
}

int mg_choose_sources(mg_query *query, bool summed)
{
    const bool says_all = source_list && strcmp(source_list, "all") == 0;
    if (says_all && is_vertex(query, "all"))
        return mg_complain(MG_EXIT_USAGE,
                           "--sources all is ambiguous, as a vertex is called 'all': leave the "
                           "flag out for every vertex, or give --sources all,all for that one");
    if (says_all || (!source_list && !source_file))
        return choose_at_random(query, sample_size ? (uint64_t)sample_size : query->input.graph.n,
                                summed);
    const int status = mg_choose_vertices(query, source_list, source_file, false);
    return status ? status : drop_repeats(query);
}
