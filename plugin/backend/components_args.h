/* components_args.h: the argument of the kernel "components". */
#ifndef MG_COMPONENTS_ARGS_H
#define MG_COMPONENTS_ARGS_H

#include "backend/drive.h"
#include "backend/layouts.h"

typedef struct {
    mg_drive drive;
    mg_csr graph; /* either side */
    uint32_t *labels;
    uint32_t *in_giant; /* a bit for each vertex, or NULL to link every edge */
    uint32_t symmetric;
} mg_components_args;

#endif
