/* foreign.h: recognises formats that are not read, to say what they are and how to convert them.
 * Each check refuses such a file and returns false. */
#ifndef MG_GRAPH_FOREIGN_H
#define MG_GRAPH_FOREIGN_H

#include "load.h"
#include "text.h"

/* By a file's first bytes. */
bool mg_check_not_binary_format(mg_load *load, mg_text bytes);

/* By its first lines, which would otherwise pass for an edge list of names. */
bool mg_check_not_text_format(mg_load *load, mg_text start);

/* By the path of a member of a zip archive: workbooks and SciPy's .npz files are such archives. */
bool mg_check_not_document(mg_load *load, const char *member);

#endif
