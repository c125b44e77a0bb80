/* megagrb cc and megagrb triangles. */
#include <stdlib.h>

#include "query.h"

/* Turns the rows (vertex, component) into (component, size), and shows the largest. */
static int show_largest_components(mg_query *query)
{
    mg_listing *listing = &query->listing;
    mg_cell *components = listing->columns[0].cells, *labels = listing->columns[1].cells;
    mg_cell *sizes = calloc(listing->rows + 1, sizeof *sizes);
    if (!sizes)
        return mg_out_of_memory();
    for (uint64_t vertex = 0; vertex < listing->rows; vertex++)
        sizes[labels[vertex].integer].integer++;
    uint64_t count = 0;
    for (uint64_t vertex = 0; vertex < listing->rows; vertex++)
        if (sizes[vertex].integer > 0) {
            components[count] = components[vertex];
            sizes[count++] = sizes[vertex];
        }
    free(labels);
    listing->rows = count;
    listing->columns[0].title = "component";
    listing->columns[1] = (mg_column){"size", MG_INTEGERS, sizes};
    mg_input_note("components: %llu", (unsigned long long)count);
    return mg_query_keep_top(query, true);
}

static int components(mg_query *query)
{
    mg_input *input = &query->input;
    int status = mg_input_make_matrix(input, false);
    if (status == MG_EXIT_OK)
        status = mg_query_list(
            query, MGrB_connected_components(&query->vectors[0], input->A, input->flags),
            "component", MG_VERTICES);
    return status || !query->top ? status : show_largest_components(query);
}

int mg_cc_main(int argc, char **argv)
{
    static const char help[] = "Prints each vertex and the first vertex of its weakly connected "
                               "component.\n" MG_INPUT_HELP;
    static const mg_flag flags[] = {
        {"top", "K", "instead, print the K largest components and their sizes", &mg_top_flag}, {0}};
    int status;
    return mg_query_parse(&status, argc, argv, help, flags)
               ? mg_query_run(argv[1], MG_NO_WEIGHTS, components)
               : status;
}

static int triangles(mg_query *query)
{
    mg_input *input = &query->input;
    uint64_t count = 0;
    int status = mg_input_make_matrix(input, false);
    if (status == MG_EXIT_OK)
        status = mg_input_outcome(input, MGrB_triangle_count(&count, input->A, input->flags));
    if (status != MG_EXIT_OK)
        return status;
    query->listing = (mg_listing){.rows = 1, .bare = true};
    mg_cell *cell = mg_listing_add(&query->listing, "triangles", MG_INTEGERS);
    if (!cell)
        return MG_EXIT_FAILURE;
    cell->integer = (int64_t)count;
    return MG_EXIT_OK;
}

int mg_triangles_main(int argc, char **argv)
{
    static const char help[] =
        "Prints the number of triangles, ignoring edge directions and self loops.\n" MG_INPUT_HELP;
    int status;
    return mg_query_parse(&status, argc, argv, help, NULL)
               ? mg_query_run(argv[1], MG_NO_WEIGHTS, triangles)
               : status;
}
