/* graph.h: reads a graph file into CSR, for the command, the benchmark and the tests. Beyond the
 * public reader.h, it has options in a struct, a summary of what was read, and look-ups of ids. */
#ifndef MG_GRAPH_H
#define MG_GRAPH_H

#include "reader.h"

#include <stdio.h>

/* A file that declares or holds more than this is refused. */
#define MG_GRAPH_MAX_VERTICES UINT64_C(2147483647)
#define MG_GRAPH_MAX_EDGES (UINT64_C(1) << 36)

/* The size of a buffer for a numeric id as text. */
#define MG_GRAPH_ID_SIZE 24

typedef enum { MG_HEADER_DETECT, MG_HEADER_YES, MG_HEADER_NO } mg_graph_header;

/* Why some numbers of a file count as its weights, from the weakest reason to the strongest. */
typedef enum {
    MG_WEIGHTS_NONE,
    MG_WEIGHTS_BY_CONVENTION, /* a column such as "cost", or the third of three without a header */
    MG_WEIGHTS_BY_FORMAT,     /* the format declares them, as Matrix Market and DIMACS do */
    MG_WEIGHTS_BY_NAME        /* a column or attribute called "weight", or the third of --columns */
} mg_weight_origin;

enum { MG_GRAPH_MAX_WARNINGS = 4 };

/* What a load read, for the user to check. No text in it has control codes. */
typedef struct {
    const char *format;             /* such as "Matrix Market" */
    char member[256];               /* the file that was taken from an archive, or "" */
    char columns[256];              /* how an edge list's columns were used, or "" */
    char weights[80];               /* which of them has the weights, or "" */
    mg_weight_origin weight_origin; /* of the weights that were read */
    bool generated, undirected;
    bool mixed;       /* some edges are undirected, and each of those counts as two */
    uint64_t edges;   /* an undirected edge counts once */
    uint64_t merged;  /* edges that repeated an earlier one */
    uint64_t dropped; /* titles, repeated headers, and comments between the rows */

    /* Options that had no effect, and labels that could not be used. */
    int warning_count;
    const char *warnings[MG_GRAPH_MAX_WARNINGS];
} mg_graph_summary;

/* All zero is the default. */
typedef struct {
    bool undirected; /* add the reverse of every edge */
    bool weights;    /* read or generate weights; otherwise those columns are not looked at */
    mg_weight_origin least_origin; /* weights of a weaker origin are not read */
    FILE *progress;  /* long loads show progress here, if it is a terminal; may be NULL */
    int threads;     /* 0: one per processor. The result does not depend on it. */
    uint64_t memory; /* refuse a graph that needs more bytes than this; 0: what is free */

    /* These settle ambiguous edge lists. Error messages call them by the flags in brackets. */
    mg_graph_header header; /* [--header, --no-header] does the first row name the columns? */
    char decimal;           /* [--decimal] '.' or ',' in weights; 0 detects it */
    const char *columns;    /* [--columns] "SOURCE,TARGET[,WEIGHT]": names, or numbers from 1 */
    bool names;             /* [--names] ids are text, even where they look like numbers */
    const char *format;     /* [--input-format] as mg_graph_set_option checks it; or NULL */
    const char *member;     /* [--member] the file to take from an archive; NULL chooses it */
    bool bipartite;         /* [--bipartite] sources and targets have separate ranges of ids */
    const char *encoding;   /* [--encoding] as iconv names it; NULL for UTF-8 */
    bool allow_missing; /* [--allow-missing] a missing end gives no edge, and a missing weight 1 */

    /* Weights are strengths rather than lengths: they must be finite and not negative, and those of
     * a repeated edge add up. */
    bool strengths;
    bool keep_repeats; /* a repeated edge with weights is not merged */

    mg_graph_watcher *watcher; /* may be NULL */
    void *context;
    mg_graph_summary *summary; /* filled by a load that succeeds; may be NULL */
} mg_graph_options;

/* Sets one option as mg_graph_read takes it. The options keep a pointer to `value`. */
bool mg_graph_set_option(mg_graph_options *options, const char *name, const char *value,
                         mg_graph_error *error);

/* Loads `argument`: a path, "-" for standard input, "demo", or a generator (kron, dkron, urand or
 * road, then ":SCALE[:SEED]"). options may be NULL. On failure returns false, fills *error and
 * leaves *graph zeroed. */
bool mg_graph_load(mg_graph *graph, const char *argument, const mg_graph_options *options,
                   mg_graph_error *error);

/* The same for the contents of a file, which may be compressed or an archive. `name` is used in
 * errors. */
bool mg_graph_parse(mg_graph *graph, const char *name, const void *bytes, size_t size,
                    const mg_graph_options *options, mg_graph_error *error);

/* The id of a vertex, unless the graph has names. */
static inline uint64_t mg_graph_number(const mg_graph *graph, uint64_t vertex)
{
    return graph->ids ? graph->ids[vertex] : graph->first_id + vertex;
}

/* The id of a vertex as the input has it. Points into `buffer` or into the graph. */
const char *mg_graph_id(const mg_graph *graph, uint64_t vertex, char buffer[MG_GRAPH_ID_SIZE]);

/* Finds the vertex with this id. Returns false if there is none. */
bool mg_graph_find(const mg_graph *graph, const char *id, uint64_t *vertex);

/* Vertices of a graph, each with a weight. Starts zeroed. */
typedef struct {
    uint64_t count, capacity;
    uint64_t *vertices;
    double *weights;
} mg_vertex_list;

/* Returns false if memory ran out. */
bool mg_vertex_list_add(mg_vertex_list *list, uint64_t vertex, double weight);

/* Adds the vertices of a file that has one id a line; "-" is standard input. Below a header,
 * more columns may follow. If `weighted`, the second column is the weight, which is otherwise 1. */
bool mg_vertex_list_read(mg_vertex_list *list, const mg_graph *graph, const char *path,
                         bool weighted, mg_graph_error *error);

void mg_vertex_list_free(mg_vertex_list *list);

/* SplitMix64's finalizer: a bijection that spreads every bit. */
static inline uint64_t mg_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

/* Word `index` of the SplitMix64 stream that starts at `key`, from which the generators draw. */
static inline uint64_t mg_random_word(uint64_t key, uint64_t index)
{
    return mg_mix(key + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

#endif
