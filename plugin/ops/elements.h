/* elements.h: extractElement and isStoredElement, without a download. Called with no lock. */
#ifndef MG_ELEMENTS_H
#define MG_ELEMENTS_H

#include "runtime/functions.h"
#include "runtime/status.h"

/* As mg_ops_submit, for a call of MG_FORM_READ_ELEMENT. */
mg_status mg_read_element(int *info, const mg_signature *signature, const mg_argument *arguments);

#endif
