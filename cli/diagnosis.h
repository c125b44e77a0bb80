/* diagnosis.h: whether a program's GraphBLAS calls can be intercepted, by inspection alone. */
#ifndef MG_DIAGNOSIS_H
#define MG_DIAGNOSIS_H

#include <limits.h>

typedef enum { MG_VERDICT_YES, MG_VERDICT_MAYBE, MG_VERDICT_NO } mg_verdict;

typedef struct {
    mg_verdict verdict;
    char path[PATH_MAX]; /* the file that was judged: for a script, its interpreter */
    char finding[256];   /* a clause that begins with "it" */
    const char *advice;
} mg_diagnosis;

/* `program` is a path, or a name to look for in PATH. */
void mg_diagnose(mg_diagnosis *out, const char *program);

#endif
