/* A program's vectors, matrices and scalars, in every format. */
#include "program.h"

type_id random_type(program *p)
{
    return chance(p, p->dense ? 90 : 60) ? p->usual_type : (type_id)below(p, DEVICE_TYPE_COUNT);
}

static type_id object_type(program *p, unsigned percent_without_device_form)
{
    if (chance(p, percent_without_device_form))
        return (type_id)(DEVICE_TYPE_COUNT + below(p, TYPE_COUNT - DEVICE_TYPE_COUNT));
    return random_type(p);
}

/* Small, so that most sums are exact. */
static double small_value(program *p, type_id type)
{
    if (type == T_BOOL)
        return chance(p, 70);
    double value = (double)below(p, 9) - 2;
    return is_float(type) && chance(p, 20) ? value / 2 : value;
}

double random_value(program *p, type_id type)
{
    static const double odd[] = {NAN, INFINITY, -INFINITY, -0.0};
    return is_float(type) && chance(p, 2) ? odd[below(p, MGTEST_COUNT(odd))] : small_value(p, type);
}

GrB_Index *distinct_places(program *p, GrB_Index count, GrB_Index size)
{
    GrB_Index *places = mgtest_array(size, sizeof *places);
    for (GrB_Index i = 0; i < size; i++)
        places[i] = i;
    for (GrB_Index i = 0; i < count; i++) {
        GrB_Index other = i + below(p, size - i), place = places[other];
        places[other] = places[i];
        places[i] = place;
    }
    return places;
}

void set_random_format(program *p, vector *v)
{
    static const int controls[] = {GxB_SPARSE, GxB_BITMAP, GxB_FULL, GxB_AUTO_SPARSITY};
    int control = controls[below(p, MGTEST_COUNT(controls))];
    say(p, "%s: sparsity control %d\n", v->name, control);
    mgtest_vector_sparsity(v->handle, control);
}

static GrB_Index random_count(program *p, GrB_Index size)
{
    const GrB_Index counts[] = {0, 1, 3, size / 64, size / 16 + 2, size / 2, size - 1, size, size};
    size_t skipped = p->dense ? 5 : 0;
    GrB_Index count = counts[skipped + below(p, MGTEST_COUNT(counts) - skipped)];
    return count < size ? count : size;
}

void make_vector(program *p, vector *v)
{
    GrB_Index size = p->sizes[v->side], count = random_count(p, size);
    bool iso = chance(p, 25), odd = chance(p, 20);
    v->type = object_type(p, 2);
    say(p, "%s = %s vector of %" PRIu64 ", %" PRIu64 " entries%s\n", v->name, type_name(v->type),
        size, count, iso ? ", iso" : "");
    OK(GrB_Vector_new(&v->handle, type_handle(v->type), size));
    GrB_Index *places = distinct_places(p, count, size);
    double *values = mgtest_array(size, sizeof *values);
    for (GrB_Index k = 0; k < count; k++)
        values[k] = iso && k ? values[0] : odd ? random_value(p, v->type) : small_value(p, v->type);
    OK(GrB_Vector_build_FP64(v->handle, places, values, count, GrB_FIRST_FP64));
    free(places);
    free(values);
    if (chance(p, 40))
        set_random_format(p, v);
}

/* A few entries a row, and at times a whole row and column, or every entry. */
static void fill_matrix(program *p, matrix *A, GrB_Index rows, GrB_Index columns)
{
    bool full = rows * columns < 2000 && chance(p, 20), iso = chance(p, 30);
    GrB_Index scattered = full ? rows * columns : random_count(p, rows + columns) * 2;
    GrB_Index count = scattered + (chance(p, 40) ? rows + columns : 0);
    GrB_Index hub_row = below(p, rows), hub_column = below(p, columns);
    GrB_Index *i = mgtest_array(count + 1, sizeof *i), *j = mgtest_array(count + 1, sizeof *j);
    double *values = mgtest_array(count + 1, sizeof *values);
    for (GrB_Index k = 0; k < count; k++) {
        if (k < scattered) {
            i[k] = full ? k / columns : below(p, rows);
            j[k] = full ? k % columns : below(p, columns);
        } else {
            GrB_Index place = k - scattered;
            i[k] = place < rows ? place : hub_row;
            j[k] = place < rows ? hub_column : place - rows;
        }
        values[k] = iso && k ? values[0] : small_value(p, A->type);
    }
    OK(GrB_Matrix_build_FP64(A->handle, i, j, values, count, GrB_FIRST_FP64));
    say(p, ", %" PRIu64 " tuples%s\n", count, iso ? ", iso" : "");
    free(i);
    free(j);
    free(values);
}

void make_matrix(program *p, matrix *A)
{
    static const int controls[] = {GxB_AUTO_SPARSITY, GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP};
    A->row_side = (int)below(p, SIDES);
    A->column_side = (int)below(p, SIDES);
    A->type = object_type(p, 5);
    GrB_Index rows = p->sizes[A->row_side], columns = p->sizes[A->column_side];
    int control = controls[below(p, MGTEST_COUNT(controls) - (rows * columns > 20000))];
    bool by_column = chance(p, 40);
    say(p, "%s = %s matrix of %" PRIu64 " x %" PRIu64 ", by %s, sparsity control %d", A->name,
        type_name(A->type), rows, columns, by_column ? "column" : "row", control);
    OK(GrB_Matrix_new(&A->handle, type_handle(A->type), rows, columns));
    mgtest_matrix_by_column(A->handle, by_column);
    mgtest_matrix_sparsity(A->handle, control);
    fill_matrix(p, A, rows, columns);
}

void set_scalar(program *p, vector *s)
{
    if (chance(p, 8)) {
        say(p, "clear %s\n", s->name);
        OK(GrB_Scalar_clear((GrB_Scalar)s->handle));
        return;
    }
    double value = random_value(p, s->type);
    say(p, "%s = (%s) %g\n", s->name, type_name(s->type), value);
    OK(GrB_Scalar_setElement_FP64((GrB_Scalar)s->handle, value));
}

static GrB_Index random_size(program *p)
{
    uint64_t kind = p->dense ? 50 + below(p, 50) : below(p, 100);
    return kind < 15   ? 1 + below(p, 4)
           : kind < 55 ? 5 + below(p, 60)
           : kind < 95 ? 65 + below(p, 300)
                       : 1025 + below(p, 1500);
}

void make_objects(program *p)
{
    p->usual_type = (type_id)below(p, DEVICE_TYPE_COUNT);
    p->sizes[0] = random_size(p);
    p->sizes[1] = chance(p, 40) ? p->sizes[0] : random_size(p);
    for (int side = 0; side < SIDES; side++)
        for (int k = 0; k < VECTORS_PER_SIDE; k++) {
            vector *v = &p->vectors[side][k];
            *v = (vector){.side = side, .name = {"uv"[side], (char)('0' + k)}};
            make_vector(p, v);
        }
    for (int k = 0; k < MATRICES; k++) {
        p->matrices[k] = (matrix){.name = {(char)('A' + k)}};
        make_matrix(p, &p->matrices[k]);
    }
    for (int k = 0; k < SCALARS; k++) {
        vector *s = &p->scalars[k];
        *s = (vector){.type = random_type(p), .name = {'s', (char)('0' + k)}};
        OK(GrB_Scalar_new((GrB_Scalar *)&s->handle, type_handle(s->type)));
        set_scalar(p, s);
    }
}

void free_objects(program *p)
{
    for (int k = 0; k < MATRICES; k++)
        OK(GrB_Matrix_free(&p->matrices[k].handle));
    for (int side = 0; side < SIDES; side++)
        for (int k = 0; k < VECTORS_PER_SIDE; k++)
            OK(GrB_Vector_free(&p->vectors[side][k].handle));
    for (int k = 0; k < SCALARS; k++)
        OK(GrB_Scalar_free((GrB_Scalar *)&p->scalars[k].handle));
}

/* Now and then it is of the wrong side, so that the call fails. */
vector *pick_vector(program *p, int side)
{
    if (chance(p, 1)) {
        side = !side;
        p->supported = false;
    }
    vector *v = &p->vectors[side][below(p, VECTORS_PER_SIDE)];
    p->supported &= v->type < DEVICE_TYPE_COUNT;
    return v;
}

bool is_empty(const vector *v)
{
    GrB_Index count;
    OK(GrB_Vector_nvals(&count, v->handle));
    return count == 0;
}

vector *pick_scalar(program *p)
{
    return &p->scalars[below(p, SCALARS)];
}
