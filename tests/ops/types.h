/* types.h: built-in types and operators by name, and vectors as plain lists of entries. */
#ifndef MGTEST_OPS_TYPES_H
#define MGTEST_OPS_TYPES_H

#include <GraphBLAS.h>

/* Those that the device has come first. */
#define REAL_TYPES(X, ...)                                                                         \
    X(BOOL, bool, __VA_ARGS__)                                                                     \
    X(INT32, int32_t, __VA_ARGS__)                                                                 \
    X(UINT32, uint32_t, __VA_ARGS__)                                                               \
    X(FP32, float, __VA_ARGS__)                                                                    \
    X(INT64, int64_t, __VA_ARGS__)                                                                 \
    X(UINT64, uint64_t, __VA_ARGS__)                                                               \
    X(FP64, double, __VA_ARGS__)                                                                   \
    X(INT8, int8_t, __VA_ARGS__)                                                                   \
    X(UINT8, uint8_t, __VA_ARGS__)                                                                 \
    X(INT16, int16_t, __VA_ARGS__)                                                                 \
    X(UINT16, uint16_t, __VA_ARGS__)

#define TYPE_ID(NAME, ...) T_##NAME,
typedef enum { REAL_TYPES(TYPE_ID, _) TYPE_COUNT, DEVICE_TYPE_COUNT = T_INT8 } type_id;

static inline bool is_float(type_id type)
{
    return type == T_FP32 || type == T_FP64;
}

/* Sets `info` to function_TYPE(arguments), in which `x` is `number` as that C type. */
#define TYPED_CALL(info, type, number, function, ...)                                              \
    switch (type) {                                                                                \
        REAL_TYPES(TYPED_CASE, info, number, function, __VA_ARGS__)                                \
    default:                                                                                       \
        (info) = GrB_DOMAIN_MISMATCH;                                                              \
    }
#define TYPED_CASE(NAME, ctype, info, number, function, ...)                                       \
    case T_##NAME: {                                                                               \
        ctype x = is_float(T_##NAME) ? (ctype)(number) : (ctype)(int64_t)(number);                 \
        (info) = function##_##NAME(__VA_ARGS__);                                                   \
        break;                                                                                     \
    }

const char *type_name(type_id type);
GrB_Type type_handle(type_id type);

/* The library's object GrB_NAME or GxB_NAME, or NULL if it has neither. */
__attribute__((format(printf, 1, 2))) void *built_in(const char *format, ...);

/* The operator FAMILY_TYPE, and the monoid on it; NULL if there is none. */
void *operator_of(const char *family, type_id type);
GrB_Monoid monoid_of(const char *family, type_id type);
type_id result_type(const char *family, type_id input);

/* The names of the operators that the device has; each list ends with NULL. */
extern const char *const unary_families[], *const binary_families[], *const positional_families[];
extern const char *const comparing_families[], *const monoid_families[];
bool is_among(const char *family, const char *const *list);

/* An integer as its 64 bits, or a floating-point value as the bits of a double, with one NaN. */
typedef struct {
    GrB_Index count, *indices;
    uint64_t *words;
} entries;

entries entries_of(GrB_Vector vector, type_id type);
void entries_free(entries *list);

/* Whether the two are the same. If not, `text` describes the first difference. */
bool entries_equal(const entries *got, const entries *want, type_id type, char *text, size_t size);

#endif
