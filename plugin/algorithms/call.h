/* call.h: one call of a whole algorithm, from LAGraph's entry points or from our own.
 * Nothing here is called with the lock. */
#ifndef MG_CALL_H
#define MG_CALL_H

#include "host/host.h"

typedef struct mg_algorithm mg_algorithm;

extern const mg_algorithm mg_bfs, mg_pagerank, mg_sssp, mg_components, mg_betweenness, mg_triangles;

/* Whether shortest paths can be found in this type. */
static inline bool mg_type_is_weight(mg_type type)
{
    return type != MG_BOOL && type != MG_OTHER_TYPE;
}

/* The inputs have been checked: the matrix is square, and sources are in range. */
typedef struct {
    const mg_algorithm *algorithm;
    mg_function function; /* that the program called */
    GrB_Matrix A;
    GrB_Index vertices;
    bool symmetric; /* in pattern */
    bool reversed;  /* row i of A lists the edges into i */

    const GrB_Index *sources;
    size_t source_count;
    bool skip[2];       /* results that are not wanted */
    bool as_bitmap;     /* the device's full results are to be stored, and to stay, as bitmaps */
    bool signed_labels; /* of components */
    struct {
        GrB_Vector degrees; /* INT64, or NULL for those of A */
        float damping, tolerance;
        int max_iterations;
        bool gap;
    } pagerank;

    /* Outputs. The vectors are the caller's on success, and NULL otherwise. */
    GrB_Vector results[2];
    uint64_t number; /* of iterations, or of triangles */
} mg_call;

/* MG_OK unless the mode, or the size of the matrix, keeps the call on the CPU whatever else holds.
 */
mg_status mg_call_gate(const mg_call *call);

/* Runs the call on the device and returns true, or returns false with *reason set. */
bool mg_call_try_device(mg_call *call, mg_status *reason);

/* Brackets whatever the CPU does instead, to count it and to keep it off the device. */
uint64_t mg_call_cpu_begin(void);
void mg_call_cpu_end(const mg_call *call, mg_status reason, uint64_t began);

/* For the MGrB_ functions. Sets call->vertices, checks the matrix and the sources, and runs the
 * call on the device or by its CPU form. A failure sets MGrB_last_error. */
GrB_Info mg_call_run(mg_call *call);

#endif
