#include "host/contents.h"

#include <string.h>
#include <sys/mman.h>

#include "host/operators.h"

enum { SPARES = 4, HUGE_PAGE = 2 << 20, KEY_NAME = 10 };

/* Arrays kept for later results, each with its size in its first bytes. A thread owns an array
 * once it has swapped it out, so there is no lock for a fork to inherit. */
static _Atomic(size_t *) spares[SPARES];

static void release(mg_host_array *array)
{
    if (array->at)
        mg_host.release(array->at);
    *array = (mg_host_array){0};
}

/* If there is no free position, it replaces each of the spares in turn. */
static void keep(mg_host_array array)
{
    static atomic_uint replaced;
    if (array.bytes >= MG_RECYCLE_BYTES) {
        size_t *spare = array.at;
        *spare = array.bytes;
        for (int i = 0; i < SPARES; i++) {
            size_t *none = NULL;
            if (atomic_compare_exchange_strong(&spares[i], &none, spare))
                return;
        }
        array.at = atomic_exchange(&spares[replaced++ % SPARES], spare);
    }
    release(&array);
}

/* A spare of exactly this size, or NULL. */
static void *take_spare(size_t bytes)
{
    for (int i = 0; bytes >= MG_RECYCLE_BYTES && i < SPARES; i++) {
        size_t *spare = atomic_exchange(&spares[i], NULL);
        if (spare && *spare == bytes)
            return spare;
        if (spare)
            keep((mg_host_array){spare, *spare});
    }
    return NULL;
}

mg_status mg_host_array_allocate(mg_host_array *array, size_t bytes)
{
    bytes = bytes < 8 ? 8 : bytes;
    void *spare = take_spare(bytes);
    if (spare) {
        *array = (mg_host_array){spare, bytes};
        return MG_OK;
    }
    void *at = mg_host.allocate(bytes);
    if (!at) {
        mg_contents_release_spares();
        at = mg_host.allocate(bytes);
    }
    if (!at)
        return MG_NO_HOST_MEMORY;
    uintptr_t first = ((uintptr_t)at + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    uintptr_t end = ((uintptr_t)at + bytes) / HUGE_PAGE * HUGE_PAGE;
    if (first < end)
        madvise((void *)first, end - first, MADV_HUGEPAGE); /* only advice */
    *array = (mg_host_array){at, bytes};
    return MG_OK;
}

void mg_contents_free(mg_contents *contents)
{
    release(&contents->values);
    release(&contents->pattern);
}

void mg_contents_release_spares(void)
{
    for (int i = 0; i < SPARES; i++)
        release(&(mg_host_array){.at = atomic_exchange(&spares[i], NULL)});
}

/* Packing it as a vector would have GraphBLAS allocate the offsets, and leave the vector invalid if
 * it could not. As a matrix of one column, it takes ours. */
static GrB_Info pack_sparse(GrB_Vector vector, mg_contents *c)
{
    mg_host_array bounds;
    if (mg_host_array_allocate(&bounds, 2 * sizeof(GrB_Index)) != MG_OK)
        return GrB_OUT_OF_MEMORY;
    GrB_Index *offsets = bounds.at, *indices = c->pattern.at;
    offsets[0] = 0;
    offsets[1] = c->count;
    GrB_Info info = REAL(GxB_Matrix_pack_CSC, (GrB_Matrix)vector, &offsets, &indices, &c->values.at,
                         bounds.bytes, c->pattern.bytes, c->values.bytes, c->iso, false, NULL);
    c->pattern.at = indices;
    bounds.at = offsets;
    release(&bounds);
    return info;
}

static GrB_Info pack(GrB_Vector vector, mg_contents *c)
{
    void **values = &c->values.at;
    if (c->format == MG_FULL)
        return REAL(GxB_Vector_pack_Full, vector, values, c->values.bytes, c->iso, NULL);
    if (c->format == MG_SPARSE)
        return pack_sparse(vector, c);
    int8_t *present = c->pattern.at;
    GrB_Info info = REAL(GxB_Vector_pack_Bitmap, vector, &present, values, c->pattern.bytes,
                         c->values.bytes, c->iso, c->count, NULL);
    c->pattern.at = present;
    return info;
}

static bool is_named(GrB_Vector vector)
{
    typedef int getter(GrB_Vector, size_t *, int); /* older headers lack the function */
    size_t size = 0;
    return mg_host.version[0] >= 9 &&
           ((getter *)mg_real(MG_F_GrB_Vector_get_SIZE))(vector, &size, KEY_NAME) == GrB_SUCCESS &&
           size > 1;
}

/* Version 10 stores row indices, column indices and offsets in 32 or 64 bits each, as the object's
 * three hints say. Where a hint is 0, global settings decide. */
static const int hint_keys[] = {7053, 7054, 7056}, width_keys[] = {7057, 7058, 7059};
enum { HINTS = sizeof hint_keys / sizeof *hint_keys };

/* Older headers lack these functions. */
typedef int int32_getter(void *object, int32_t *value, int field);
typedef int int32_setter(void *object, int32_t value, int field);

typedef struct {
    int32_t control;
    double bitmap_switch;
    int32_t hints[HINTS];
} settings;

static GrB_Info get_settings(settings *got, GrB_Vector vector)
{
    GrB_Info info;
    *got = (settings){0};
    INFO_TRY(REAL(GxB_Vector_Option_get_INT32, vector, mg_host.control_key, &got->control));
    INFO_TRY(
        REAL(GxB_Vector_Option_get_FP64, vector, mg_host.bitmap_switch_key, &got->bitmap_switch));
    for (int i = 0; i < HINTS && mg_host.version[0] >= 10; i++)
        INFO_TRY(((int32_getter *)mg_real(MG_F_GrB_Vector_get_INT32))(vector, &got->hints[i],
                                                                      hint_keys[i]));
done:
    return info;
}

/* Setting a hint converts the integers, unless the hint is 0. */
static GrB_Info put_hints(GrB_Vector vector, const int32_t hints[HINTS])
{
    GrB_Info info = GrB_SUCCESS;
    for (int i = 0; i < HINTS && mg_host.version[0] >= 10 && info == GrB_SUCCESS; i++)
        info = ((int32_setter *)mg_real(MG_F_GrB_Vector_set_INT32))(vector, hints[i], hint_keys[i]);
    return info;
}

/* Packing leaves 64-bit integers. A new vector shows the widths that GraphBLAS would choose. */
static GrB_Info use_default_widths(GrB_Vector vector)
{
    GrB_Info info;
    GrB_Vector fresh = NULL;
    int32_t widths[HINTS];
    INFO_TRY(REAL(GrB_Vector_new, &fresh, mg_type_handle(MG_BOOL), 2));
    for (int i = 0; i < HINTS; i++)
        INFO_TRY(
            ((int32_getter *)mg_real(MG_F_GrB_Vector_get_INT32))(fresh, &widths[i], width_keys[i]));
    INFO_TRY(put_hints(vector, widths));
done:
    REAL(GrB_Vector_free, &fresh);
    return info;
}

/* Setting either one converts the format to suit it, so only those that differ are set. */
static GrB_Info put_settings(GrB_Vector vector, settings wanted)
{
    GrB_Info info;
    settings now;
    INFO_TRY(get_settings(&now, vector));
    if (wanted.control != now.control)
        INFO_TRY(REAL(GxB_Vector_Option_set_INT32, vector, mg_host.control_key, wanted.control));
    if (wanted.bitmap_switch != now.bitmap_switch)
        INFO_TRY(REAL(GxB_Vector_Option_set_FP64, vector, mg_host.bitmap_switch_key,
                      wanted.bitmap_switch));
done:
    return info;
}

static GrB_Info new_like(GrB_Vector *made, GrB_Vector model, const settings *its)
{
    GrB_Info info;
    GrB_Type type;
    GrB_Index size;
    INFO_TRY(REAL(GxB_Vector_type, &type, model));
    INFO_TRY(REAL(GrB_Vector_size, &size, model));
    INFO_TRY(REAL(GrB_Vector_new, made, type, size));
    INFO_TRY(put_settings(*made, *its));
done:
    return info;
}

/* GraphBLAS's copy of a vector with hints has its widths but not its hints, so it makes that one.
 */
mg_status mg_vector_new_like(GrB_Vector *made, GrB_Vector model)
{
    settings its;
    MG_CHECK(mg_status_of(get_settings(&its, model)));
    if (is_named(model) || its.hints[0] || its.hints[1] || its.hints[2])
        return MG_UNSUPPORTED_FORM;
    return mg_status_of(new_like(made, model, &its));
}

/* Packing resets the settings. */
static GrB_Info install_in_place(GrB_Vector vector, mg_contents *contents, const settings *its)
{
    GrB_Info info;
    INFO_TRY(pack(vector, contents));
    INFO_TRY(put_settings(vector, *its));
    if (contents->format == MG_SPARSE && mg_host.version[0] >= 10)
        INFO_TRY(use_default_widths(vector));
done:
    return info;
}

/* Packing also forgets a vector's name, and leaks it. In 10.5, so does assigning a whole vector. */
static GrB_Info install_by_copy(GrB_Vector vector, mg_contents *contents, const settings *its)
{
    GrB_Info info;
    GrB_Vector carrier = NULL;
    GrB_Type type;
    INFO_TRY(REAL(GxB_Vector_type, &type, vector));
    INFO_TRY(new_like(&carrier, vector, its));
    INFO_TRY(install_in_place(carrier, contents, its));
    INFO_TRY(REAL(GrB_Vector_apply, vector, NULL, NULL, mg_identity_operator(mg_type_of(type)),
                  carrier, NULL));
done:
    REAL(GrB_Vector_free, &carrier);
    return info;
}

/* An iso vector owns an array of one value, as clients that unpack it expect. */
static mg_status keep_one_value(mg_host_array *values)
{
    mg_host_array one;
    MG_CHECK(mg_host_array_allocate(&one, sizeof(uint64_t)));
    memcpy(one.at, values->at, sizeof(uint64_t));
    release(values);
    *values = one;
    return MG_OK;
}

mg_status mg_contents_install(GrB_Vector vector, mg_contents *contents)
{
    GrB_Info info;
    settings its;
    if (contents->iso && contents->values.bytes > sizeof(uint64_t))
        MG_CHECK(keep_one_value(&contents->values));
    INFO_TRY(get_settings(&its, vector));
    INFO_TRY((is_named(vector) ? install_by_copy : install_in_place)(vector, contents, &its));
    INFO_TRY(put_hints(vector, its.hints));
    /* Finishes a copy, so that threads can share the vector, and clears its error text. */
    INFO_TRY(REAL(GrB_Vector_wait, vector, GrB_MATERIALIZE));
done:
    return mg_status_of(info);
}

void mg_contents_recycle(GrB_Vector vector)
{
    mg_view view;
    if (mg_view_take(&view, vector) != MG_OK || view.iso)
        return;
    void *values = NULL;
    int8_t *present = NULL;
    GrB_Index value_bytes = 0, present_bytes = 0, count;
    bool iso;
    if (view.format == MG_FULL)
        REAL(GxB_Vector_unpack_Full, vector, &values, &value_bytes, &iso, NULL);
    else if (view.format == MG_BITMAP)
        REAL(GxB_Vector_unpack_Bitmap, vector, &present, &values, &present_bytes, &value_bytes,
             &iso, &count, NULL);
    if (values)
        keep((mg_host_array){values, value_bytes});
    if (present)
        keep((mg_host_array){present, present_bytes});
}
