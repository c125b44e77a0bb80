/* A program's matrices and vectors, made when a step first needs their shape. */
#include "program.h"

type_id random_type(program *p)
{
    return chance(p, 65) ? p->usual_type : (type_id)below(p, DEVICE_TYPE_COUNT);
}

/* Small, so that most sums are exact. */
number random_value(program *p, type_id type)
{
    if (type == T_BOOL)
        return chance(p, 70);
    bool is_unsigned = type == T_UINT32 || type == T_UINT64;
    number value = (number)below(p, 8) - (is_unsigned ? 0 : 2);
    return is_float(type) && chance(p, 10) ? value / 2 : value;
}

/* A bitmap with a million places is slow, so it is rare. */
int random_sparsity(program *p, const object *o)
{
    static const int controls[] = {GxB_HYPERSPARSE,   GxB_SPARSE, GxB_AUTO_SPARSITY,
                                   GxB_AUTO_SPARSITY, GxB_BITMAP, GxB_FULL};
    bool large = o->model.rows * o->model.columns > 200000 && !chance(p, 3);
    return controls[below(p, MGTEST_COUNT(controls) - (large ? 2 : 0))];
}

void choose_dimensions(program *p)
{
    static const GrB_Index widths[] = {1, 1, 2, 3, 31, 32, 33, 64, 65, 130};
    bool large = chance(p, 8);
    p->usual_type = (type_id)below(p, DEVICE_TYPE_COUNT);
    p->n = large ? 1025 + below(p, 200) : 5 + below(p, 66);
    p->m = chance(p, 50) ? p->n : large ? 1025 + below(p, 200) : 5 + below(p, 66);
    p->k = chance(p, 3) ? 1024 : chance(p, 1) ? 0 : widths[below(p, MGTEST_COUNT(widths))];
}

GrB_Index random_dimension(program *p)
{
    return chance(p, 50) ? p->n : chance(p, 60) ? p->k : chance(p, 85) ? p->m : 1;
}

static object *use(program *p, object *o)
{
    p->in_use[o - p->pool] = true;
    return o;
}

object *vacate(program *p, bool is_vector)
{
    size_t first = is_vector ? MATRICES : 0, count = is_vector ? VECTORS : MATRICES, at;
    do
        at = first + below(p, count);
    while (p->in_use[at] || (p->pool[at].handle && chance(p, 80)));
    object *o = &p->pool[at];
    if (o->handle) {
        if (chance(p, 70))
            check_entries(p, o);
        say(p, "free %s\n", o->name);
        object_free(o);
    }
    *o = (object){.is_vector = is_vector, .name = {(char)((is_vector ? 'u' : 'A') + at - first)}};
    p->computed[at] = false;
    return use(p, o);
}

/* Gives the model's places their values, and makes the object. */
static object *finish(program *p, object *o, const char *pattern)
{
    static const char *const orientations[] = {"", ", by row", ", by column"};
    table *t = &o->model;
    bool iso = chance(p, 30);
    table_sort(t);
    for (size_t k = 0; k < t->count; k++)
        t->cells[k].value = iso && k ? t->cells[0].value : random_value(p, t->type);
    storage how = {.orientation = o->is_vector ? DEFAULT_ORIENTATION : below(p, 3)};
    how.sparsity = random_sparsity(p, o);
    say(p, "%s = %s %" PRIu64 " x %" PRIu64 "%s, %zu entries%s%s, sparsity control %d\n", o->name,
        type_name(t->type), t->rows, t->columns, pattern, t->count, iso ? ", iso" : "",
        orientations[how.orientation], how.sparsity);
    object_build(o, how);
    return o;
}

static object *new_object(program *p, bool is_vector, GrB_Index rows, GrB_Index columns)
{
    object *o = vacate(p, is_vector);
    table *t = &o->model;
    *t = table_new(random_type(p), rows, columns);
    GrB_Index places = rows * columns, sides = rows + columns;
    if (places == 0)
        return finish(p, o, "");
    if (places <= 2500 && chance(p, 15)) {
        for (GrB_Index k = 0; k < places; k++)
            table_append(t, k / columns, k % columns, 0);
        return finish(p, o, ", full");
    }
    const GrB_Index counts[] = {0,     2,         sides / 8 + 1, sides / 2,
                                sides, 2 * sides, 2 * sides,     places < 2500 ? places : sides};
    for (GrB_Index left = counts[below(p, MGTEST_COUNT(counts))]; left > 0; left--) {
        GrB_Index place = below(p, places);
        table_append(t, place / columns, place % columns, 0);
    }
    bool hub_row = !is_vector && chance(p, 30), hub_column = !is_vector && chance(p, 30);
    /* Hubs are among the first few vertices, so that those of two matrices often meet. */
    for (GrB_Index i = below(p, 2) % rows, j = 0; hub_row && j < columns; j++)
        table_append(t, i, j, 0);
    for (GrB_Index i = 0, j = below(p, 2) % columns; hub_column && i < rows; i++)
        table_append(t, i, j, 0);
    return finish(p, o, hub_row || hub_column ? ", with a hub" : "");
}

object *new_diagonal(program *p, GrB_Index size)
{
    object *o = vacate(p, false);
    o->model = table_new(random_type(p), size, size);
    unsigned percent = chance(p, 50) ? 100 : 70;
    for (GrB_Index i = 0; i < size; i++)
        if (chance(p, percent))
            table_append(&o->model, i, i, 0);
    return finish(p, o, ", diagonal");
}

/* It may be in use already, which is how operands come to be the same object. */
static object *find_or_make(program *p, bool is_vector, GrB_Index rows, GrB_Index columns)
{
    object *found[OBJECTS];
    size_t count = 0;
    for (object *o = p->pool; o < p->pool + OBJECTS; o++)
        if (o->handle && o->is_vector == is_vector && o->model.rows == rows &&
            o->model.columns == columns)
            found[count++] = o;
    if (count == 0 || chance(p, count == 1 ? 55 : 15))
        return new_object(p, is_vector, rows, columns);
    return use(p, found[below(p, count)]);
}

object *matrix_shaped(program *p, GrB_Index rows, GrB_Index columns)
{
    return find_or_make(p, false, rows, columns);
}

object *vector_sized(program *p, GrB_Index size)
{
    return find_or_make(p, true, size, 1);
}

object *any_matrix(program *p)
{
    object *o = p->latest && chance(p, 50) ? p->latest : &p->pool[below(p, MATRICES)];
    if (o->handle && (o->model.count || chance(p, 30)))
        return use(p, o);
    GrB_Index rows = random_dimension(p);
    return matrix_shaped(p, rows, random_dimension(p));
}
