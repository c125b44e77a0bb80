/* traps.h: what the named tests of matrix operations share. */
#ifndef MGTEST_MATRICES_TRAPS_H
#define MGTEST_MATRICES_TRAPS_H

#include "../objects.h"

/* A test that runs as EVERYWHERE does, each time with its matrices stored in several ways. */
#define TRAP(function)                                                                             \
    {                                                                                              \
        .name = #function, .test_func = run_trap, .setup_func = mgtest_reset,                      \
        .initial_state = &(test_body){function},                                                   \
    }
void run_trap(void **state);

/* Runs a body once. Then it checks that the device ran its calls, and frees its objects. */
void run_stored(void (*body)(void), storage how);

/* ---- Objects, which last until the end of the body ---- */

/* Takes the table over. */
object *object_of(table model, bool is_vector);
/* A generator's undirected graph, such as "kron:6", with 1 for each edge. */
object *graph_object(const char *generator, type_id type);
/* The entries as a graph with integer weights. */
mg_graph graph_of(const table *t);

/* Rows are written as "1 . 2 | . 3 .", where a dot is no entry. */
GrB_Matrix grid(type_id type, const char *text);
GrB_Matrix new_empty(type_id type, GrB_Index rows, GrB_Index columns);

/* ---- Calls and their results ---- */

/* The call succeeds, and is due on the device. */
#define DEVICE(call) (begin_device_call(), end_device_call((call), __FILE__, __LINE__))
void begin_device_call(void);
void end_device_call(GrB_Info info, const char *file, int line);

#define HOLDS(A, text) holds_at(A, text, __FILE__, __LINE__)
void holds_at(GrB_Matrix A, const char *text, const char *file, int line);

/* Makes the call, which is due on the device, and does the same to the model of its output. */
void run_modelled(call c);
void assert_as_modelled(const object *o);

GrB_Index count_of(GrB_Matrix A);

/* ---- Traffic ---- */

typedef struct {
    uint64_t matrix_uploads, matrix_downloads, bytes_to_device, bytes_to_host;
} transfers;

transfers transfers_now(void);

/* Since `start`, one of its counters has grown by no more than this. */
#define AT_MOST(start, counter, most)                                                              \
    at_most(transfers_now().counter - (start).counter, most, #counter, __FILE__, __LINE__)
void at_most(uint64_t moved, uint64_t most, const char *name, const char *file, int line);

/* ---- The groups, one to a file. Each gives its number of failures. ---- */

int test_masked_products(void);
int test_batches(void);
int test_transposes(void);
int test_reductions_and_scaling(void);
int test_changes(void);

#endif
