/* program.h: a random program over a pool of matrices and vectors, made as it runs.
 *
 * A seed fixes every choice. Each call is first evaluated on the model, and left out unless it has
 * one right answer, or only ANY has a choice. Results are read now and then, and at the end. */
#ifndef MGTEST_MATRICES_PROGRAM_H
#define MGTEST_MATRICES_PROGRAM_H

#include "../objects.h"

enum { MATRICES = 7, VECTORS = 4, OBJECTS = MATRICES + VECTORS };

typedef enum { PLAIN, TIGHT_MEMORY, FAULTS } conditions;

typedef struct {
    uint64_t random;
    conditions conditions;
    bool eager; /* read each output at once, which finds the first wrong call */
    FILE *log;  /* gets the program's text; may be NULL */
    char failure[320];
    ledger ledger;

    GrB_Index n, m, k;  /* the dimensions: a graph's two, and the width of a batch */
    type_id usual_type; /* of most objects and operators, so that calls without casts are common */
    object pool[OBJECTS];   /* the matrices come first; a free place has no handle */
    bool in_use[OBJECTS];   /* by the current step */
    bool computed[OBJECTS]; /* so a floating-point zero may have either sign */
    object *latest;         /* the matrix that was last written */
} program;

/* main.c */
uint64_t below(program *p, uint64_t bound);
bool chance(program *p, unsigned percent);
__attribute__((format(printf, 2, 3))) void say(program *p, const char *format, ...);
/* Keeps the first failure; the program stops after its current step. */
__attribute__((format(printf, 2, 3))) void complain(program *p, const char *format, ...);

/* pool.c */
type_id random_type(program *p);
number random_value(program *p, type_id type);
int random_sparsity(program *p, const object *o);
void choose_dimensions(program *p);
GrB_Index random_dimension(program *p);
/* These mark what they return as in use. They may free an object that is not, to make room. */
object *vacate(program *p, bool is_vector);
object *any_matrix(program *p);
object *matrix_shaped(program *p, GrB_Index rows, GrB_Index columns);
object *vector_sized(program *p, GrB_Index size);
object *new_diagonal(program *p, GrB_Index size);

/* host.c */
void check_entries(program *p, const object *o);
void host_step(program *p);

/* operations.c */
void operation_step(program *p);

/* upstream.c */
/* Makes a valid call safe for GraphBLAS itself. False if it might still crash, or be wrong. */
bool steer_round_upstream(const call *c);
/* removeElement crashes if the pending entries that it assembles make the matrix full. */
void prepare_removal(const object *o);
/* Checks the output of a failed call, and replaces it. GraphBLAS keeps the error's text in it, and
 * frees that twice if the matrix is hypersparse and later takes part in a dot product. */
void forget_error(program *p, object *o);

#endif
