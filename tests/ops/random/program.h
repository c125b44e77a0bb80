/* program.h: a random GraphBLAS program, made as it runs.
 *
 * A seed fixes every choice. The program first runs on the CPU, which records what it reads on a
 * tape, and then on the device, which must read the same. Results are compared bit for bit, so the
 * CPU's run also looks at its data for a sum that would round or an ANY with a real choice, and
 * records the decision to avoid it. The device's run follows the tape and looks at nothing. */
#ifndef MGTEST_OPS_PROGRAM_H
#define MGTEST_OPS_PROGRAM_H

#include "../checks.h"

/* Objects have one of two lengths, their side, so that matrices can be rectangular. */
enum { SIDES = 2, VECTORS_PER_SIDE = 4, MATRICES = 2, SCALARS = 3 };

typedef struct {
    GrB_Vector handle;
    type_id type;
    int side;
    char name[8];
} vector;

typedef struct {
    GrB_Matrix handle;
    type_id type;
    int row_side, column_side;
    char name[8];
} matrix;

typedef struct {
    uint64_t *words;
    size_t length, capacity;
} tape;

typedef struct {
    uint64_t random;
    tape *tape;
    size_t played;  /* words of the tape */
    bool recording; /* this is the CPU's run */
    bool eager;     /* read each output at once, which finds the first wrong call */
    bool dense;     /* it favours long chains on dense vectors of one type, which fuse */
    bool small;     /* it also reads and removes many elements, and uses subassign */
    bool tight;     /* device memory may run out */
    bool verifies;  /* the plugin runs each call on the CPU too */
    FILE *log;      /* gets the program's text; may be NULL */
    char failure[256];

    GrB_Index sizes[SIDES];
    type_id usual_type; /* of most objects and operators, so that calls without casts are common */
    vector vectors[SIDES][VECTORS_PER_SIDE];
    matrix matrices[MATRICES];
    vector scalars[SCALARS];

    bool supported;      /* nothing chosen for the current call keeps it off the device */
    uint64_t device_due; /* calls that must be counted as the device's by the end */
} program;

/* Whether the real library may run the current call, and must be steered round its faults. */
static inline bool may_reach_cpu(const program *p)
{
    return p->recording || p->tight || p->verifies || !p->supported;
}

/* tape.c */
uint64_t below(program *p, uint64_t bound);
bool chance(program *p, unsigned percent);
const char *one_of(program *p, const char *const *list);
__attribute__((format(printf, 2, 3))) void say(program *p, const char *format, ...);
__attribute__((format(printf, 2, 3))) void complain(program *p, const char *format, ...);
bool decide(program *p, bool answer_if_recording);
void observe(program *p, const char *what, uint64_t word);
void observe_entries(program *p, const vector *v);

/* objects.c */
type_id random_type(program *p);
double random_value(program *p, type_id type);
GrB_Index *distinct_places(program *p, GrB_Index count, GrB_Index size);
void set_random_format(program *p, vector *v);
void make_vector(program *p, vector *v);
void make_matrix(program *p, matrix *A);
void set_scalar(program *p, vector *s);
void make_objects(program *p);
void free_objects(program *p);
vector *pick_vector(program *p, int side);
bool is_empty(const vector *v);
vector *pick_scalar(program *p);

/* call.c: what every operation has. */
typedef struct {
    vector *output;
    GrB_Vector w, mask;
    GrB_BinaryOp accum;
    GrB_Descriptor desc;
    bool own_desc, own_mask;
    bool loose_zero; /* the sign of a zero in the result is unspecified */
    uint64_t cpu_calls;
} call;

enum { TRANSPOSE_FIRST = 1, TRANSPOSE_SECOND = 2, NO_MASK = 4, LOOSE_ZERO = 8 };

typedef struct {
    GrB_BinaryOp handle;
    const char *family;
    type_id input, output;
} binary;

binary pick_binary(program *p);
bool has_loose_zero(const char *family, type_id type);
call begin_call(program *p, vector *output, int flags);
void end_call(program *p, call *c, GrB_Info info);
bool sum_is_exact(GrB_Matrix terms);

/* Each makes one random step. */
void pointwise_step(program *p);
void indexed_step(program *p);
void product_step(program *p);
void reduce_step(program *p);
void host_step(program *p);
void element_step(program *p);

#endif
