/* library.h: the algorithms in plain GraphBLAS, or sequential where GraphBLAS cannot express them
 * exactly. They serve the MGrB_ calls that neither the device nor a native form takes, on any
 * version of the library. They share no code with those two, so they also verify them. */
#ifndef MG_LIBRARY_H
#define MG_LIBRARY_H

#include "algorithms/parameters.h"
#include "host/compare.h"

struct mg_library_form {
    /* It may leave results behind when it fails. */
    GrB_Info (*run)(mg_call *call);
    /* Checks a call that another executor has finished. `copy` is the same call with no outputs,
     * for `run` to work on. Returns GrB_NO_VALUE after warning of a mismatch. */
    GrB_Info (*verify)(const mg_call *call, mg_call *copy);
};

extern const mg_library_form mg_bfs_in_library, mg_pagerank_in_library, mg_sssp_in_library,
    mg_components_in_library, mg_betweenness_in_library, mg_triangles_in_library;

/* Checks a finished call against the library form, warns of a mismatch, and counts the check. */
void mg_call_verify(const mg_call *call);

/* For a form's `verify`: runs the form, and compares the first results. */
GrB_Info mg_verify_result(const mg_call *call, mg_call *copy, mg_likeness likeness);

#endif
