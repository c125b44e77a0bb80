/* The exported GraphBLAS functions, generated from runtime/functions.def. A call whose objects
 * megagrb does not track, as two lock-free filters show, goes straight to the real function, unless
 * it is large enough to accelerate or is due to be timed.
 *
 * An argument that is an integer or a pointer is declared as a machine word, which both the x86-64
 * and the AArch64 calling conventions allow. So one wrapper serves every version of a function. */
#include "host/bind.h"
#include "intercept/intercept.h"
#include "ops/size_filter.h"
#include "residency/registry.h"
#include "runtime/counters.h"
#include "runtime/each_argument.h"

/* For a call whose objects need no coherence: MG_OK if the dispatcher should see it, or else why it
 * goes to the library. */
MG_SPECIALIZED mg_status screen(const mg_signature *signature, const mg_argument *arguments)
{
    if (!mg_form_is_operation(signature->form))
        return MG_NOT_ACCELERATED;
    const mg_mode mode = atomic_load_explicit(&mg_options.mode, memory_order_relaxed);
    if (__builtin_expect(mode == MG_AUTO && mg_host.usable, true))
        return mg_size_filter(signature, arguments);
    return mode == MG_OFF ? MG_MODE_OFF : MG_OK;
}

/* clang-format off */
// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types, names and operators

/* For each role: when it rules out the quick path. */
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

#define SLOW(i, role, t) SLOW_##role(NAME(i, role, t))

#define MG_HIDDEN const __attribute__((visibility("hidden")))
#define DECLARE(name, t, ...)                                                                      \
    extern MG_HIDDEN mg_signature mg_signature_##name;                                             \
    int name(EACH(PARAMETER, COMMA, t, __VA_ARGS__));

#define INTERCEPT(name, t, ...)                                                                    \
    mg_intercept(&mg_signature_##name, (const mg_argument[]){EACH(PACKED, COMMA, t, __VA_ARGS__)})

/* The wrapper calls the real function itself, so that a small call returns through one frame of
 * ours. GraphBLAS's smallest OpenMP regions make a system call, after which the processor
 * mispredicts each return that was pending, at about 15 ns a frame. */
#define COUNTED_WRAPPER(matrices, name, shape, t, ...)                                             \
    DECLARE(name, t, __VA_ARGS__)                                                                  \
    int name(EACH(PARAMETER, COMMA, t, __VA_ARGS__))                                               \
    {                                                                                              \
        mg_argument arguments[COUNT(__VA_ARGS__)];                                                 \
        EACH(STORED, COMMA, t, __VA_ARGS__);                                                       \
        if (__builtin_expect(EACH(SLOW, OR, t, __VA_ARGS__), false))                               \
            return mg_intercept(&mg_signature_##name, arguments);                                  \
        if (!mg_thread.locked && !mg_thread.forwarding) {                                          \
            static const mg_signature known = {.form = MG_FORM_##shape, .on_matrices = matrices,   \
                                               .roles = EACH(LETTER, NOTHING, t, __VA_ARGS__)};    \
            const mg_status reason = screen(&known, arguments);                                    \
            if (__builtin_expect(reason == MG_OK || !mg_count_untimed(MG_F_##name, reason), false))\
                return mg_intercept_screened(&mg_signature_##name, arguments, reason);             \
        }                                                                                          \
        mg_thread.forwarding++;                                                                    \
        const int info =                                                                           \
            ((__typeof__(name) *)mg_real(MG_F_##name))(EACH(UNPACKED, COMMA, t, __VA_ARGS__));     \
        mg_thread.forwarding--;                                                                    \
        return info;                                                                               \
    }

/* The slow path is a function of its own, so that the quick one needs no stack frame. */
#define QUICK_WRAPPER(name, form, t, ...)                                                          \
    DECLARE(name, t, __VA_ARGS__)                                                                  \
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
#define WRAP_QUICK QUICK_WRAPPER
#define WRAP_QUICK_OP QUICK_WRAPPER
#define WRAP_QUICK_MATRIX_OP QUICK_WRAPPER
#define WRAP_OWN(...)
#define WRAP_PASS(...)

// NOLINTEND(bugprone-macro-parentheses)
/* clang-format on */

#define MG_FUNCTION(name, style, form, type, ...) WRAP_##style(name, form, type, __VA_ARGS__)
#include "runtime/table.h"
