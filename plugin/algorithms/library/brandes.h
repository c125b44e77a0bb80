/* brandes.h: betweenness from one source, however many shortest paths it has. */
#ifndef MG_BRANDES_H
#define MG_BRANDES_H

#include "algorithms/call.h"

/* Adds the source's dependencies to a full FP64 vector. */
GrB_Info mg_brandes_add(GrB_Vector centrality, const mg_call *call, GrB_Index source);

#endif
