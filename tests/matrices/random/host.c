/* What a program does between operations: reads, small changes, settings, copies. */
#include "program.h"

static void compare(program *p, const object *o, table got)
{
    char difference[240];
    if (!table_equal(&got, &o->model, difference, sizeof difference))
        complain(p, "%s: %s", o->name, difference);
    table_free(&got);
}

void check_entries(program *p, const object *o)
{
    compare(p, o, object_read(o));
}

static void read_tuples(program *p, object *o)
{
    say(p, "extractTuples %s\n", o->name);
    check_entries(p, o);
}

static void iterate(program *p, object *o)
{
    say(p, "iterate over %s\n", o->name);
    compare(p, o, object_iterate(o));
}

static void count_entries(program *p, object *o)
{
    GrB_Index count;
    say(p, "nvals %s\n", o->name);
    OK(GrB_Matrix_nvals(&count, o->handle));
    if (count != o->model.count)
        complain(p, "%s has %" PRIu64 " entries, of %zu", o->name, count, o->model.count);
}

/* Half of the time it has an entry. */
static cell random_place(program *p, const table *t)
{
    if (t->count && chance(p, 50))
        return t->cells[below(p, t->count)];
    GrB_Index place = below(p, t->rows * t->columns);
    return (cell){.i = place / t->columns, .j = place % t->columns};
}

static void read_element(program *p, object *o)
{
    cell at = random_place(p, &o->model);
    const cell *due = table_find(&o->model, at.i, at.j);
    bool only_test = chance(p, 40);
    double value = 0;
    say(p, "%s %s(%" PRIu64 ", %" PRIu64 ")\n", only_test ? "isStoredElement" : "extractElement",
        o->name, at.i, at.j);
    GrB_Info info = only_test ? GxB_Matrix_isStoredElement(o->handle, at.i, at.j)
                              : GrB_Matrix_extractElement_FP64(&value, o->handle, at.i, at.j);
    if (info != (due ? GrB_SUCCESS : GrB_NO_VALUE) ||
        (due && !only_test && value != (double)due->value))
        complain(p, "reading an element of %s gave %d and %g", o->name, info, value);
}

static void change_elements(program *p, object *o)
{
    for (uint64_t left = chance(p, 10) ? 100 + below(p, 400) : 1 + below(p, 4); left > 0; left--) {
        cell at = random_place(p, &o->model);
        if (chance(p, 40)) {
            say(p, "remove %s(%" PRIu64 ", %" PRIu64 ")\n", o->name, at.i, at.j);
            prepare_removal(o);
            object_remove(o, at.i, at.j);
            continue;
        }
        /* A value that the matrix has already keeps it iso. */
        number value = random_value(p, o->model.type);
        if (o->model.count && fabsl(o->model.cells[0].value) < 100 && chance(p, 50))
            value = o->model.cells[0].value;
        say(p, "%s(%" PRIu64 ", %" PRIu64 ") = %Lg\n", o->name, at.i, at.j, value);
        object_set(o, at.i, at.j, value);
    }
}

static void finish(program *p, object *o)
{
    bool materialize = chance(p, 50);
    say(p, "wait %s, to %s\n", o->name, materialize ? "materialize" : "complete");
    OK(GrB_Matrix_wait(o->handle, materialize ? GrB_MATERIALIZE : GrB_COMPLETE));
}

static void set_sparsity(program *p, object *o)
{
    int control = random_sparsity(p, o);
    say(p, "%s: sparsity control %d\n", o->name, control);
    mgtest_matrix_sparsity(o->handle, control);
}

static void set_orientation(program *p, object *o)
{
    bool by_column = chance(p, 50);
    say(p, "%s: by %s\n", o->name, by_column ? "column" : "row");
    mgtest_matrix_by_column(o->handle, by_column);
}

static void duplicate(program *p, object *o)
{
    object *copy = vacate(p, false);
    say(p, "%s = dup %s\n", copy->name, o->name);
    OK(GrB_Matrix_dup(&copy->handle, o->handle));
    copy->model = table_copy(&o->model, false);
    p->computed[copy - p->pool] = p->computed[o - p->pool];
    p->latest = chance(p, 50) ? copy : o;
}

static void clear(program *p, object *o)
{
    say(p, "clear %s\n", o->name);
    OK(GrB_Matrix_clear(o->handle));
    o->model.count = 0;
}

static void discard(program *p, object *o)
{
    say(p, "free %s\n", o->name);
    object_free(o);
}

void host_step(program *p)
{
    static void (*const steps[])(program *, object *) = {
        read_tuples,  iterate,         count_entries,   count_entries,   read_element,
        read_element, change_elements, change_elements, change_elements, change_elements,
        finish,       set_sparsity,    set_orientation, duplicate,       duplicate,
        clear,        discard};
    object *o = any_matrix(p);
    if (o->model.rows == 0 || o->model.columns == 0)
        return;
    steps[below(p, MGTEST_COUNT(steps))](p, o);
    if (p->eager && o->handle)
        check_entries(p, o);
}
