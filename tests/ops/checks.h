/* checks.h: vectors written as text, and checks of where a call ran. */
#ifndef MGTEST_OPS_CHECKS_H
#define MGTEST_OPS_CHECKS_H

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"
#include "types.h"

#define OK MGTEST_OK

/* A test whose body runs with mode off, which holds its literal values to the real library, and
 * then on each topology. Objects made by the functions below are freed after each run. */
typedef struct {
    void (*run)(void);
} test_body;
#define EVERYWHERE(function)                                                                       \
    {                                                                                              \
        .name = #function, .test_func = run_everywhere, .setup_func = mgtest_reset,                \
        .initial_state = &(test_body){function},                                                   \
    }
void run_everywhere(void **state);
bool device_in_use(void);

/* Entries are written as "0:1.5 2:nan", and a matrix's as for mgtest_graph. */
GrB_Vector vector_of(type_id type, GrB_Index size, const char *text);
/* The same, but only the device has the entries, if it is in use. */
GrB_Vector resident_of(type_id type, GrB_Index size, const char *text);
GrB_Matrix matrix_of(type_id type, GrB_Index size, const char *edges);
GrB_Scalar scalar_of(type_id type, const char *value_or_nothing);

/* The vector or scalar holds exactly these entries. */
#define EXPECT(v, text) expect_at((GrB_Vector)(v), text, __FILE__, __LINE__)
void expect_at(GrB_Vector v, const char *text, const char *file, int line);

/* The call, which leaves nothing queued, succeeds on the device. */
#define ON_DEVICE(call)                                                                            \
    do {                                                                                           \
        mgtest_watch watch = mgtest_watch_calls("*");                                              \
        OK(call);                                                                                  \
        if (device_in_use())                                                                       \
            mgtest_assert_on_device(&watch);                                                       \
    } while (0)

/* The call, which writes w, succeeds on the device and leaves these entries. */
#define GIVES(w, text, call)                                                                       \
    do {                                                                                           \
        mgtest_watch watch = mgtest_watch_calls("*");                                              \
        OK(call);                                                                                  \
        OK(GrB_Vector_wait((GrB_Vector)(w), GrB_COMPLETE));                                        \
        if (device_in_use())                                                                       \
            mgtest_assert_on_device(&watch);                                                       \
        EXPECT(w, text);                                                                           \
    } while (0)

/* The counters that describe a loop's traffic. */
typedef struct {
    uint64_t launches, vector_crossings, matrix_uploads, bytes_to_host, on_cpu, on_device;
} traffic;

traffic traffic_now(void);
traffic traffic_since(const traffic *start);
/* No vector has crossed the bus since then, and no call has run on the CPU if the device is in use.
 */
void assert_stayed(const traffic *start);

/* A new full FP64 vector of i % 7, which is not iso. */
GrB_Vector new_ramp(GrB_Index size);

/* Swaps *rank and *old, makes the next ranks as the GAP benchmark does, and returns their change.
 * `degree` holds the out-degrees over the damping factor. */
float pagerank_iteration(GrB_Vector *rank, GrB_Vector *old, GrB_Vector share, GrB_Vector degree,
                         GrB_Matrix A);
/* Records the frontier q in `parent` and `level`, and replaces it with the next. All are INT32.
 * The monoid, "ANY" or "MIN", chooses the parents. Only with ANY can "search_level" run it. */
void bfs_level(GrB_Vector q, GrB_Vector parent, GrB_Vector level, int depth, GrB_Matrix A,
               const char *monoid);

#endif
