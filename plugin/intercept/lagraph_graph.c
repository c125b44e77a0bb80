#include "intercept/lagraph_graph.h"

#include "ops/coherence.h"
#include "runtime/threads.h"

/* The values of LAGraph's enums. */
enum { UNDIRECTED = 0, DIRECTED = 1, KNOWN_TRUE = 1 };
enum { AUTO_METHOD, BURKHARDT, COHEN, SANDIA_LL, SANDIA_UU, SANDIA_LUT, SANDIA_ULT };
enum { DESCENDING = -1, AUTO_SORT, ASCENDING, NO_SORT };

bool mg_lagraph_accept(mg_call *call, mg_lagraph *G)
{
    typedef int checker(mg_lagraph *, char *);
    checker *check = (checker *)mg_lagraph_function("LAGraph_CheckGraph");
    mg_header_facts facts;
    mg_thread.forwarding++;
    bool accepted = check && G && check(G, NULL) == GrB_SUCCESS &&
                    (G->kind == UNDIRECTED || G->kind == DIRECTED) &&
                    mg_read_header(&facts, G->A) == MG_OK;
    mg_thread.forwarding--;
    if (accepted) {
        call->vertices = facts.rows;
        call->A = G->A;
        call->transpose = G->AT;
        call->symmetric = G->kind == UNDIRECTED || G->is_symmetric_structure == KNOWN_TRUE;
    }
    for (size_t i = 0; accepted && i < call->source_count; i++)
        accepted = call->sources[i] < call->vertices;
    return accepted;
}

/* The type depends on how LAGraph was built, so the real function is asked, on a single edge. */
static GrB_Info probe_labels(GrB_Type *type)
{
    typedef int maker(mg_lagraph **, GrB_Matrix *, int, char *);
    typedef int deleter(mg_lagraph **, char *);
    typedef int labeller(GrB_Vector *, mg_lagraph *, char *);
    maker *make = (maker *)mg_lagraph_function("LAGraph_New");
    deleter *delete_graph = (deleter *)mg_lagraph_function("LAGraph_Delete");
    if (!make || !delete_graph)
        return GrB_NOT_IMPLEMENTED;

    GrB_Info info;
    GrB_Matrix A = NULL;
    GrB_Vector labels = NULL;
    mg_lagraph *G = NULL;
    INFO_TRY(REAL(GrB_Matrix_new, &A, mg_type_handle(MG_BOOL), 2, 2));
    /* LAGraph refuses a matrix by column, which the program may have made the default. */
    INFO_TRY(REAL(GxB_Matrix_Option_set_INT32, A, mg_host.format_key, GxB_BY_ROW));
    for (GrB_Index i = 0; i < 2; i++)
        INFO_TRY(REAL(GrB_Matrix_setElement_BOOL, A, true, i, 1 - i));
    INFO_TRY(make(&G, &A, UNDIRECTED, NULL));
    INFO_TRY(((labeller *)mg_real(MG_F_LAGr_ConnectedComponents))(&labels, G, NULL));
    INFO_TRY(REAL(GxB_Vector_type, type, labels));
done:
    delete_graph(&G, NULL);
    REAL(GrB_Matrix_free, &A);
    REAL(GrB_Vector_free, &labels);
    return info;
}

mg_status mg_lagraph_label_sign(bool *is_signed)
{
    static _Atomic mg_type known;
    static atomic_uint probed; /* 1 more than LAGraph's unbindings at the time, or 0 */
    if (probed != mg_unbindings(false) + 1) {
        GrB_Type type;
        mg_thread.forwarding++;
        GrB_Info info = probe_labels(&type);
        mg_thread.forwarding--;
        MG_CHECK(mg_status_of(info));
        known = mg_type_of(type);
        probed = mg_unbindings(false) + 1;
    }
    *is_signed = known == MG_INT32;
    return known == MG_INT32 || known == MG_UINT32 ? MG_OK : MG_UNSUPPORTED_TYPE;
}

bool mg_lagraph_cache_for_triangles(mg_lagraph *G)
{
    typedef int cacher(mg_lagraph *, char *);
    static const char *const names[] = {"LAGraph_Cached_IsSymmetricStructure",
                                        "LAGraph_Cached_OutDegree", "LAGraph_Cached_NSelfEdges"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        cacher *cache = (cacher *)mg_lagraph_function(names[i]);
        if (!cache || cache(G, NULL) < GrB_SUCCESS)
            return false;
    }
    return true;
}

/* 102 for version 1.2, or 0 if it is unknown. */
static int loaded_version(void)
{
    typedef int reader(int *, char *, char *);
    reader *read_version = (reader *)mg_lagraph_function("LAGraph_Version");
    int version[3];
    char date[256];
    return read_version && read_version(version, date, NULL) == GrB_SUCCESS
               ? version[0] * 100 + version[1]
               : 0;
}

/* Both signatures went out as version 1.2.0, so the function is asked. It is given no graph, and a
 * buffer as each of its last two words, and writes its complaint in one. The first buffer's address
 * ends in a zero byte, and so is also a valid bool. */
int mg_lagraph_message_word(mg_extended_bfs *real)
{
    enum { MESSAGE_BYTES = 256 };
    _Alignas(256) char messages[2][MESSAGE_BYTES];
    GrB_Vector level = NULL;
    if (loaded_version() != 102)
        return -1;
    *messages[0] = *messages[1] = '\0';
    mg_thread.forwarding++;
    real(&level, NULL, NULL, 0, -1, -1, messages[0], messages[1]);
    mg_thread.forwarding--;
    return !*messages[0] == !*messages[1] ? -1 : *messages[1] != '\0';
}

/* Upstream sorts a graph that is large and dense enough, if the mean of a sample of its degrees is
 * several times their median. Version 1.2 changed the sample's size and that factor. */
static mg_status sample_skew(bool *skewed, mg_lagraph *G)
{
    enum { LEAST_DEGREE = 10 };
    typedef int sampler(double *, double *, mg_lagraph *, bool, int64_t, uint64_t, char *);
    const bool newer = loaded_version() >= 102;
    const GrB_Index samples = newer ? 2000 : 1000;
    mg_header_facts facts;
    GrB_Index entries;
    bool counted;
    *skewed = false;
    MG_CHECK(mg_read_header(&facts, G->A));
    MG_CHECK(mg_status_of(mg_complete(&entries, &counted, G->A)));
    MG_CHECK(counted ? MG_OK : mg_status_of(REAL(GrB_Matrix_nvals, &entries, G->A)));
    const GrB_Index n = facts.rows;
    if (n <= samples || entries / n < LEAST_DEGREE)
        return MG_OK;
    sampler *sample = (sampler *)mg_lagraph_function("LAGr_SampleDegree");
    if (!sample)
        return MG_UNKNOWN_LIBRARY;
    double mean = 0, median = 0;
    mg_thread.forwarding++;
    GrB_Info info = sample(&mean, &median, G, true, (int64_t)samples, n, NULL);
    mg_thread.forwarding--;
    *skewed = mean > (newer ? 3 : 4) * median;
    return mg_status_of(info);
}

mg_status mg_lagraph_triangle_choices(int *method, int *presort, mg_lagraph *G)
{
    if (*method < AUTO_METHOD || *method > SANDIA_ULT || *presort < DESCENDING ||
        *presort > NO_SORT)
        return MG_WOULD_FAIL;
    if (*method == AUTO_METHOD)
        *method = SANDIA_LUT;
    if (*method == BURKHARDT || *method == COHEN)
        *presort = NO_SORT;
    if (*presort != NO_SORT && !G->out_degree)
        return MG_WOULD_FAIL;
    if (*presort == AUTO_SORT) {
        bool skewed, lower = *method == SANDIA_LL || *method == SANDIA_LUT;
        MG_CHECK(sample_skew(&skewed, G));
        *presort = !skewed ? NO_SORT : lower ? ASCENDING : DESCENDING;
    }
    return MG_OK;
}
