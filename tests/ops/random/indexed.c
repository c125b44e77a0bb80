/* Random assigns and extracts: of everything, by a list, or by a range. */
#include "program.h"

typedef struct {
    const GrB_Index *indices;
    GrB_Index count;
    GrB_Index *owned;
    const char *text;
} selection;

static selection everything(GrB_Index size)
{
    return (selection){GrB_ALL, size, NULL, "all"};
}

/* `count` places below `size`. A few lists hold one that is out of bounds. */
static selection some(program *p, GrB_Index count, GrB_Index size, bool repeats)
{
    GrB_Index *list =
        repeats ? mgtest_array(count + 1, sizeof *list) : distinct_places(p, count, size);
    for (GrB_Index k = 0; repeats && k < count; k++)
        list[k] = below(p, size);
    if (count >= 2 && count <= size && chance(p, 10)) {
        list[GxB_BEGIN] = below(p, size - count + 1);
        list[GxB_END] = list[GxB_BEGIN] + count - 1;
        p->supported = false;
        return (selection){list, GxB_RANGE, list, "a range"};
    }
    if (count && chance(p, 3)) {
        list[below(p, count)] = size;
        p->supported = false;
    }
    return (selection){list, count, list, "a list"};
}

/* The list is the caller's again as soon as the call returns. */
static void end_indexed(program *p, call *c, GrB_Info info, selection *places)
{
    if (places->owned)
        *(volatile GrB_Index *)places->owned = 0;
    free(places->owned);
    end_call(p, c, info);
}

/* A subassign's mask has the length of its list, so only GrB_ALL is given one. */
static call begin_assign(program *p, vector *w, const selection *places, bool sub)
{
    call c = begin_call(p, w, sub && places->indices != GrB_ALL ? NO_MASK : 0);
    say(p, "%s", sub ? "sub" : "");
    return c;
}

static void assign_scalar(program *p, vector *w)
{
    GrB_Index size = p->sizes[w->side];
    selection places = everything(size);
    if (chance(p, 30))
        places = some(p, below(p, (chance(p, 50) && size > 4 ? 4 : size) + 1), size, false);
    /* An empty list is left to the CPU, and so is GrB_ALL with a count of 1. */
    p->supported &= places.count > (places.indices == GrB_ALL);
    /* GraphBLAS 7.4 goes on counting w's pending deletions after it has made w full. */
    if (may_reach_cpu(p))
        OK(GrB_Vector_wait(w->handle, GrB_MATERIALIZE));
    bool sub = p->small && chance(p, 70);
    call c = begin_assign(p, w, &places, sub);
    GrB_Info info;
    say(p, "assign to %s of %" PRIu64 " ", places.text, places.count);
    if (chance(p, 35)) {
        const vector *s = pick_scalar(p);
        say(p, "%s", s->name);
        info = (sub ? GxB_Vector_subassign_Scalar : GrB_Vector_assign_Scalar)(
            c.w, c.mask, c.accum, (GrB_Scalar)s->handle, places.indices, places.count, c.desc);
    } else {
        type_id type = (type_id)below(p, TYPE_COUNT);
        double value = random_value(p, type);
        say(p, "(%s) %g", type_name(type), value);
        if (sub) {
            TYPED_CALL(info, type, value, GxB_Vector_subassign, c.w, c.mask, c.accum, x,
                       places.indices, places.count, c.desc)
        } else {
            TYPED_CALL(info, type, value, GrB_Vector_assign, c.w, c.mask, c.accum, x,
                       places.indices, places.count, c.desc)
        }
    }
    end_indexed(p, &c, info, &places);
}

static void move_vector(program *p, vector *w)
{
    bool assign = chance(p, 60), listed = chance(p, 35);
    const vector *u = pick_vector(p, listed ? (int)below(p, SIDES) : w->side);
    GrB_Index from = p->sizes[u->side], to = p->sizes[w->side];
    selection places = everything(to);
    if (listed) {
        assign &= from <= to;
        places = assign ? some(p, from, to, false) : some(p, to, from, true);
        p->supported &= u != w;
    }
    p->supported &= listed || from == to;
    bool sub = p->small && assign && chance(p, 70);
    call c = begin_assign(p, w, &places, sub);
    say(p, "%s %s, %s", assign ? "assign" : "extract", u->name, places.text);
    GrB_Info info = (sub      ? GxB_Vector_subassign
                     : assign ? GrB_Vector_assign
                              : GrB_Vector_extract)(c.w, c.mask, c.accum, u->handle, places.indices,
                                                    places.count, c.desc);
    end_indexed(p, &c, info, &places);
}

void indexed_step(program *p)
{
    vector *w = pick_vector(p, (int)below(p, SIDES));
    (chance(p, 45) ? assign_scalar : move_vector)(p, w);
}
