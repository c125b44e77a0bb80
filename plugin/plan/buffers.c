/* buffers.c: buffers whose lifetimes do not overlap share storage.
 *
 * A root is a buffer that keeps its own storage, and its tenant is the latest buffer to live there.
 * In order of first use, each buffer with no earlier contents moves into the smallest root whose
 * tenant is dead, or else becomes a root. This takes O(uses + buffers^2) time. */
#include <megagrb/plan.h>

#include <stdlib.h>

#define NONE UINT32_MAX

typedef struct {
    bool used;
    uint32_t first, last;  /* steps */
    uint32_t root;         /* whose storage it has; NONE while it has none */
    uint32_t tenant;       /* of a root */
    uint32_t heir;         /* the buffer that takes the storage over from it, or NONE */
    uint64_t listed_steps; /* it has been listed for the steps below this */
} lifetime;

typedef struct {
    void *items;
    size_t capacity;
} array;

struct MGrB_BufferPlanner {
    array lifetimes, replacements, orderings;
};

MGrB_PlanStatus MGrB_BufferPlanner_new(MGrB_BufferPlanner **planner)
{
    *planner = calloc(1, sizeof **planner);
    return *planner ? MGrB_PLAN_OK : MGrB_PLAN_NO_MEMORY;
}

void MGrB_BufferPlanner_free(MGrB_BufferPlanner *planner)
{
    if (!planner)
        return;
    free(planner->lifetimes.items);
    free(planner->replacements.items);
    free(planner->orderings.items);
    free(planner);
}

/* Makes room for `count` items, with as many to spare. The contents are not kept. */
static bool reserve(array *list, size_t count, size_t item_bytes)
{
    if (count <= list->capacity)
        return true;
    void *items = calloc(count, 2 * item_bytes);
    if (!items)
        return false;
    free(list->items);
    *list = (array){.items = items, .capacity = 2 * count};
    return true;
}

static bool uses_are_valid(const MGrB_BufferUse *uses, size_t use_count, uint32_t buffer_count)
{
    for (size_t i = 0; i < use_count; i++)
        if (uses[i].buffer >= buffer_count || (i > 0 && uses[i].step < uses[i - 1].step))
            return false;
    return true;
}

typedef struct {
    const MGrB_Buffer *buffers;
    uint32_t buffer_count;
    const MGrB_BufferUse *uses;
    size_t use_count;
    lifetime *lives;
} chain;

static void find_lifetimes(const chain *c)
{
    for (uint32_t b = 0; b < c->buffer_count; b++)
        c->lives[b] =
            (lifetime){.root = c->buffers[b].live_before ? b : NONE, .tenant = b, .heir = NONE};
    for (size_t i = 0; i < c->use_count; i++) {
        lifetime *life = &c->lives[c->uses[i].buffer];
        if (!life->used)
            life->first = c->uses[i].step;
        life->last = c->uses[i].step;
        life->used = true;
    }
}

/* A step's own inputs are never dead in it: a kernel may write before it has read everything. */
static bool is_dead_in(const chain *c, uint32_t buffer, uint32_t step)
{
    const lifetime *life = &c->lives[buffer];
    return !c->buffers[buffer].live_after && (!life->used || life->last < step);
}

/* Of equally small roots, the one vacated earliest constrains the order least. */
static bool is_better_root(const chain *c, uint32_t a, uint32_t b)
{
    if (c->buffers[a].bytes != c->buffers[b].bytes)
        return c->buffers[a].bytes < c->buffers[b].bytes;
    return c->lives[c->lives[a].tenant].last < c->lives[c->lives[b].tenant].last;
}

static uint32_t best_root(const chain *c, uint32_t buffer)
{
    const MGrB_Buffer *wanted = &c->buffers[buffer];
    uint32_t best = NONE;
    for (uint32_t r = 0; r < c->buffer_count; r++)
        if (c->lives[r].root == r && c->buffers[r].storage_class == wanted->storage_class &&
            c->buffers[r].bytes >= wanted->bytes &&
            is_dead_in(c, c->lives[r].tenant, c->lives[buffer].first) &&
            (best == NONE || is_better_root(c, r, best)))
            best = r;
    return best;
}

static void assign_storage(MGrB_BufferPlan *plan, const chain *c)
{
    for (size_t i = 0; i < c->use_count; i++) {
        uint32_t buffer = c->uses[i].buffer;
        if (c->lives[buffer].root != NONE)
            continue;
        uint64_t bytes = c->buffers[buffer].bytes;
        uint32_t root = bytes > 0 ? best_root(c, buffer) : NONE;
        c->lives[buffer].root = root == NONE ? buffer : root;
        if (root == NONE)
            continue;
        c->lives[c->lives[root].tenant].heir = buffer;
        c->lives[root].tenant = buffer;
        plan->buffers_reused++;
        plan->bytes_saved =
            bytes < UINT64_MAX - plan->bytes_saved ? plan->bytes_saved + bytes : UINT64_MAX;
    }
}

/* The list is by `before`, so a repeat can only be near its end. */
static bool is_listed(const MGrB_Ordering *list, size_t count, MGrB_Ordering ordering)
{
    for (; count > 0 && list[count - 1].before == ordering.before; count--)
        if (list[count - 1].after == ordering.after)
            return true;
    return false;
}

/* Every use of a buffer must precede its heir, not just the last: nothing else orders its readers
 * among themselves. A use gives at most one replacement and one ordering. */
static void list_results(MGrB_BufferPlan *plan, MGrB_BufferPlanner *planner, const chain *c)
{
    MGrB_Replacement *replacements = planner->replacements.items;
    MGrB_Ordering *orderings = planner->orderings.items;
    for (size_t i = 0; i < c->use_count; i++) {
        MGrB_BufferUse use = c->uses[i];
        lifetime *life = &c->lives[use.buffer];
        if (use.step < life->listed_steps)
            continue;
        life->listed_steps = (uint64_t)use.step + 1;

        if (life->root != use.buffer)
            replacements[plan->replacement_count++] =
                (MGrB_Replacement){use.step, use.buffer, life->root};
        if (life->heir == NONE)
            continue;
        MGrB_Ordering ordering = {use.step, c->lives[life->heir].first};
        if (!is_listed(orderings, plan->ordering_count, ordering))
            orderings[plan->ordering_count++] = ordering;
    }
    plan->replacements = replacements;
    plan->orderings = orderings;
}

MGrB_PlanStatus MGrB_BufferPlanner_run(MGrB_BufferPlan *plan, MGrB_BufferPlanner *planner,
                                       const MGrB_Buffer *buffers, uint32_t buffer_count,
                                       const MGrB_BufferUse *uses, size_t use_count)
{
    *plan = (MGrB_BufferPlan){0};
    if ((buffer_count > 0 && !buffers) || (use_count > 0 && !uses) ||
        !uses_are_valid(uses, use_count, buffer_count))
        return MGrB_PLAN_INVALID;
    if (!reserve(&planner->lifetimes, buffer_count, sizeof(lifetime)) ||
        !reserve(&planner->replacements, use_count, sizeof(MGrB_Replacement)) ||
        !reserve(&planner->orderings, use_count, sizeof(MGrB_Ordering)))
        return MGrB_PLAN_NO_MEMORY;

    const chain c = {buffers, buffer_count, uses, use_count, planner->lifetimes.items};
    find_lifetimes(&c);
    assign_storage(plan, &c);
    list_results(plan, planner, &c);
    return MGrB_PLAN_OK;
}

uint32_t MGrB_BufferPlan_storage(const MGrB_BufferPlan *plan, uint32_t step, uint32_t buffer)
{
    const MGrB_Replacement *list = plan->replacements;
    size_t low = 0, high = plan->replacement_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < plan->replacement_count && list[low].step == step; low++)
        if (list[low].buffer == buffer)
            return list[low].replacement;
    return buffer;
}
