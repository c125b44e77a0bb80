/* Triangle counting. The count is the call's `number`. */
#include <inttypes.h>
#include <megagrb.h>

#include "algorithms/device_run.h"
#include "backend/triangles_args.h"
#include "runtime/messages.h"

/* The rest of an H100's shared memory serves as the cache that the lists stream through. */
enum { MOST_SLOTS = 32 << 10, LEAST_SLOTS = 256 };

static uint64_t most_edges(const mg_call *call, uint64_t entries)
{
    return call->symmetric ? entries / 2 : entries;
}

static mg_status admit(const mg_call *call, const mg_mirror *mirror)
{
    return most_edges(call, mirror->view.entries) <= UINT32_MAX ? MG_OK : MG_NO_FIT;
}

static void size_tables(mg_triangles_args *args, const mg_device_info *device)
{
    args->block_slots = MOST_SLOTS;
    while (args->block_slots > LEAST_SLOTS &&
           args->block_slots * sizeof(uint32_t) + MG_SHARED_RESERVED > device->max_shared)
        args->block_slots /= 2;
    args->warp_slots = args->block_slots;
    for (uint32_t threads = MGrB_WARP; threads < device->max_workgroup; threads *= 2)
        args->warp_slots /= 2;
}

static void carve(const mg_device_run *run, mg_arena *arena, void *argument)
{
    mg_triangles_args *args = argument;
    uint64_t n = run->vertices, edges = most_edges(run->call, run->entries);
    size_tables(args, run->device);
    args->capacity = (uint32_t)edges;
    args->loop.control = mg_carve(arena, MG_FOR_SCRATCH, 1, sizeof(mg_control));
    if (run->topology != MGrB_TOPOLOGY_SPARSE)
        args->degrees = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->degrees);
    args->lists = mg_carve(arena, MG_FOR_SCRATCH, n, sizeof *args->lists);
    args->higher = mg_carve(arena, MG_FOR_SCRATCH, edges, sizeof *args->higher);
    args->crowded =
        mg_carve(arena, MG_FOR_FRONTIER, edges / (args->warp_slots / MG_SLOTS_PER_VERTEX + 1),
                 sizeof(uint32_t));
}

static mg_status launch(const mg_device_run *run, void *argument)
{
    mg_triangles_args *args = argument;
    args->graph = mg_run_csr(run, MG_STORED);
    args->symmetric = run->call->symmetric;

    mg_outcome outcome;
    mg_launch_spec spec = {.variant = "triangles",
                           .argument_bytes = sizeof *args,
                           .shared_bytes = args->block_slots * sizeof(uint32_t)};
    MG_CHECK(mg_run_steps(&outcome, run, spec, &args->loop));
    run->call->number = outcome.result[0];
    return outcome.result[1] ? MG_UNSUPPORTED_FORM : MG_OK;
}

/* The CPU form's matrices. */
enum { EDGES, UP, DOWN, LEFT, RIGHT, DEGREES, MATRICES };

/* edges = tril(A | A', -1); degrees = the diagonal matrix of the degrees in A | A' */
static GrB_Info list_edges(GrB_Matrix *m, const mg_call *call)
{
    GrB_Info info;
    GrB_Index n = call->vertices;
    GrB_Vector degrees = NULL;
    INFO_TRY(REAL(GrB_Matrix_assign_BOOL, m[EDGES], call->A, NULL, true, mg_all(), n, mg_all(), n,
                  BUILT_IN(GrB_DESC_S)));
    if (!call->symmetric)
        INFO_TRY(REAL(GrB_Matrix_eWiseAdd_BinaryOp, m[EDGES], NULL, NULL, BUILT_IN(GrB_LOR),
                      m[EDGES], m[EDGES], BUILT_IN(GrB_DESC_T1)));
    INFO_TRY(REAL(GrB_Vector_new, &degrees, mg_type_handle(MG_UINT32), n));
    INFO_TRY(REAL(GrB_Matrix_reduce_Monoid, degrees, NULL, NULL, BUILT_IN(GrB_PLUS_MONOID_UINT32),
                  m[EDGES], NULL));
    INFO_TRY(REAL(GrB_Matrix_diag, &m[DEGREES], degrees, 0));
    INFO_TRY(REAL(GrB_Matrix_select_INT64, m[EDGES], NULL, NULL, BUILT_IN(GrB_TRIL), m[EDGES], -1,
                  NULL));
done:
    REAL(GrB_Vector_free, &degrees);
    return info;
}

/* up = each edge once, from its end of lower degree */
static GrB_Info orient_edges(GrB_Matrix *m)
{
    GrB_Info info;
    GrB_IndexUnaryOp equal = BUILT_IN(GrB_VALUEEQ_BOOL);
    INFO_TRY(REAL(GrB_mxm, m[LEFT], NULL, NULL, BUILT_IN(GxB_ANY_FIRST_UINT32), m[DEGREES],
                  m[EDGES], NULL));
    INFO_TRY(REAL(GrB_mxm, m[RIGHT], NULL, NULL, BUILT_IN(GxB_ANY_SECOND_UINT32), m[EDGES],
                  m[DEGREES], NULL));
    INFO_TRY(REAL(GrB_Matrix_eWiseMult_BinaryOp, m[EDGES], NULL, NULL, BUILT_IN(GrB_LE_UINT32),
                  m[LEFT], m[RIGHT], NULL));
    INFO_TRY(REAL(GrB_Matrix_clear, m[LEFT]));
    INFO_TRY(REAL(GrB_Matrix_clear, m[RIGHT]));
    INFO_TRY(REAL(GrB_Matrix_select_BOOL, m[UP], NULL, NULL, equal, m[EDGES], true, NULL));
    INFO_TRY(REAL(GrB_Matrix_select_BOOL, m[DOWN], NULL, NULL, equal, m[EDGES], false, NULL));
    INFO_TRY(REAL(GrB_Matrix_eWiseAdd_BinaryOp, m[UP], NULL, NULL, BUILT_IN(GrB_LOR), m[UP],
                  m[DOWN], BUILT_IN(GrB_DESC_T1)));
done:
    return info;
}

static GrB_Info run_on_cpu(mg_call *call)
{
    GrB_Info info;
    GrB_Matrix m[MATRICES] = {NULL};
    for (int i = 0; i < DEGREES; i++)
        INFO_TRY(REAL(GrB_Matrix_new, &m[i], mg_type_handle(i < LEFT ? MG_BOOL : MG_UINT32),
                      call->vertices, call->vertices));
    INFO_TRY(list_edges(m, call));
    INFO_TRY(orient_edges(m));
    /* left<up> = up plus.pair up' */
    INFO_TRY(REAL(GrB_mxm, m[LEFT], m[UP], NULL, BUILT_IN(GxB_PLUS_PAIR_UINT32), m[UP], m[UP],
                  BUILT_IN(GrB_DESC_ST1)));
    INFO_TRY(REAL(GrB_Matrix_reduce_UINT64, &call->number, NULL, BUILT_IN(GrB_PLUS_MONOID_UINT64),
                  m[LEFT], NULL));
done:
    for (int i = 0; i < MATRICES; i++)
        REAL(GrB_Matrix_free, &m[i]);
    return info;
}

static GrB_Info verify(const mg_call *call, mg_call *copy)
{
    GrB_Info info = run_on_cpu(copy);
    if (info != GrB_SUCCESS || copy->number == call->number)
        return info;
    mg_warn("mismatch in %s: the device has %" PRIu64 " triangles, the CPU %" PRIu64,
            mg_function_name(call->function), call->number, copy->number);
    return GrB_NO_VALUE;
}

const mg_algorithm mg_triangles = {.command = "triangles",
                                   .analysis = MGrB_ANALYSIS_TRIANGLES,
                                   .cpu_ns = 60,
                                   .admit = admit,
                                   .choose_layouts = mg_stored_pattern,
                                   .carve = carve,
                                   .launch = launch,
                                   .run_on_cpu = run_on_cpu,
                                   .verify = verify};

GrB_Info MGrB_triangle_count(uint64_t *count, GrB_Matrix A, int flags)
{
    if (!count)
        return mg_fail(GrB_NULL_POINTER, "there is no place for the count");
    mg_call call = {.algorithm = &mg_triangles,
                    .function = MG_F_MGrB_triangle_count,
                    .A = A,
                    .symmetric = flags & MGrB_SYMMETRIC};
    GrB_Info info = mg_call_run(&call);
    *count = info == GrB_SUCCESS ? call.number : 0;
    return info;
}
