/* table.h: expands functions.def. Define MG_FUNCTION(name, style, form, type, roles...), then
 * include this; it may be included again and again.
 *
 * style  OP, CALL, QUICK, OWN or PASS, as the sections of functions.def say. A QUICK_OP is offered
 *        to the device only when an argument is already tracked. MATRIX_OP and QUICK_MATRIX_OP
 *        are the same, for calls on matrices.
 * form   what an OP does (mg_form), or NONE
 * type   the C type of a V argument
 * roles  one for each argument:
 *          X  an integer or pointer of no interest    F  a double     V  a value of `type`
 *          R  read                    U  updated      D  discarded
 *          M  only its size, type or settings are read                S  a setting is changed
 *          G  is asked for a field    H  has a field set              Q  that field, which decides
 *             whether G means M or R, and whether H means S or U
 *          P  points to a handle that is updated, moved or destroyed
 *          C  a container, whose members are updated                  K  points to one */

/* clang-format off */
#define OP_AS(name, type, form, ...) MG_FUNCTION(name, OP, form, type, __VA_ARGS__)
#define QUICK_OP_AS(name, type, form, ...) MG_FUNCTION(name, QUICK_OP, form, type, __VA_ARGS__)
#define MATRIX_OP_AS(name, type, form, ...) MG_FUNCTION(name, MATRIX_OP, form, type, __VA_ARGS__)
#define QUICK_MATRIX_OP_AS(name, type, form, ...) MG_FUNCTION(name, QUICK_MATRIX_OP, form, type, __VA_ARGS__)
#define CALL_AS(name, type, ...) MG_FUNCTION(name, CALL, NONE, type, __VA_ARGS__)
#define QUICK_AS(name, type, ...) MG_FUNCTION(name, QUICK, NONE, type, __VA_ARGS__)
#define PASS_AS(name, type, ...) MG_FUNCTION(name, PASS, NONE, type, X)

#define OP(name, ...) OP_AS(name, NONE, __VA_ARGS__)
#define QUICK_OP(name, ...) QUICK_OP_AS(name, NONE, __VA_ARGS__)
#define MATRIX_OP(name, ...) MATRIX_OP_AS(name, NONE, __VA_ARGS__)
#define QUICK_MATRIX_OP(name, ...) QUICK_MATRIX_OP_AS(name, NONE, __VA_ARGS__)
#define CALL(name, ...) CALL_AS(name, NONE, __VA_ARGS__)
#define QUICK(name, ...) QUICK_AS(name, NONE, __VA_ARGS__)
#define PASS(name) PASS_AS(name, NONE, X)
#define OWN(name) MG_FUNCTION(name, OWN, NONE, NONE, X)

#define FAMILY(as, prefix, stem, ...)                                                              \
    as(prefix##stem##_BOOL, BOOL, __VA_ARGS__)     as(prefix##stem##_UDT, UDT, __VA_ARGS__)        \
    as(prefix##stem##_INT8, INT8, __VA_ARGS__)     as(prefix##stem##_UINT8, UINT8, __VA_ARGS__)    \
    as(prefix##stem##_INT16, INT16, __VA_ARGS__)   as(prefix##stem##_UINT16, UINT16, __VA_ARGS__)  \
    as(prefix##stem##_INT32, INT32, __VA_ARGS__)   as(prefix##stem##_UINT32, UINT32, __VA_ARGS__)  \
    as(prefix##stem##_INT64, INT64, __VA_ARGS__)   as(prefix##stem##_UINT64, UINT64, __VA_ARGS__)  \
    as(prefix##stem##_FP32, FP32, __VA_ARGS__)     as(prefix##stem##_FP64, FP64, __VA_ARGS__)
#define COMPLEX_FAMILY(as, stem, ...)                                                              \
    as(GxB_##stem##_FC32, FC32, __VA_ARGS__)       as(GxB_##stem##_FC64, FC64, __VA_ARGS__)
#define TYPED(as, stem, ...) FAMILY(as, GrB_, stem, __VA_ARGS__) COMPLEX_FAMILY(as, stem, __VA_ARGS__)
#define TYPED_GXB(as, stem, ...) TYPED_TWIN(as, stem, __VA_ARGS__) COMPLEX_FAMILY(as, stem, __VA_ARGS__)
/* The GxB_ names of a TYPED family, which already has the complex ones. */
#define TYPED_TWIN(as, stem, ...) FAMILY(as, GxB_, stem, __VA_ARGS__)
/* clang-format on */

#include "functions.def"

#undef OP_AS
#undef QUICK_OP_AS
#undef MATRIX_OP_AS
#undef QUICK_MATRIX_OP_AS
#undef CALL_AS
#undef QUICK_AS
#undef PASS_AS
#undef OP
#undef QUICK_OP
#undef MATRIX_OP
#undef QUICK_MATRIX_OP
#undef CALL
#undef QUICK
#undef PASS
#undef OWN
#undef FAMILY
#undef COMPLEX_FAMILY
#undef TYPED
#undef TYPED_TWIN
#undef TYPED_GXB
#undef MG_FUNCTION
