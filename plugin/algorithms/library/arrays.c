#include "algorithms/library/arrays.h"

#include <string.h>

GrB_Info mg_adjacency_open(mg_adjacency *adjacency, GrB_Matrix A, bool either_side)
{
    *adjacency = (mg_adjacency){0};
    mg_view *view = &adjacency->view;
    if (mg_view_take(view, A) == MG_OK && view->format == MG_SPARSE &&
        (either_side || !view->by_column))
        return GrB_SUCCESS;

    GrB_Info info;
    GrB_Type type;
    GrB_Index *offsets, *indices, *bytes = adjacency->bytes;
    void *values;
    *view = (mg_view){.format = MG_SPARSE};
    INFO_TRY(REAL(GxB_Matrix_type, &type, A));
    INFO_TRY(REAL(GrB_Matrix_nrows, &view->rows, A));
    INFO_TRY(REAL(GrB_Matrix_nvals, &view->entries, A));
    INFO_TRY(REAL(GrB_Matrix_dup, &adjacency->copy, A));
    INFO_TRY(REAL(GxB_Matrix_unpack_CSR, adjacency->copy, &offsets, &indices, &values, &bytes[0],
                  &bytes[1], &bytes[2], &view->iso, NULL, NULL));
    view->columns = view->stored_rows = view->rows;
    view->type = mg_type_of(type);
    view->offsets = (mg_integers){offsets, true};
    view->indices = (mg_integers){indices, true};
    view->values = values;
done:
    return info;
}

/* The arrays are from GraphBLAS's allocator, so they go back into the copy to be freed. */
void mg_adjacency_close(mg_adjacency *adjacency)
{
    const mg_view *view = &adjacency->view;
    GrB_Index *offsets = (GrB_Index *)view->offsets.at, *indices = (GrB_Index *)view->indices.at;
    void *values = (void *)view->values;
    if (adjacency->copy && offsets)
        REAL(GxB_Matrix_pack_CSR, adjacency->copy, &offsets, &indices, &values, adjacency->bytes[0],
             adjacency->bytes[1], adjacency->bytes[2], view->iso, false, NULL);
    REAL(GrB_Matrix_free, &adjacency->copy);
}

GrB_Info mg_vector_from_words(GrB_Vector *vector, mg_type type, GrB_Index size,
                              uint64_t (*word_at)(void *context, uint64_t i), void *context)
{
    GrB_Info info;
    GrB_Index bytes;
    void *values;
    size_t width = mg_type_bytes(type);
    INFO_TRY(REAL(GrB_Vector_new, vector, mg_type_handle(type), size));
    if (size == 0)
        return GrB_SUCCESS;
    INFO_TRY(REAL(GrB_Vector_assign_BOOL, *vector, NULL, NULL, false, mg_all(), size, NULL));
    INFO_TRY(REAL(GxB_Vector_unpack_Full, *vector, &values, &bytes, NULL, NULL));
    for (uint64_t i = 0; i < size; i++) {
        uint64_t word = word_at(context, i);
        memcpy((char *)values + i * width, &word, width);
    }
    info = REAL(GxB_Vector_pack_Full, *vector, &values, bytes, false, NULL);
done:
    return info;
}
