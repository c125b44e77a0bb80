/* The layout hash depends on the structure, and on nothing else. */
#include "common.h"

enum { CHUNK = MGrB_LAYOUT_CHUNK, MAX_ROWS = 3 * CHUNK + 1, MAX_ENTRIES = 3 * MAX_ROWS };

/* One matrix in every form. */
static struct {
    uint64_t rows, entries, stored;
    uint64_t offsets[MAX_ROWS + 1], indices[MAX_ENTRIES], ids[MAX_ROWS], packed[MAX_ROWS + 1];
    uint32_t offsets32[MAX_ROWS + 1], indices32[MAX_ENTRIES], ids32[MAX_ROWS],
        packed32[MAX_ROWS + 1];
} m;

enum { COLUMNS = 3000 };

/* About one row in `spacing` is stored, as are those at a chunk's edge. Some stay empty. */
static void generate(uint64_t *seed, uint64_t rows, uint32_t spacing)
{
    m.rows = rows;
    m.entries = m.stored = 0;
    for (uint64_t r = 0; r < rows; r++) {
        if (draw(seed, spacing) == 0 || (r + 2) % CHUNK < 3) {
            for (uint32_t k = 0, degree = draw(seed, 4); k < degree; k++, m.entries++)
                m.indices[m.entries] = m.indices32[m.entries] = 1000 * k + draw(seed, 1000);
            m.ids[m.stored] = m.ids32[m.stored] = (uint32_t)r;
            m.stored++;
            m.packed[m.stored] = m.packed32[m.stored] = (uint32_t)m.entries;
        }
        m.offsets[r + 1] = m.offsets32[r + 1] = (uint32_t)m.entries;
    }
}

static size_t chunk_length(uint64_t chunk, uint64_t total)
{
    return total - chunk * CHUNK < CHUNK ? total - chunk * CHUNK : CHUNK;
}

static uint64_t hash_chunks_backwards(void)
{
    uint64_t sum = 0;
    for (uint64_t c = (m.entries + CHUNK - 1) / CHUNK; c-- > 0;)
        sum += MGrB_Layout_indices_digest(c, m.indices32 + c * CHUNK, chunk_length(c, m.entries));
    for (uint64_t c = m.rows / CHUNK + 1; c-- > 0;)
        sum += MGrB_Layout_offsets_digest(c, m.offsets + c * CHUNK, chunk_length(c, m.rows + 1));
    return MGrB_Layout_finish(sum, m.rows, COLUMNS, m.entries, false);
}

static MGrB_Layout view(bool hyper, bool wide_ids, bool wide_offsets, bool wide_indices)
{
    const void *offsets[2][2] = {{m.offsets32, m.offsets}, {m.packed32, m.packed}};
    return (MGrB_Layout){.rows = m.rows,
                         .columns = COLUMNS,
                         .hypersparse = hyper,
                         .stored_rows = m.stored,
                         .row_ids = wide_ids ? (const void *)m.ids : m.ids32,
                         .offsets = offsets[hyper][wide_offsets],
                         .indices = wide_indices ? (const void *)m.indices : m.indices32,
                         .row_id_bytes = wide_ids ? 8 : 4,
                         .offset_bytes = wide_offsets ? 8 : 4,
                         .index_bytes = wide_indices ? 8 : 4};
}

static uint64_t hash_of(MGrB_Layout layout)
{
    uint64_t hash = 0;
    assert_ok(MGrB_Layout_hash(&hash, &layout));
    return hash;
}

TEST(every_form_has_the_chunked_hash)
{
    const uint64_t sizes[] = {0, 1, 255, 256, 700, CHUNK - 1, CHUNK, CHUNK + 1, MAX_ROWS};
    uint64_t seed = 1;
    for (size_t s = 0; s < COUNT(sizes); s++)
        for (uint32_t spacing = 1; spacing <= 1000000; spacing *= 100) {
            generate(&seed, sizes[s], spacing);
            uint64_t expected = hash_chunks_backwards();
            for (int form = 0; form < 16; form++)
                assert_int_equal(hash_of(view(form & 1, form & 2, form & 4, form & 8)), expected);
        }
}

/* Every pattern of every shape up to 3 x 3, in both orientations. */
TEST(small_structures_all_differ)
{
    static uint64_t seen[1400];
    size_t count = 0;
    for (uint32_t shape = 0; shape < 18; shape++) {
        uint32_t rows = shape % 3 + 1, columns = shape / 3 % 3 + 1;
        for (uint32_t bits = 0; bits < 1u << (rows * columns); bits++) {
            uint32_t offsets[4] = {0}, indices[9], entries = 0;
            for (uint32_t cell = 0; cell < rows * columns; cell++) {
                indices[entries] = cell % columns;
                entries += bits >> cell & 1;
                offsets[cell / columns + 1] = entries;
            }
            seen[count] =
                hash_of((MGrB_Layout){rows, columns, .by_column = shape >= 9, .offsets = offsets,
                                      .indices = indices, .offset_bytes = 4, .index_bytes = 4});
            for (size_t other = 0; other < count; other++)
                assert_true(seen[other] != seen[count]);
            count++;
        }
    }
    assert_int_equal(count, 2 * 682);
}

TEST(a_digest_depends_on_its_chunk)
{
    const uint64_t offsets[] = {0, 1};
    const uint32_t indices[] = {0, 1};
    assert_true(MGrB_Layout_offsets_digest(0, offsets, 2) !=
                MGrB_Layout_offsets_digest(1, offsets, 2));
    assert_true(MGrB_Layout_indices_digest(0, indices, 2) !=
                MGrB_Layout_indices_digest(1, indices, 2));
}

TEST(huge_dimensions_are_cheap_or_refused)
{
    uint64_t ids[] = {UINT32_MAX}, offsets[] = {0, 1}, indices[] = {UINT32_MAX}, hash = 7;
    const uint64_t most = UINT64_C(1) << 32;
    MGrB_Layout layout = {most, most, 1, ids, offsets, indices, 8, 8, 8, false, true};
    uint64_t last_row = hash_of(layout);
    ids[0] -= CHUNK;
    assert_true(hash_of(layout) != last_row);

    indices[0] = UINT64_C(1) << 32; /* would narrow to 0 */
    assert_int_equal(MGrB_Layout_hash(&hash, &layout), MGrB_PLAN_INVALID);
    layout.columns = UINT64_C(1) << 60;
    assert_int_equal(MGrB_Layout_hash(&hash, &layout), MGrB_PLAN_TOO_LARGE);
    layout.rows = layout.columns;
    layout.columns = 1;
    assert_int_equal(MGrB_Layout_hash(&hash, &layout), MGrB_PLAN_TOO_LARGE);
    assert_int_equal(hash, 7);
}

TEST(malformed_layouts_are_refused)
{
    const uint32_t ids[] = {0, 2}, offsets[] = {0, 1, 2}, indices[] = {1, 2};
    const uint32_t repeated[] = {1, 1, 2}, descending[] = {0, 2, 1};
    MGrB_Layout good = {3, 3, 2, ids, offsets, indices, 4, 4, 4, false, true}, bad[9];
    hash_of(good);
    for (size_t i = 0; i < COUNT(bad); i++)
        bad[i] = good;
    bad[0].row_ids = repeated;
    bad[1].offsets = repeated;
    bad[2].offsets = descending;
    bad[3].rows = 2;
    bad[4].columns = 2;
    bad[5].index_bytes = 2;
    bad[6].indices = NULL;
    bad[7].row_ids = NULL;
    bad[8].offsets = NULL;
    uint64_t hash;
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_int_equal(MGrB_Layout_hash(&hash, &bad[i]), MGrB_PLAN_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_has_the_chunked_hash),
        cmocka_unit_test(small_structures_all_differ),
        cmocka_unit_test(a_digest_depends_on_its_chunk),
        cmocka_unit_test(huge_dimensions_are_cheap_or_refused),
        cmocka_unit_test(malformed_layouts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
