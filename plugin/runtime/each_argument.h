/* each_argument.h: macros that turn the roles of a line in functions.def into parameter lists and
 * argument lists, for the code that is generated from that table. */
#ifndef MG_EACH_ARGUMENT_H
#define MG_EACH_ARGUMENT_H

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

/* For each role: the member of mg_argument that carries it. */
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

#define NAME(i, role, t) PASTE(a, i)
#define TYPE(i, role, t) __typeof__(((mg_argument *)0)->MEMBER_##role(t))
#define PARAMETER(i, role, t) TYPE(i, role, t) NAME(i, role, t)
#define PACKED(i, role, t) {.MEMBER_##role(t) = NAME(i, role, t)}
#define STORED(i, role, t) arguments[i].MEMBER_##role(t) = NAME(i, role, t)
#define UNPACKED(i, role, t) arguments[i].MEMBER_##role(t)
#define LETTER(i, role, t) #role

// NOLINTEND(bugprone-macro-parentheses)
/* clang-format on */

#endif
