/* The stand-in's graph: its life, its checks and its cached properties. */
#include "standin.h"

#include <string.h>

int standin_fail(int code, const char *condition, char *msg)
{
    if (msg)
        snprintf(msg, LAGRAPH_MSG_LEN, "the stand-in requires %s", condition);
    return code;
}

void *standin_array(size_t count, size_t size)
{
    void *array = calloc(count + 1, size);
    if (!array)
        abort();
    return array;
}

GrB_Index standin_vertices(LAGraph_Graph G)
{
    GrB_Index n = 0;
    MUST(GrB_Matrix_nrows(&n, G->A));
    return n;
}

bool standin_is_symmetric(LAGraph_Graph G)
{
    return G->kind == LAGRAPH_UNDIRECTED || G->is_symmetric_structure == true;
}

/* The tuples of a finished matrix that is stored by row come in the order of CSR. */
mg_graph standin_graph(GrB_Matrix A)
{
    mg_graph graph = {0};
    MUST(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    MUST(GrB_Matrix_nrows(&graph.n, A));
    MUST(GrB_Matrix_nvals(&graph.entries, A));
    GrB_Index *rows = standin_array(graph.entries, sizeof *rows);
    graph.offsets = standin_array(graph.n + 1, sizeof *graph.offsets);
    graph.columns = standin_array(graph.entries, sizeof *graph.columns);
    graph.real_weights = standin_array(graph.entries, sizeof *graph.real_weights);
    GrB_Index count = graph.entries;
    MUST(GrB_Matrix_extractTuples_FP64(rows, graph.columns, graph.real_weights, &count, A));
    for (uint64_t entry = 0; entry < graph.entries; entry++)
        graph.offsets[rows[entry] + 1]++;
    for (uint64_t vertex = 0; vertex < graph.n; vertex++)
        graph.offsets[vertex + 1] += graph.offsets[vertex];
    free(rows);
    return graph;
}

int LAGraph_Init(char *msg)
{
    (void)msg;
    return GxB_init(GrB_NONBLOCKING, malloc, calloc, realloc, free);
}

int LAGraph_Version(int version[3], char *date, char *msg)
{
    (void)msg;
    REQUIRE(version && date, GrB_NULL_POINTER);
    memcpy(version, (int[]){1, STANDIN_MINOR, 1}, 3 * sizeof *version);
    *date = '\0';
    return GrB_SUCCESS;
}

int LAGraph_New(LAGraph_Graph *made, GrB_Matrix *A, int kind, char *msg)
{
    REQUIRE(made && A, GrB_NULL_POINTER);
    LAGraph_Graph G = *made = standin_array(1, sizeof *G);
    G->A = *A;
    G->kind = kind;
    G->is_symmetric_structure = kind == LAGRAPH_UNDIRECTED ? true : LAGRAPH_UNKNOWN;
    G->nself_edges = G->emin_state = G->emax_state = LAGRAPH_UNKNOWN;
    *A = NULL;
    return GrB_SUCCESS;
}

int LAGraph_Delete(LAGraph_Graph *graph, char *msg)
{
    (void)msg;
    if (*graph) {
        GrB_Matrix_free(&(*graph)->A);
        GrB_Matrix_free(&(*graph)->AT);
        GrB_Vector_free(&(*graph)->out_degree);
    }
    free(*graph);
    *graph = NULL;
    return GrB_SUCCESS;
}

static bool is_square_by_row(GrB_Matrix A, GrB_Index n)
{
    const int format_since_8 = 7002, format_in_7 = 1;
    GrB_Index rows = 0, columns = 0;
    int32_t by_column = 0;
    MUST(GrB_Matrix_nrows(&rows, A));
    MUST(GrB_Matrix_ncols(&columns, A));
    /* The key is not tried on A, since the plugin downloads a matrix for a key that it lacks. */
    const bool since_8 = GxB_Global_Option_get_INT32(format_since_8, &by_column) == GrB_SUCCESS;
    MUST(GxB_Matrix_Option_get_INT32(A, since_8 ? format_since_8 : format_in_7, &by_column));
    return rows == n && columns == n && !by_column;
}

static bool have_one_type(GrB_Matrix A, GrB_Matrix B)
{
    char first[GxB_MAX_NAME_LEN], second[GxB_MAX_NAME_LEN];
    MUST(GxB_Matrix_type_name(first, A));
    MUST(GxB_Matrix_type_name(second, B));
    return strcmp(first, second) == 0;
}

int LAGraph_CheckGraph(LAGraph_Graph G, char *msg)
{
    if (msg)
        *msg = '\0';
    REQUIRE(G, GrB_NULL_POINTER);
    REQUIRE(G->A && G->kind >= LAGRAPH_UNDIRECTED, LAGRAPH_INVALID_GRAPH);
    GrB_Index n = standin_vertices(G), degrees = n;
    if (G->out_degree)
        MUST(GrB_Vector_size(&degrees, G->out_degree));
    REQUIRE(is_square_by_row(G->A, n), LAGRAPH_INVALID_GRAPH);
    REQUIRE(!G->AT || is_square_by_row(G->AT, n), LAGRAPH_INVALID_GRAPH);
    REQUIRE(!G->AT || have_one_type(G->A, G->AT), LAGRAPH_INVALID_GRAPH);
    REQUIRE(degrees == n, LAGRAPH_INVALID_GRAPH);
    return GrB_SUCCESS;
}

int LAGraph_Cached_AT(LAGraph_Graph G, char *msg)
{
    REQUIRE_GRAPH(G);
    if (!G->AT && G->kind == LAGRAPH_DIRECTED) {
        MUST(GrB_Matrix_dup(&G->AT, G->A));
        MUST(GrB_transpose(G->AT, NULL, NULL, G->A, NULL));
    }
    return GrB_SUCCESS;
}

int LAGraph_Cached_OutDegree(LAGraph_Graph G, char *msg)
{
    REQUIRE_GRAPH(G);
    if (G->out_degree)
        return GrB_SUCCESS;
    mg_graph graph = standin_graph(G->A);
    MUST(GrB_Vector_new(&G->out_degree, GrB_INT64, graph.n));
    for (uint64_t v = 0; v < graph.n; v++) {
        const uint64_t degree = graph.offsets[v + 1] - graph.offsets[v];
        if (degree)
            MUST(GrB_Vector_setElement_UINT64(G->out_degree, degree, v));
    }
    mg_graph_free(&graph);
    return GrB_SUCCESS;
}

int LAGraph_Cached_NSelfEdges(LAGraph_Graph G, char *msg)
{
    REQUIRE_GRAPH(G);
    mg_graph graph = standin_graph(G->A);
    G->nself_edges = 0;
    for (uint64_t v = 0; v < graph.n; v++)
        G->nself_edges += mg_reference_has_edge(&graph, v, v);
    mg_graph_free(&graph);
    return GrB_SUCCESS;
}

int LAGraph_Cached_IsSymmetricStructure(LAGraph_Graph G, char *msg)
{
    REQUIRE_GRAPH(G);
    if (G->is_symmetric_structure != LAGRAPH_UNKNOWN)
        return GrB_SUCCESS;
    GrB_Index n = standin_vertices(G), entries = 0, mutual = 0;
    GrB_Matrix overlap = NULL;
    MUST(LAGraph_Cached_AT(G, msg));
    MUST(GrB_Matrix_new(&overlap, GrB_BOOL, n, n));
    MUST(GrB_Matrix_eWiseMult_BinaryOp(overlap, NULL, NULL, GrB_ONEB_BOOL, G->A, G->AT, NULL));
    MUST(GrB_Matrix_nvals(&entries, G->A));
    MUST(GrB_Matrix_nvals(&mutual, overlap));
    GrB_Matrix_free(&overlap);
    G->is_symmetric_structure = mutual == entries;
    return GrB_SUCCESS;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* It samples vertices at even intervals, where LAGraph draws them at random. */
int LAGr_SampleDegree(double *mean, double *median, LAGraph_Graph G, bool out, int64_t samples,
                      uint64_t seed, char *msg)
{
    REQUIRE_GRAPH(G);
    REQUIRE(out && G->out_degree, LAGRAPH_NOT_CACHED);
    const GrB_Index n = standin_vertices(G), count = (GrB_Index)samples;
    double *degrees = standin_array(count, sizeof *degrees);
    *mean = 0;
    for (GrB_Index i = 0; i < count; i++) {
        GrB_Vector_extractElement_FP64(&degrees[i], G->out_degree, (seed + i * n / count) % n);
        *mean += degrees[i] / (double)count;
    }
    qsort(degrees, count, sizeof *degrees, ascending);
    *median = degrees[count / 2];
    free(degrees);
    return GrB_SUCCESS;
}
