/* settings.h: the settings of a matrix or vector, which packing its arrays would reset. Nothing
 * here needs a lock. */
#ifndef MG_SETTINGS_H
#define MG_SETTINGS_H

#include "host/host.h"

enum { MG_HINTS = 3 };

typedef struct {
    bool is_matrix;
    int32_t control;
    double bitmap_switch;
    int32_t orientation; /* this and the next only of a matrix */
    double hyper_switch;
    /* Version 10 stores row indices, column indices and offsets in 32 or 64 bits each, as these
     * say. Where one is 0, global settings decide. */
    int32_t hints[MG_HINTS];
} mg_object_settings;

GrB_Info mg_settings_get(mg_object_settings *got, GrB_Matrix object, bool is_matrix);

/* Sets all but the hints. Setting one converts the format to suit, so only those that differ are
 * set, unless the object is to be `conformed` anyway. */
GrB_Info mg_settings_put(GrB_Matrix object, const mg_object_settings *wanted, bool conformed);

/* Setting a hint converts the integers, unless the hint is 0. */
GrB_Info mg_hints_put(GrB_Matrix object, const int32_t hints[MG_HINTS]);

/* Whether GraphBLAS stores indices in 32 bits where they fit, as it does from version 10. */
static inline bool mg_has_narrow_indices(void)
{
    return mg_host.version[0] >= 10;
}

/* Packing leaves 64-bit integers. This gives them the widths that GraphBLAS would choose. */
GrB_Info mg_use_default_widths(GrB_Matrix object);

bool mg_is_named(GrB_Matrix object);

/* Whether the program owns the object's arrays, as version 10 allows. It can then change them
 * without a call, and GraphBLAS refuses the object as an output. */
bool mg_has_read_only_arrays(GrB_Matrix object);

bool mg_is_stored_by_column(GrB_Matrix object);

/* Whether a field of GrB_set is independent of the entries, and a download keeps it. The others
 * rewrite the arrays: the orientation, and in version 10 the integers' widths and GxB_ISO. */
bool mg_setting_is_kept(int field, bool is_matrix);

/* Whether a field of GrB_get can be answered whatever the entries are. */
bool mg_field_is_in_header(int field);

#endif
