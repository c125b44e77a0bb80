/* Reads and restores an object's settings, by the field numbers of each GraphBLAS version. */
#include "host/settings.h"

/* Fields of version 9 and later. */
enum {
    KEY_NAME = 10,
    KEY_ORIENTATION = 100,
    KEY_TYPE_CODE = 102,
    KEY_TYPE_NAME = 106,
    KEY_JIT_NAME = 7041,
    KEY_IS_READONLY = 7078
};

static const int hint_keys[MG_HINTS] = {7053, 7054, 7056},
                 width_keys[MG_HINTS] = {7057, 7058, 7059};

/* Older headers lack these functions. */
typedef int int32_getter(void *object, int32_t *value, int field);
typedef int int32_setter(void *object, int32_t value, int field);
typedef int size_getter(void *object, size_t *size, int field);

static GrB_Info get_three(int32_t values[MG_HINTS], GrB_Matrix object, const int keys[MG_HINTS])
{
    GrB_Info info = GrB_SUCCESS;
    for (int i = 0; i < MG_HINTS && mg_host.version[0] >= 10 && info == GrB_SUCCESS; i++)
        info = ((int32_getter *)mg_real(MG_F_GrB_Matrix_get_INT32))(object, &values[i], keys[i]);
    return info;
}

GrB_Info mg_settings_get(mg_object_settings *got, GrB_Matrix object, bool is_matrix)
{
    GrB_Info info;
    *got = (mg_object_settings){.is_matrix = is_matrix};
    INFO_TRY(REAL(GxB_Matrix_Option_get_INT32, object, mg_host.control_key, &got->control));
    INFO_TRY(
        REAL(GxB_Matrix_Option_get_FP64, object, mg_host.bitmap_switch_key, &got->bitmap_switch));
    INFO_TRY(get_three(got->hints, object, hint_keys));
    if (!is_matrix)
        goto done;
    INFO_TRY(REAL(GxB_Matrix_Option_get_INT32, object, mg_host.format_key, &got->orientation));
    INFO_TRY(
        REAL(GxB_Matrix_Option_get_FP64, object, mg_host.hyper_switch_key, &got->hyper_switch));
done:
    return info;
}

GrB_Info mg_settings_put(GrB_Matrix object, const mg_object_settings *wanted, bool conformed)
{
    GrB_Info info;
    mg_object_settings now;
    INFO_TRY(mg_settings_get(&now, object, wanted->is_matrix));
    if (wanted->orientation != now.orientation)
        INFO_TRY(
            REAL(GxB_Matrix_Option_set_INT32, object, mg_host.format_key, wanted->orientation));
    if (wanted->control != now.control || conformed)
        INFO_TRY(REAL(GxB_Matrix_Option_set_INT32, object, mg_host.control_key, wanted->control));
    if (wanted->bitmap_switch != now.bitmap_switch)
        INFO_TRY(REAL(GxB_Matrix_Option_set_FP64, object, mg_host.bitmap_switch_key,
                      wanted->bitmap_switch));
    if (wanted->hyper_switch != now.hyper_switch)
        INFO_TRY(REAL(GxB_Matrix_Option_set_FP64, object, mg_host.hyper_switch_key,
                      wanted->hyper_switch));
done:
    return info;
}

GrB_Info mg_hints_put(GrB_Matrix object, const int32_t hints[MG_HINTS])
{
    GrB_Info info = GrB_SUCCESS;
    for (int i = 0; i < MG_HINTS && mg_host.version[0] >= 10 && info == GrB_SUCCESS; i++)
        info = ((int32_setter *)mg_real(MG_F_GrB_Matrix_set_INT32))(object, hints[i], hint_keys[i]);
    return info;
}

/* A new object shows what those widths are. */
GrB_Info mg_use_default_widths(GrB_Matrix object)
{
    GrB_Info info = GrB_SUCCESS;
    GrB_Matrix fresh = NULL;
    int32_t widths[MG_HINTS] = {0};
    if (!mg_has_narrow_indices())
        return info;
    INFO_TRY(REAL(GrB_Matrix_new, &fresh, mg_type_handle(MG_BOOL), 2, 1));
    INFO_TRY(get_three(widths, fresh, width_keys));
    INFO_TRY(mg_hints_put(object, widths));
done:
    REAL(GrB_Matrix_free, &fresh);
    return info;
}

/* If GraphBLAS will not say, it is safer to assume so. */
bool mg_has_read_only_arrays(GrB_Matrix object)
{
    int32_t read_only = mg_host.version[0] >= 10;
    if (read_only)
        ((int32_getter *)mg_real(MG_F_GrB_Matrix_get_INT32))(object, &read_only, KEY_IS_READONLY);
    return read_only;
}

bool mg_is_stored_by_column(GrB_Matrix object)
{
    int32_t by_column = 0;
    REAL(GxB_Matrix_Option_get_INT32, object, mg_host.format_key, &by_column);
    return by_column;
}

bool mg_is_named(GrB_Matrix object)
{
    size_t size = 0;
    return mg_host.version[0] >= 9 &&
           ((size_getter *)mg_real(MG_F_GrB_Matrix_get_SIZE))(object, &size, KEY_NAME) ==
               GrB_SUCCESS &&
           size > 1;
}

bool mg_setting_is_kept(int field, bool is_matrix)
{
    return field == mg_host.control_key || field == mg_host.bitmap_switch_key ||
           field == KEY_NAME || (is_matrix && field == mg_host.hyper_switch_key);
}

bool mg_field_is_in_header(int field)
{
    return mg_setting_is_kept(field, true) || field == mg_host.format_key ||
           field == KEY_ORIENTATION || field == KEY_TYPE_CODE || field == KEY_TYPE_NAME ||
           field == KEY_JIT_NAME;
}
