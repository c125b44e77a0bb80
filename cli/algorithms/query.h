/* query.h: what the commands that run one algorithm share: flags, the graph, chosen vertices, and
 * the listing of the answer. Functions that return an exit status have complained unless it is 0.
 */
#ifndef MG_QUERY_H
#define MG_QUERY_H

#include "commands.h"
#include "listing.h"

typedef struct {
    mg_input input;
    mg_vertex_list chosen; /* sources, or where PageRank teleports */
    GrB_Vector vectors[2]; /* freed with the query */
    mg_listing listing;
    uint64_t top; /* --top, or 0 */
} mg_query;

/* The value of --top, for the list of flags of each command that has it. */
extern const char *mg_top_flag;

/* Parses the command line. Returns false, with *status set, if the command should end. */
bool mg_query_parse(int *status, int argc, char **argv, const char *description,
                    const mg_flag *flags);

/* Loads the graph, calls `answer` to make the matrix and fill the listing, and prints that. */
int mg_query_run(const char *graph, mg_input_weights weights, int (*answer)(mg_query *query));

/* Complains if both flags were given. */
bool mg_flags_clash(const char *flag, const char *value, const char *other_flag,
                    const char *other_value);

/* Chooses one vertex; if `id` is NULL, the default source, which the listing then names. */
int mg_query_choose_one(mg_query *query, const char *id);

/* Chooses the vertices of "V,V,...", or else of a file. If `weighted`, each may be "V=WEIGHT". */
int mg_query_choose(mg_query *query, const char *list, const char *path, bool weighted);

/* Adds the result of an MGrB_ call, query->vectors[0], to the listing; or complains of its failure.
 */
int mg_query_list(mg_query *query, GrB_Info info, const char *title, mg_column_kind kind);

/* Applies --top, if it was given. */
int mg_query_keep_top(mg_query *query, bool largest);

#endif
