/* ids.c: collects a file's distinct vertex ids, and numbers them in sorted order.
 *
 * While the file is read, a 32-bit token stands for each id. A number below SMALL is its own token,
 * and is only marked in a bitmap. Larger numbers and names go in a hash table, and get the tokens
 * from SMALL up. Among numbers a word is refused. But they all become names at the first one, such
 * as 007, that would not be printed as it was typed. */
#include "load.h"

#include "plan/hash.h"

#include <stdlib.h>

enum { SMALL = 1 << 28, BATCH = 64, SLICE = 1 << 19 };

#define NO_END SIZE_MAX

typedef struct {
    uint64_t key; /* the number, or where the name starts in the pool */
    uint32_t hash;
    uint32_t token; /* 0 in an empty entry */
} entry;

/* Nearly every look-up misses the cache, so a batch of them is fetched ahead and made together. */
typedef struct {
    entry id;
    size_t end, line; /* where in edges.ends its token goes, and where it was read */
} waiting_id;

typedef struct mg_ids {
    bool named;
    bool unusual; /* some name has a quote or more than ASCII */
    bool clean;   /* they are names already, not fields with their quotes doubled */
    uint64_t *present;
    size_t words; /* of that bitmap */
    entry *table; /* open-addressed, and at most half full */
    size_t mask, count;
    char *pool; /* names, each ending in a zero: first the table's, then those that wait */
    size_t pool_size, pool_end, pool_capacity;
    waiting_id waiting[BATCH];
    size_t waiting_count;

    /* For numbering. */
    uint32_t *before;   /* how many small numbers precede each word of the bitmap */
    uint32_t *vertices; /* of the tokens from SMALL up */
    uint32_t *tokens;
    size_t token_count;
} id_set;

static void grow_table(mg_load *load, id_set *ids)
{
    mg_check_size(load, 0, ids->count, 0);
    const size_t mask = ids->table ? 2 * ids->mask + 1 : 4 * BATCH - 1;
    entry *table = mg_zeroed(load, (mask + 1) * sizeof *table);
    for (size_t i = 0; ids->table && i <= ids->mask; i++) {
        size_t at = ids->table[i].hash & mask;
        while (ids->table[i].token && table[at].token)
            at = (at + 1) & mask;
        if (ids->table[i].token)
            table[at] = ids->table[i];
    }
    free(mg_disown(load, ids->table));
    ids->table = table;
    ids->mask = mask;
}

id_set *mg_begin_ids(mg_load *load, bool named)
{
    if (load->ids)
        return load->ids;
    load->ids = mg_zeroed(load, sizeof *load->ids);
    load->ids->named = named;
    load->ids->clean = load->graph.names != NULL; /* they are being renamed */
    grow_table(load, load->ids);
    return load->ids;
}

/* The first entry from `at` on that is empty or has this hash. */
static entry *probe(const id_set *ids, size_t at, uint32_t hash)
{
    while (ids->table[at & ids->mask].token && ids->table[at & ids->mask].hash != hash)
        at++;
    return &ids->table[at & ids->mask];
}

/* Moves a new name to the end of the table's, and returns where it starts. */
static uint64_t keep_name(mg_load *load, id_set *ids, const waiting_id *waiting)
{
    const size_t start = ids->pool_size;
    const char *name = ids->pool + waiting->id.key, *end = name;
    for (; (unsigned char)*end >= ' '; end++)
        ids->unusual |= *end == '"' || *end & 0x80;
    if (*end)
        mg_refuse_at(load, waiting->line,
                     "the name '%.60s' holds a tab, a line end or a control code", name);
    ids->pool_size += (size_t)(end + 1 - name);
    memmove(ids->pool + start, name, ids->pool_size - start);
    return start;
}

static uint32_t intern(mg_load *load, id_set *ids, const waiting_id *waiting)
{
    const entry id = waiting->id;
    entry *found = probe(ids, id.hash, id.hash);
    while (found->token && (ids->named ? strcmp(ids->pool + found->key, ids->pool + id.key) != 0
                                       : found->key != id.key))
        found = probe(ids, (size_t)(found + 1 - ids->table), id.hash);
    if (!found->token)
        *found = (entry){ids->named ? keep_name(load, ids, waiting) : id.key, id.hash,
                         (uint32_t)(SMALL + ids->count++)};
    return found->token;
}

/* Puts the tokens of the waiting ids into their edges, and returns the last. */
static uint32_t settle(mg_load *load, id_set *ids)
{
    const waiting_id *end = ids->waiting + ids->waiting_count;
    if (2 * (ids->count + BATCH) > ids->mask + 1)
        grow_table(load, ids);
    /* A vector compare reads 32 bytes, which often reach into the next cache line. */
    for (const waiting_id *each = ids->waiting; ids->named && each < end; each++) {
        const uintptr_t name = (uintptr_t)ids->pool + probe(ids, each->id.hash, each->id.hash)->key;
        __builtin_prefetch((const void *)name);
        __builtin_prefetch((const void *)(name + 31));
    }
    uint32_t token = 0;
    for (const waiting_id *each = ids->waiting; each < end; each++) {
        token = intern(load, ids, each);
        if (each->end != NO_END)
            load->edges.ends[each->end] = token;
    }
    ids->waiting_count = 0;
    ids->pool_end = ids->pool_size;
    return token;
}

static void look_up_later(mg_load *load, id_set *ids, uint64_t key, uint64_t hash, size_t end)
{
    ids->waiting[ids->waiting_count++] =
        (waiting_id){{key, (uint32_t)hash, 0}, end, load->row.number};
    __builtin_prefetch(&ids->table[hash & ids->mask]);
}

static inline void add_name(mg_load *load, id_set *ids, mg_text prefix, mg_text name, size_t end)
{
    const size_t start = ids->pool_end, size = prefix.size + name.size;
    ids->pool_end += size + 1;
    if (ids->pool_end > ids->pool_capacity)
        ids->pool = mg_grow(load, ids->pool, &ids->pool_capacity, ids->pool_end, 1);
    char *copy = ids->pool + start;
    memcpy(mempcpy(copy, prefix.start, prefix.size), name.start, name.size);
    copy[size] = '\0';
    look_up_later(load, ids, start, XXH3_64bits(prefix.size ? copy : name.start, size), end);
}

/* Returns the token of a small number. Any other id gives SMALL, and waits. */
static inline uint32_t add_id(mg_load *load, id_set *ids, mg_text id, size_t end)
{
    if (ids->named) {
        add_name(load, ids, mg_text_of(""), id, end);
        return SMALL;
    }
    const uint64_t number = mg_parse_id(load, id);
    if (number >= SMALL)
        look_up_later(load, ids, number, mg_mix(number), end);
    return (uint32_t)MIN(number, SMALL);
}

static inline void mark_small(mg_load *load, id_set *ids, uint32_t number)
{
    if (number / 64 >= ids->words)
        ids->present = mg_grow(load, ids->present, &ids->words, number / 64 + 1, sizeof(uint64_t));
    ids->present[number / 64] |= UINT64_C(1) << number % 64;
}

/* Digits that would not be printed as they were typed: 02139, +4420, or too many for 64 bits. */
static inline bool is_code(mg_text id)
{
    uint64_t number;
    if (id.size >= 20 && mg_is_digit(*id.start) && !mg_has_any(id, ".,"))
        return mg_is_number(id) && (*id.start == '0' || !mg_parse_digits(id, &number));
    return id.size > 1 && (*id.start == '0' || *id.start == '+') && mg_is_digit(id.start[1]);
}

/* Makes ready for two more ids, and settles whether they are names. */
static inline id_set *prepare(mg_load *load, mg_text a, mg_text b)
{
    if (!load->ids)
        mg_begin_ids(load, load->options.names || !mg_is_number(a) || !mg_is_number(b));
    if (load->ids->waiting_count + 2 > BATCH)
        settle(load, load->ids);
    if (!load->ids->named && (is_code(a) || is_code(b))) {
        mg_number_ids(load, load->edges.ends, 2 * load->edges.count);
        mg_begin_ids(load, true);
        mg_rename_vertices(load, (const char *[]){"", ""});
    }
    return load->ids;
}

void mg_add_edge_by_id(mg_load *load, mg_text source, mg_text target, mg_number weight)
{
    id_set *ids = prepare(load, source, target);
    const uint32_t from = add_id(load, ids, source, 2 * load->edges.count);
    mg_add_edge(load, from, add_id(load, ids, target, 2 * load->edges.count + 1), weight);
}

void mg_add_vertex_by_id(mg_load *load, mg_text id)
{
    const uint32_t token = add_id(load, prepare(load, id, id), id, NO_END);
    if (token < SMALL)
        mark_small(load, load->ids, token);
}

uint32_t mg_add_label(mg_load *load, const char *prefix, mg_text label, uint64_t number)
{
    id_set *ids = mg_begin_ids(load, true);
    char digits[MG_GRAPH_ID_SIZE];
    if (label.size == 0)
        label = mg_text_of(mg_graph_id(&(mg_graph){0}, number, digits));
    add_name(load, ids, mg_text_of(prefix), label, NO_END);
    return settle(load, ids);
}

/* `pool` is NULL for numbers. */
static int compare(const void *left, const void *right, void *pool)
{
    const uint64_t a = ((const entry *)left)->key, b = ((const entry *)right)->key;
    return pool ? strcmp((char *)pool + a, (char *)pool + b) : (a > b) - (a < b);
}

/* Sorts ids that agree in their first `depth` bytes. A large group is dealt out by its next byte,
 * which reads each id once where a comparison sort would read it twenty times. */
static void sort_ids(char *pool, entry *ids, entry *spare, size_t count, int depth)
{
    enum { FEW = 16, DEEPEST = 64, BYTES = 256 };
    if (count <= FEW || depth == DEEPEST) {
        qsort_r(ids, count, sizeof *ids, compare, pool ? pool + depth : NULL);
        return;
    }
    uint32_t ends[BYTES + 1] = {0};
    for (entry *id = ids; id < ids + count; id++) {
        id->hash = pool ? (uint8_t)pool[id->key + depth] : (uint8_t)(id->key >> (56 - 8 * depth));
        ends[id->hash + 1]++;
    }
    for (int byte = 1; byte < BYTES; byte++)
        ends[byte] += ends[byte - 1];
    for (const entry *id = ids; id < ids + count; id++)
        spare[ends[id->hash]++] = *id;
    memcpy(ids, spare, count * sizeof *ids);
    for (uint32_t byte = 0, start = 0; byte < BYTES; start = ends[byte++])
        if (ends[byte] - start > 1 && (byte > 0 || !pool)) /* a zero ends a name */
            sort_ids(pool, ids + start, spare, ends[byte] - start, depth + 1);
}

/* Labels are taken as names, and become numbers if all are plain digits. */
static void try_as_numbers(id_set *ids)
{
    uint64_t number;
    for (const entry *id = ids->table; id < ids->table + ids->count; id++)
        if (!mg_parse_digits(mg_text_of(ids->pool + id->key), &number) ||
            is_code(mg_text_of(ids->pool + id->key)))
            return;
    for (entry *id = ids->table; id < ids->table + ids->count; id++)
        mg_parse_digits(mg_text_of(ids->pool + id->key), &id->key);
    ids->named = false;
}

/* Fields that differ only until they are cleaned meet in the sort, and become one vertex. */
static void number_names(mg_load *load, id_set *ids, mg_graph *graph)
{
    for (size_t i = 0; ids->unusual && !ids->clean && i < ids->count; i++)
        mg_clean_name(ids->pool + ids->table[i].key, load->options.names);
    sort_ids(ids->pool, ids->table, ids->table + ids->count, ids->count, 0);
    if (!ids->pool[ids->table->key])
        mg_refuse_at(load, 0, "a name is blank: give --names to take every id as it stands");
    /* The pointers and the text are one allocation. */
    char **names = graph->names =
        mg_resize(load, NULL, ids->count * sizeof *names + ids->pool_size);
    char *text = (char *)(names + ids->count), *end = text;
    for (size_t i = 0; i < ids->count; i++) {
        const char *name = ids->pool + ids->table[i].key;
        __builtin_prefetch(ids->pool + ids->table[MIN(i + 16, ids->count - 1)].key);
        if (i == 0 || !ids->unusual || strcmp(name, names[graph->n - 1]) != 0) {
            names[graph->n++] = end;
            end = stpcpy(end, name) + 1;
        }
        ids->vertices[ids->table[i].token - SMALL] = (uint32_t)(graph->n - 1);
    }
    graph->names_size = (uint64_t)(end - text);
    if (ids->unusual)
        mg_check_names(load, text, graph->names_size);
}

static void number_numbers(mg_load *load, id_set *ids, mg_graph *graph)
{
    for (size_t i = 0, count = ids->token_count; i < count; i++)
        if (ids->tokens[i] < SMALL)
            mark_small(load, ids, ids->tokens[i]);
    ids->before = mg_zeroed(load, (ids->words + 1) * sizeof *ids->before);
    for (size_t i = 0; i < ids->words; i++)
        ids->before[i + 1] = ids->before[i] + (uint32_t)__builtin_popcountll(ids->present[i]);
    uint64_t *numbers = mg_resize(load, NULL, (ids->before[ids->words] + ids->count) * 8);
    size_t n = 0;
    for (size_t word = 0; word < ids->words; word++)
        for (uint64_t bits = ids->present[word]; bits; bits &= bits - 1)
            numbers[n++] = word * 64 + (uint64_t)__builtin_ctzll(bits);
    sort_ids(NULL, ids->table, ids->table + ids->count, ids->count, 0);
    for (const entry *id = ids->table; id < ids->table + ids->count; id++) {
        ids->vertices[id->token - SMALL] = (uint32_t)n;
        numbers[n++] = id->key;
    }
    graph->n = n;
    if (n > 0 && numbers[n - 1] - numbers[0] > n - 1)
        graph->ids = numbers;
    else if (n > 0)
        graph->first_id = numbers[0];
}

static void replace_tokens(void *context, size_t slice)
{
    const id_set *ids = context;
    for (size_t i = slice * SLICE; i < MIN(ids->token_count, (slice + 1) * SLICE); i++) {
        const uint32_t token = ids->tokens[i];
        if (token >= SMALL) {
            ids->tokens[i] = ids->vertices[token - SMALL];
        } else {
            const uint64_t lower = ids->present[token / 64] & ((UINT64_C(1) << token % 64) - 1);
            ids->tokens[i] = ids->before[token / 64] + (uint32_t)__builtin_popcountll(lower);
        }
    }
}

void mg_number_ids(mg_load *load, uint32_t *tokens, size_t count)
{
    id_set *ids = mg_begin_ids(load, false);
    settle(load, ids);
    for (size_t from = 0, to = 0; from <= ids->mask; from++) /* the table becomes a list */
        if (ids->table[from].token)
            ids->table[to++] = ids->table[from];
    if (ids->named && !load->options.names)
        try_as_numbers(ids);
    ids->vertices = mg_resize(load, NULL, ids->count * sizeof *ids->vertices);
    ids->tokens = tokens;
    ids->token_count = count;
    load->graph = (mg_graph){0};
    (ids->named ? number_names : number_numbers)(load, ids, &load->graph);
    mg_check_size(load, 0, load->graph.n, load->edges.count);
    mg_load_parallel(load, "numbering vertices", howmany(count, SLICE), replace_tokens, ids);
    free(mg_disown(load, ids->table));
    free(mg_disown(load, ids->pool));
    load->ids = NULL;
}
