#include "ops/worth.h"

#include "device/transfer.h"
#include "ops/submit.h"
#include "runtime/threads.h"

/* Times in nanoseconds. A CPU thread's are replaced by what is seen, for products. The device's
 * time for an edge only decides whether to go there; once there, its kernels are timed. */
static const double CPU_PER_EDGE = 4, CPU_PER_ENTRY = 2;
static const double LAUNCH_PER_PRODUCT = 20e3, DEVICE_PER_EDGE = 0.01;
static const double MAX_BALANCE = 1e9;

/* After a retreat, the CPU runs until the loss is this small a part of what the device would have
 * saved, so a program that cannot gain pays little for being tried again. */
enum { BACK_OFF = 20, VECTORS_IN_A_LOOP = 8 };

static atomic_bool on_device;
static double balance;      /* the CPU's expected time, less that of kernels and vector moves */
static double allowance;    /* for getting the vectors there in the first index */
static double traffic_seen; /* of mg_vector_traffic_ns */
static void *latest_matrix;
static bool balance_open; /* from a move to the device until a retreat, across declined products */

/* The product that this thread is about to forward. */
static _Thread_local struct {
    void *matrix;
    bool dense;
} declined;

mg_status mg_op_gate(const mg_signature *signature, const mg_argument *arguments)
{
    bool any_tracked = false, any_stale = false;
    for (int i = 0; on_device && signature->roles[i]; i++)
        if (signature->roles[i] != 'X' && signature->roles[i] != 'V' && arguments[i].pointer) {
            any_tracked |= mg_maybe_tracked(arguments[i].pointer);
            any_stale |= mg_maybe_stale(arguments[i].pointer);
        }
    if (signature->form != MG_FORM_MXV && signature->form != MG_FORM_VXM)
        return any_tracked ? MG_OK : MG_HOST_DATA;
    GrB_Matrix matrix = arguments[signature->form == MG_FORM_MXV ? 4 : 5].pointer;
    GrB_Index entries;
    if (any_stale || mg_maybe_stale(matrix))
        return MG_OK; /* it may be an inner product */
    MG_CHECK(mg_status_of(REAL(GrB_Matrix_nvals, &entries, matrix)));
    return entries < MG_SIZE_GATE ? MG_SMALL : MG_OK;
}

static mg_account *account_of(void *matrix)
{
    mg_record *record = mg_record_find(matrix);
    return record && record->kind == MG_MATRIX_RECORD
               ? &MG_CONTAINER(record, mg_mirror, record)->account
               : NULL;
}

static void settle_traffic(void)
{
    balance -= mg_vector_traffic_ns() - traffic_seen;
    traffic_seen = mg_vector_traffic_ns();
    if (!on_device || balance > -allowance)
        return;
    on_device = balance_open = false;
    mg_account *account = account_of(latest_matrix);
    if (account)
        account->forgone_ns = BACK_OFF * balance;
}

void mg_op_charge(double nanoseconds)
{
    balance -= nanoseconds;
}

static mg_status earn(double spared)
{
    balance = balance + spared < MAX_BALANCE ? balance + spared : MAX_BALANCE;
    return MG_OK;
}

static bool follows_its_vectors(const mg_op *op)
{
    bool any = mg_op_output(op)->storage.at;
    for (int role = 0; role < MG_OPERANDS; role++)
        any |= op->inputs[role].vector && op->inputs[role].vector->record.stale;
    return on_device && any;
}

static mg_status product_worth(const mg_op *op)
{
    mg_mirror *mirror = op->matrix.mirror;
    mg_account *account = &mirror->account;
    const mg_input *a = &op->inputs[MG_A];
    bool dense = a->bounds.dense;
    double edges = (double)mirror->view.entries * a->bounds.most / a->vector->size;
    double cpu_ns = account->cpu_ns[dense] > 0 ? account->cpu_ns[dense]
                                               : edges * CPU_PER_EDGE / mg_host_threads();
    double spared = cpu_ns - LAUNCH_PER_PRODUCT;
    double gain = spared - (dense ? edges * DEVICE_PER_EDGE : 0);
    uint64_t missing = mg_mirror_missing_bytes(mirror, mg_op_layouts(op, MG_STORED));
    if (follows_its_vectors(op) && !missing)
        return earn(spared);

    /* With the matrix in place, even a sparse step goes there: the next may have a hub in it, and
     * the vectors are cheapest to move now. The balance catches a program that stays sparse. */
    mg_status status = MG_CPU_CHEAPER;
    if (gain > 0 || !missing) {
        account->forgone_ns += gain > 0 ? gain : 0;
        status = mg_device_request(cpu_ns);
    }
    /* As much again as the upload goes to the layouts that are built on the device. */
    if (status == MG_OK && account->forgone_ns < 2 * mg_transfer_ns(missing))
        status = MG_CPU_CHEAPER;
    if (status != MG_OK) {
        on_device = false;
        declined.matrix = op->matrix.handle;
        declined.dense = dense;
        return status;
    }
    if (!balance_open)
        balance = 0;
    on_device = balance_open = true;
    account->forgone_ns = 0;
    latest_matrix = op->matrix.handle;
    allowance =
        1e6 + mg_transfer_ns(VECTORS_IN_A_LOOP * mg_storage_bytes(a->vector->size, MG_FP64));
    return earn(spared);
}

mg_status mg_op_worth(const mg_op *op)
{
    settle_traffic();
    if (op->kind == MG_PRODUCT)
        return op->matrix.mirror->view.entries < MG_SIZE_GATE && !follows_its_vectors(op)
                   ? MG_SMALL
                   : product_worth(op);
    if (!follows_its_vectors(op))
        return MG_HOST_DATA;
    double entries = op->inputs[MG_A].is_scalar ? op->result.most : op->inputs[MG_A].bounds.most;
    if (!op->sweeps)
        entries = 0; /* the bound may be far above what a sparse vector has */
    return earn(entries * CPU_PER_ENTRY / mg_host_threads());
}

void mg_ops_observe(uint64_t nanoseconds)
{
    if (!declined.matrix)
        return;
    mg_lock();
    mg_account *account = account_of(declined.matrix);
    if (account) {
        double *mean = &account->cpu_ns[declined.dense];
        *mean = *mean > 0 ? *mean + ((double)nanoseconds - *mean) / 8 : (double)nanoseconds;
    }
    mg_unlock();
    declined.matrix = NULL;
}
