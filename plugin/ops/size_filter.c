/* Rejects the GraphBLAS calls that are too small to accelerate, before they are parsed. The tests
 * come in order of their cost, since a query of one vertex takes the library only a microsecond or
 * so. */
#include "ops/size_filter.h"

#include "cost/table.h"
#include "dispatch/offload.h"
#include "host/operators.h"
#include "host/settings.h"
#include "ops/native/settled.h"
#include "ops/native/thin/visited.h"
#include "ops/request.h"

/* Positions among the arguments: of a select or a reduce, and of a product or an assign. */
enum { OPERATOR = 3, INPUT };
enum { MASK = 1, LEFT = 4, RIGHT, DESCRIPTOR, INDEX_COUNT = 5 };

/* A product that the library is expected to finish sooner is not worth parsing. */
static const double LEAST_NATIVE_PRODUCT_NS = 1500;

static bool may_run_natively(void)
{
    return atomic_load_explicit(&mg_options.cpu, memory_order_relaxed) != MG_CPU_LIBRARY;
}

/* GrB_mxv on a matrix that is stored by row visits every row, however few entries u has. */
static bool visits_every_row(const mg_argument *arguments)
{
    mg_descriptor desc;
    return mg_descriptor_read(&desc, arguments[DESCRIPTOR].pointer) == MG_OK &&
           desc.transpose_first == mg_is_stored_by_column(arguments[LEFT].pointer) &&
           (!arguments[MASK].pointer || desc.complement);
}

mg_status mg_filter_vector_product(const mg_argument *arguments, mg_form form)
{
    const bool is_mxv = form == MG_FORM_MXV;
    GrB_Matrix A = arguments[is_mxv ? LEFT : RIGHT].pointer;
    GrB_Matrix u = arguments[is_mxv ? RIGHT : LEFT].pointer;
    GrB_Index entries, u_entries, size;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &entries, A)));
    if ((double)entries < mg_costs.recorded_entries && (double)entries < mg_costs.device_entries)
        return MG_SMALL;
    bool natively = may_run_natively();
    if (!natively && (double)entries < mg_costs.device_entries)
        return MG_SMALL;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &u_entries, u)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nrows, &size, u)));
    bool brief = (double)entries * (double)u_entries * mg_costs.product_edge_ns <=
                 (natively ? LEAST_NATIVE_PRODUCT_NS : mg_costs.device_product_ns) * (double)size;
    return !brief || mg_offload_matrix() == A || (natively && is_mxv && visits_every_row(arguments))
               ? MG_OK
               : MG_CPU_CHEAPER;
}

/* A small count of indices shows a short vector without a call of GrB_Matrix_nvals. But 0 and 1
 * show nothing, since programs often pass those with GrB_ALL. */
mg_status mg_filter_vector_assign(const mg_argument *arguments)
{
    GrB_Matrix mask = arguments[MASK].pointer;
    GrB_Index entries, size, indices = arguments[INDEX_COUNT].word;
    if ((indices > 1 && (double)indices < mg_costs.native_entries) ||
        REAL(GrB_Matrix_nvals, &entries, mask) != GrB_SUCCESS ||
        (double)entries < mg_costs.native_entries || !may_run_natively() ||
        REAL(GrB_Matrix_nrows, &size, mask) != GrB_SUCCESS)
        return MG_HOST_DATA;
    return mg_is_large_mask(entries, size) ? MG_OK : MG_HOST_DATA;
}

mg_status mg_filter_matrix_product(const mg_argument *arguments)
{
    GrB_Index left, right, rows, columns;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &left, arguments[LEFT].pointer)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &right, arguments[RIGHT].pointer)));
    /* A small graph still gains natively if the other operand is not much smaller. */
    if ((double)(left < right ? right : left) < mg_costs.recorded_entries &&
        ((double)(left < right ? left : right) < 2 * mg_costs.native_entries ||
         !may_run_natively()))
        return MG_SMALL;
    GrB_Matrix larger = arguments[left < right ? RIGHT : LEFT].pointer;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nrows, &rows, larger)));
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_ncols, &columns, larger)));
    double inner = (double)(rows < columns ? rows : columns);
    double cpu_ns = (double)left * (double)right / inner * mg_costs.product_edge_ns;
    if (mg_offload_matrix() == larger ||
        (left > right && may_run_natively() && visits_every_row(arguments)))
        return MG_OK;
    if (cpu_ns > mg_costs.device_product_ns && arguments[MASK].pointer) {
        mg_descriptor desc;
        GrB_Index wanted;
        MG_CHECK(mg_descriptor_read(&desc, arguments[DESCRIPTOR].pointer));
        if (desc.complement)
            return MG_OK;
        MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &wanted, arguments[MASK].pointer)));
        cpu_ns = (double)wanted *
                 (mg_costs.mask_entry_ns + (double)(left + right) / inner * mg_costs.probe_ns);
    }
    return cpu_ns > mg_costs.device_product_ns ? MG_OK : MG_CPU_CHEAPER;
}

mg_status mg_filter_matrix_assign(void *C, void *mask)
{
    GrB_Index entries;
    return may_run_natively() && (mg_visited_take_request(C) ||
                                  (REAL(GrB_Matrix_nvals, &entries, mask) == GrB_SUCCESS &&
                                   (double)entries >= 4 * mg_costs.native_entries))
               ? MG_OK
               : MG_HOST_DATA;
}

/* A large build may also start the device. */
mg_status mg_filter_build(const mg_argument *arguments)
{
    const double tuples = (double)arguments[MG_TUPLE_COUNT].word;
    return tuples < mg_costs.native_entries && tuples < mg_costs.anticipated_entries
               ? MG_NOT_ACCELERATED
               : MG_OK;
}

/* For a select or a reduce. */
static mg_status check_native_input(GrB_Index *entries, const mg_argument *arguments)
{
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, entries, arguments[INPUT].pointer)));
    return (double)*entries >= mg_costs.recorded_entries && may_run_natively() ? MG_OK : MG_SMALL;
}

mg_status mg_filter_reduction(const mg_argument *arguments)
{
    GrB_Index entries;
    MG_CHECK(check_native_input(&entries, arguments));
    return mg_is_settled(arguments[INPUT].pointer, entries) ? MG_OK : MG_CPU_CHEAPER;
}

/* Native code takes only tril and triu. */
mg_status mg_filter_selection(const mg_argument *arguments, mg_form form)
{
    GrB_Index entries;
    mg_operator op;
    MG_CHECK(check_native_input(&entries, arguments));
    MG_CHECK(form == MG_FORM_SELECT ? mg_index_operator(&op, arguments[OPERATOR].pointer)
                                    : mg_select_operator(&op, arguments[OPERATOR].pointer));
    return mg_selects_triangle(op) ? MG_OK : MG_NOT_ACCELERATED;
}

mg_status mg_filter_matrix(void *input)
{
    GrB_Index entries;
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &entries, input)));
    return (double)entries >= mg_costs.device_entries ? MG_OK : MG_SMALL;
}
