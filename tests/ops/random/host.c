/* What a program does between operations: reads, small updates, forwarded calls and frees. */
#include "program.h"

static void read_entries(program *p, vector *v)
{
    say(p, "read %s\n", v->name);
    observe_entries(p, v);
}

static void read_count(program *p, vector *v)
{
    GrB_Index count;
    say(p, "nvals %s\n", v->name);
    OK(GrB_Vector_nvals(&count, v->handle));
    observe(p, "nvals", count);
}

static void read_element(program *p, vector *v)
{
    GrB_Index place = below(p, p->sizes[v->side]);
    int64_t value = 0;
    say(p, "read %s(%" PRIu64 ")\n", v->name, place);
    observe(p, "GrB_Info", (uint64_t)GrB_Vector_extractElement_INT64(&value, v->handle, place));
    observe(p, "the element", (uint64_t)value);
}

/* The names in brackets are the library's functions, not the macros of one version's header. */
static void iterate(program *p, vector *v)
{
    say(p, "iterate over %s\n", v->name);
    GxB_Iterator iterator;
    OK(GxB_Iterator_new(&iterator));
    OK(GxB_Vector_Iterator_attach(iterator, v->handle, NULL));
    uint64_t digest = 0;
    GrB_Info info = (GxB_Vector_Iterator_seek)(iterator, 0);
    for (; info == GrB_SUCCESS; info = (GxB_Vector_Iterator_next)(iterator))
        digest = digest * 31 + (GxB_Vector_Iterator_getIndex)(iterator) + 1;
    OK(GxB_Iterator_free(&iterator));
    observe(p, "the digest of the indices", digest);
}

static void finish(program *p, vector *v)
{
    say(p, "wait %s\n", v->name);
    OK(GrB_Vector_wait(v->handle, chance(p, 50) ? GrB_MATERIALIZE : GrB_COMPLETE));
}

static void clear(program *p, vector *v)
{
    say(p, "clear %s\n", v->name);
    OK(GrB_Vector_clear(v->handle));
}

static void set_element(program *p, vector *v)
{
    GrB_Index place = below(p, p->sizes[v->side] + 1);
    GrB_Info info;
    if (chance(p, 30)) {
        const vector *s = pick_scalar(p);
        say(p, "%s(%" PRIu64 ") = %s\n", v->name, place, s->name);
        info = GrB_Vector_setElement_Scalar(v->handle, (GrB_Scalar)s->handle, place);
    } else {
        type_id type = (type_id)below(p, TYPE_COUNT);
        double value = random_value(p, type);
        say(p, "%s(%" PRIu64 ") = (%s) %g\n", v->name, place, type_name(type), value);
        TYPED_CALL(info, type, value, GrB_Vector_setElement, v->handle, x, place)
    }
    observe(p, "GrB_Info", (uint64_t)info);
}

static void remove_element(program *p, vector *v)
{
    GrB_Index place = below(p, p->sizes[v->side]);
    say(p, "remove %s(%" PRIu64 ")\n", v->name, place);
    /* GraphBLAS 7.4 to 10.5 crash if the pending tuples that this finishes make the vector full. */
    if (p->small && may_reach_cpu(p))
        OK(GrB_Vector_wait(v->handle, GrB_MATERIALIZE));
    OK(GrB_Vector_removeElement(v->handle, place));
}

static void duplicate(program *p, vector *v)
{
    const vector *source = &p->vectors[v->side][below(p, VECTORS_PER_SIDE)];
    say(p, "%s = dup %s, freeing the old one\n", v->name, source->name);
    GrB_Vector copy;
    OK(GrB_Vector_dup(&copy, source->handle));
    OK(GrB_Vector_free(&v->handle));
    v->handle = copy;
    v->type = source->type;
}

static void renew(program *p, vector *v)
{
    say(p, "free %s\n", v->name);
    OK(GrB_Vector_free(&v->handle));
    make_vector(p, v);
}

static void truncate_and_regrow(program *p, vector *v)
{
    say(p, "resize %s to half and back\n", v->name);
    OK(GrB_Vector_resize(v->handle, p->sizes[v->side] / 2));
    OK(GrB_Vector_resize(v->handle, p->sizes[v->side]));
}

static void as_matrices(program *p, vector *v)
{
    const vector *u = pick_vector(p, v->side);
    say(p, "%s = SECOND_INT32(%s, %s) by the matrix eWiseAdd\n", v->name, v->name, u->name);
    GrB_Matrix w = (GrB_Matrix)v->handle;
    GrB_Info info = GrB_Matrix_eWiseAdd_BinaryOp(w, NULL, NULL, GrB_SECOND_INT32, w,
                                                 (GrB_Matrix)u->handle, NULL);
    observe(p, "GrB_Info", (uint64_t)info);
}

static void touch_scalar(program *p, vector *v)
{
    vector *s = pick_scalar(p);
    switch (below(p, 4)) {
    case 0:
        read_entries(p, s);
        break;
    case 1:
        say(p, "%s = %s(0)\n", s->name, v->name);
        OK(GrB_Vector_extractElement_Scalar((GrB_Scalar)s->handle, v->handle, 0));
        break;
    case 2:
        say(p, "free %s\n", s->name);
        OK(GrB_Scalar_free((GrB_Scalar *)&s->handle));
        OK(GrB_Scalar_new((GrB_Scalar *)&s->handle, type_handle(s->type)));
        set_scalar(p, s);
        break;
    default:
        set_scalar(p, s);
    }
}

static void touch_matrix(program *p, vector *v)
{
    matrix *A = &p->matrices[below(p, MATRICES)];
    GrB_Index row = below(p, p->sizes[A->row_side]), column = below(p, p->sizes[A->column_side]);
    switch (below(p, 5)) {
    case 0:
        say(p, "%s(%" PRIu64 ", %" PRIu64 ") = 3\n", A->name, row, column);
        OK(GrB_Matrix_setElement_INT32(A->handle, 3, row, column));
        break;
    case 1:
        say(p, "%s += 1\n", A->name);
        OK(GrB_Matrix_apply_BinaryOp2nd_FP64(A->handle, NULL, NULL, GrB_PLUS_FP64, A->handle, 1,
                                             NULL));
        break;
    case 2:
        say(p, "hold %s by %s\n", A->name, row % 2 ? "column" : "row");
        mgtest_matrix_by_column(A->handle, row % 2);
        break;
    case 3:
        say(p, "%s = column %" PRIu64 " of %s\n", v->name, column, A->name);
        observe(p, "GrB_Info",
                (uint64_t)GrB_Col_extract(v->handle, NULL, NULL, A->handle, GrB_ALL,
                                          p->sizes[A->row_side], column, NULL));
        break;
    default:
        say(p, "free %s\n", A->name);
        OK(GrB_Matrix_free(&A->handle));
        make_matrix(p, A);
    }
}

static void test_element(program *p, vector *v)
{
    GrB_Index place = below(p, p->sizes[v->side] + 1);
    say(p, "is %s(%" PRIu64 ") stored\n", v->name, place);
    observe(p, "GrB_Info", (uint64_t)GxB_Vector_isStoredElement(v->handle, place));
}

static void read_into_scalar(program *p, vector *v)
{
    const vector *s = pick_scalar(p);
    GrB_Index place = below(p, p->sizes[v->side]);
    say(p, "%s = %s(%" PRIu64 ")\n", s->name, v->name, place);
    OK(GrB_Vector_extractElement_Scalar((GrB_Scalar)s->handle, v->handle, place));
}

/* A long run passes the point at which the vector is downloaded instead. */
void element_step(program *p)
{
    static void (*const steps[])(program *, vector *) = {
        read_element, test_element, read_into_scalar, remove_element, remove_element, set_element};
    vector *v = pick_vector(p, (int)below(p, SIDES));
    for (uint64_t left = 1 + below(p, chance(p, 10) ? 30 : 4); left > 0; left--)
        steps[below(p, MGTEST_COUNT(steps))](p, v);
}

void host_step(program *p)
{
    static void (*const steps[])(program *, vector *) = {read_entries,
                                                         read_count,
                                                         read_count,
                                                         read_element,
                                                         iterate,
                                                         finish,
                                                         clear,
                                                         set_element,
                                                         set_element,
                                                         duplicate,
                                                         duplicate,
                                                         remove_element,
                                                         renew,
                                                         renew,
                                                         as_matrices,
                                                         truncate_and_regrow,
                                                         touch_scalar,
                                                         touch_scalar,
                                                         set_random_format,
                                                         touch_matrix};
    vector *v = pick_vector(p, (int)below(p, SIDES));
    steps[below(p, MGTEST_COUNT(steps))](p, v);
}
