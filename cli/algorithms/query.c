#include "query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

const char *mg_top_flag;

bool mg_query_parse(int *status, int argc, char **argv, const char *description,
                    const mg_flag *flags)
{
    const mg_syntax syntax = {
        "GRAPH", description, {flags, mg_output_flags, mg_input_flags}, .least = 1, .most = 1};
    return mg_parse_flags(status, &argc, argv, &syntax);
}

int mg_query_run(const char *graph, mg_input_weights weights, int (*answer)(mg_query *query))
{
    int64_t top = 0;
    if (!mg_flag_integer(&top, "top", mg_top_flag, 1, INT64_MAX))
        return MG_EXIT_USAGE;
    int status = mg_output_check(graph);
    if (status != MG_EXIT_OK)
        return status;

    mg_query query = {.top = (uint64_t)top};
    status = mg_input_load(&query.input, graph, weights);
    if (status == MG_EXIT_OK)
        status = answer(&query);
    if (status == MG_EXIT_OK)
        status = mg_listing_print(&query.listing, &query.input.graph);
    GrB_Vector_free(&query.vectors[0]);
    GrB_Vector_free(&query.vectors[1]);
    mg_listing_free(&query.listing);
    mg_vertex_list_free(&query.chosen);
    return mg_output_finish(mg_input_close(&query.input, status));
}

bool mg_flags_clash(const char *flag, const char *value, const char *other_flag,
                    const char *other_value)
{
    return value && other_value &&
           mg_complain(true, "--%s does not go with --%s", flag, other_flag);
}

static int choose(mg_query *query, const char *id, double weight)
{
    GrB_Index vertex;
    const int status = mg_input_vertex(&vertex, &query->input, id);
    if (status != MG_EXIT_OK)
        return status;
    return mg_vertex_list_add(&query->chosen, vertex, weight) ? MG_EXIT_OK : mg_out_of_memory();
}

int mg_query_choose_one(mg_query *query, const char *id)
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

int mg_query_choose(mg_query *query, const char *list, const char *path, bool weighted)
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

int mg_query_list(mg_query *query, GrB_Info info, const char *title, mg_column_kind kind)
{
    const int status = mg_input_outcome(&query->input, info);
    return status ? status : mg_listing_add_vector(&query->listing, title, kind, query->vectors[0]);
}

int mg_query_keep_top(mg_query *query, bool largest)
{
    return query->top ? mg_listing_keep_top(&query->listing, query->top, largest) : MG_EXIT_OK;
}
