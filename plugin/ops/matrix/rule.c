/* What the kernels are told of a matrix call's operators, and whether its result is iso. */
#include "ops/matrix/call.h"

static bool is_iso(const mg_matrix_call *call, mg_role role)
{
    const mg_matrix_operand *operand = &call->operands[role];
    return !operand->read || operand->entries == 0 || operand->mirror->view.iso;
}

mg_iso_verdict mg_terms_are_iso(const mg_matrix_call *call)
{
    const mg_op *op = &call->op;
    bool sums = op->kind == MG_MATRIX_PRODUCT && call->method != MG_BY_SCALING &&
                op->monoid.code == MG_PLUS;
    bool by_position =
        op->make != MG_MAKE_SELECTED && (op->op.on_index || op->op.code >= MG_POSITION_I);
    if (sums || by_position || !is_iso(call, MG_A) || !is_iso(call, MG_B))
        return MG_NOT_ISO;
    return op->make > MG_MAKE_BOTH ? MG_MAY_BE_ISO : MG_ISO;
}

bool mg_old_values_survive(const mg_matrix_call *call)
{
    const mg_matrix_operand *C = &call->operands[MG_OLD];
    return C->read && C->entries && !mg_op_overwrites_own_pattern(&call->op);
}

mg_iso_verdict mg_result_is_iso(const mg_matrix_call *call)
{
    mg_iso_verdict of_terms = mg_terms_are_iso(call);
    if (of_terms == MG_NOT_ISO || !mg_old_values_survive(call))
        return of_terms;
    return is_iso(call, MG_OLD) ? MG_MAY_BE_ISO : MG_NOT_ISO;
}

mg_entry_rule mg_rule_of(const mg_matrix_call *call, bool transposed)
{
    const mg_op *op = &call->op;
    mg_entry_rule rule = {.op = op->op,
                          .accum = op->accum,
                          .monoid = op->monoid,
                          .make = call->method == MG_BY_SCALING ? MG_MAKE_BOTH : op->make,
                          .masked = call->operands[MG_MASK].handle != NULL,
                          .replace = op->flags.replace,
                          .complement = op->flags.complement,
                          .structural = op->flags.structural,
                          .transposed = transposed,
                          .inner_is_row = call->graph == MG_B,
                          .watches_values = mg_result_is_iso(call) != MG_NOT_ISO};
    for (int role = 0; role < MG_MATRIX_ROLES; role++) {
        const mg_mirror *mirror = call->operands[role].mirror;
        rule.types[role] = (uint8_t)(mirror ? mirror->view.type : op->inputs[role].type);
    }
    for (int i = 0; i < 2; i++) {
        rule.fills[i] = op->inputs[MG_FILL_A + i].word;
        rule.fill_types[i] = (uint8_t)op->inputs[MG_FILL_A + i].type;
    }
    return rule;
}
