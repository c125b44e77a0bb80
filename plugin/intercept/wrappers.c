/* The wrappers that the table generates.
 *
 * An argument that is an integer or a pointer is declared as a machine word, which both the x86-64
 * and the AArch64 calling conventions allow. So one wrapper serves every version of a function. */
#include "host/bind.h"
#include "intercept/intercept.h"
#include "residency/registry.h"

/* clang-format off */
// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types, names and operators

/* EACH(m, joint, type, roles...) is m(0, role, type) joint() m(1, role, type) and so on. */
#define COUNT(...) COUNT_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define COUNT_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count
#define PASTE(a, b) PASTE_(a, b)
#define PASTE_(a, b) a##b
#define EACH(m, joint, t, ...) PASTE(EACH_, COUNT(__VA_ARGS__))(m, joint, t, 0, __VA_ARGS__)
#define NEXT(i) PASTE(AFTER_, i)
#define EACH_1(m, j, t, i, r) m(i, r, t)
#define EACH_2(m, j, t, i, r, ...) m(i, r, t) j() EACH_1(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_3(m, j, t, i, r, ...) m(i, r, t) j() EACH_2(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_4(m, j, t, i, r, ...) m(i, r, t) j() EACH_3(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_5(m, j, t, i, r, ...) m(i, r, t) j() EACH_4(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_6(m, j, t, i, r, ...) m(i, r, t) j() EACH_5(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_7(m, j, t, i, r, ...) m(i, r, t) j() EACH_6(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_8(m, j, t, i, r, ...) m(i, r, t) j() EACH_7(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_9(m, j, t, i, r, ...) m(i, r, t) j() EACH_8(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_10(m, j, t, i, r, ...) m(i, r, t) j() EACH_9(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_11(m, j, t, i, r, ...) m(i, r, t) j() EACH_10(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_12(m, j, t, i, r, ...) m(i, r, t) j() EACH_11(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_13(m, j, t, i, r, ...) m(i, r, t) j() EACH_12(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_14(m, j, t, i, r, ...) m(i, r, t) j() EACH_13(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_15(m, j, t, i, r, ...) m(i, r, t) j() EACH_14(m, j, t, NEXT(i), __VA_ARGS__)
#define EACH_16(m, j, t, i, r, ...) m(i, r, t) j() EACH_15(m, j, t, NEXT(i), __VA_ARGS__)
#define AFTER_0 1
#define AFTER_1 2
#define AFTER_2 3
#define AFTER_3 4
#define AFTER_4 5
#define AFTER_5 6
#define AFTER_6 7
#define AFTER_7 8
#define AFTER_8 9
#define AFTER_9 10
#define AFTER_10 11
#define AFTER_11 12
#define AFTER_12 13
#define AFTER_13 14
#define AFTER_14 15
#define COMMA() ,
#define OR() ||
#define NOTHING()

/* For each role: the member of mg_argument that carries it, and when it rules out the quick path. */
#define MEMBER_X(t) word
#define MEMBER_F(t) FP64
#define MEMBER_V(t) t
#define MEMBER_R(t) pointer
#define MEMBER_U(t) pointer
#define MEMBER_D(t) pointer
#define MEMBER_M(t) pointer
#define MEMBER_S(t) pointer
#define MEMBER_G(t) pointer
#define MEMBER_H(t) pointer
#define MEMBER_Q(t) word
#define MEMBER_P(t) pointer
#define MEMBER_C(t) pointer
#define MEMBER_K(t) pointer
#define SLOW_X(a) false
#define SLOW_F(a) false
#define SLOW_V(a) false
#define SLOW_R(a) mg_maybe_stale(a)
#define SLOW_M(a) mg_maybe_stale(a)
#define SLOW_U(a) mg_maybe_tracked(a)
#define SLOW_D(a) mg_maybe_tracked(a)
#define SLOW_S(a) mg_maybe_tracked(a)
#define SLOW_G(a) mg_maybe_stale(a)
#define SLOW_H(a) mg_maybe_tracked(a)
#define SLOW_Q(a) false
#define SLOW_P(a) true
#define SLOW_C(a) true
#define SLOW_K(a) true

#define NAME(i, role, t) PASTE(a, i)
#define TYPE(i, role, t) __typeof__(((mg_argument *)0)->MEMBER_##role(t))
#define PARAMETER(i, role, t) TYPE(i, role, t) NAME(i, role, t)
#define PACKED(i, role, t) {.MEMBER_##role(t) = NAME(i, role, t)}
#define UNPACKED(i, role, t) arguments[i].MEMBER_##role(t)
#define LETTER(i, role, t) #role
#define SLOW(i, role, t) SLOW_##role(NAME(i, role, t))

#define TYPED_REAL(name, t, ...) ((int (*)(EACH(TYPE, COMMA, t, __VA_ARGS__)))mg_real(MG_F_##name))

#define DEFINE(name, form, counted, on_matrices, t, ...)                                           \
    static int forward_##name(const mg_argument *arguments)                                        \
    {                                                                                              \
        return TYPED_REAL(name, t, __VA_ARGS__)(EACH(UNPACKED, COMMA, t, __VA_ARGS__));                  \
    }                                                                                              \
    const mg_signature mg_signature_##name = {MG_F_##name, MG_FORM_##form, MG_C_##t, counted,      \
                                              on_matrices, EACH(LETTER, NOTHING, t, __VA_ARGS__),  \
                                              forward_##name};                                     \
    int name(EACH(PARAMETER, COMMA, t, __VA_ARGS__));

#define INTERCEPT(name, t, ...)                                                                    \
    mg_intercept(&mg_signature_##name, (const mg_argument[]){EACH(PACKED, COMMA, t, __VA_ARGS__)})

#define COUNTED_WRAPPER(on_matrices, name, form, t, ...)                                           \
    DEFINE(name, form, true, on_matrices, t, __VA_ARGS__)                                          \
    int name(EACH(PARAMETER, COMMA, t, __VA_ARGS__))                                               \
    {                                                                                              \
        const mg_argument arguments[] = {EACH(PACKED, COMMA, t, __VA_ARGS__)};                     \
        return EACH(SLOW, OR, t, __VA_ARGS__)                                                      \
                   ? mg_intercept(&mg_signature_##name, arguments)                                 \
                   : mg_intercept_host_data(&mg_signature_##name, arguments);                      \
    }

/* The slow path is a function of its own, so that the quick one needs no stack frame. */
#define QUICK_WRAPPER(on_matrices, name, form, t, ...)                                             \
    DEFINE(name, form, false, on_matrices, t, __VA_ARGS__)                                         \
    __attribute__((noinline)) static int slow_##name(EACH(PARAMETER, COMMA, t, __VA_ARGS__))       \
    {                                                                                              \
        return INTERCEPT(name, t, __VA_ARGS__);                                                    \
    }                                                                                              \
    int name(EACH(PARAMETER, COMMA, t, __VA_ARGS__))                                               \
    {                                                                                              \
        mg_code real = atomic_load_explicit(&mg_real_functions[MG_F_##name], memory_order_acquire);\
        if (!real || EACH(SLOW, OR, t, __VA_ARGS__))                                               \
            return slow_##name(EACH(NAME, COMMA, t, __VA_ARGS__));                                 \
        return ((__typeof__(name) *)real)(EACH(NAME, COMMA, t, __VA_ARGS__));                      \
    }

#define WRAP_CALL(...) COUNTED_WRAPPER(false, __VA_ARGS__)
#define WRAP_OP WRAP_CALL
#define WRAP_MATRIX_OP(...) COUNTED_WRAPPER(true, __VA_ARGS__)
#define WRAP_QUICK(...) QUICK_WRAPPER(false, __VA_ARGS__)
#define WRAP_QUICK_OP WRAP_QUICK
#define WRAP_QUICK_MATRIX_OP(...) QUICK_WRAPPER(true, __VA_ARGS__)
#define WRAP_OWN(...)
#define WRAP_PASS(...)

// NOLINTEND(bugprone-macro-parentheses)
/* clang-format on */

#define MG_FUNCTION(name, style, form, type, ...) WRAP_##style(name, form, type, __VA_ARGS__)
#include "runtime/table.h"
