/* table.h: how the rows of an edge list are to be read, which its first rows settle.
 * docs/graph-files.md has the rules. */
#ifndef MG_GRAPH_TABLE_H
#define MG_GRAPH_TABLE_H

#include "load.h"

/* Only --columns can choose a column beyond MG_MAX_COLUMNS. */
enum { MG_SOURCE, MG_TARGET, MG_WEIGHT, MG_NO_COLUMN = -1, MG_MAX_COLUMNS = 256, MG_MAX_PAIRS = 4 };

/* What a column of directions holds: arrows, words such as Gephi's "Undirected", or truth values
 * that say whether the edge runs one way, or both ways. */
typedef enum { MG_ARROWS, MG_TYPES, MG_ONE_WAY, MG_TWO_WAY } mg_direction_kind;

/* Columns whose names are a conventional pair. */
typedef struct {
    int count, columns[MG_MAX_PAIRS][2];
    bool plain; /* "source" and "target", say, rather than "source_ip" and "target_ip" */
} mg_pairs;

typedef struct {
    mg_load *load;
    mg_row given;  /* the parts of --columns */
    mg_row header; /* has no fields if there is none, and no line if it is a comment or title */
    const mg_row *first; /* the first edge, in load->top */
    const mg_row *end;   /* of the rows there */
    int width;           /* of the wider of those two */
    int skipped;         /* leading columns that are empty, or are a data frame's index */
    mg_pairs pairs;

    int columns[3];     /* by MG_SOURCE, MG_TARGET and MG_WEIGHT */
    mg_text weight_key; /* among NetworkX's attributes */
    int direction;
    mg_direction_kind direction_kind;
    bool two_kinds;   /* the headings suggest two ranges of ids, but do not say so */
    char advice[480]; /* the flags that a refusal will offer */
} mg_table;

/* header.c: finds the header and the first edge. */
void mg_find_header(mg_table *table);

/* Whether the heading fits, but for a unit or type as in "length (km)" or "weight:float". */
bool mg_is_called(const mg_table *table, int column, const char *names);

/* The column with this heading, in whatever case, or MG_NO_COLUMN. */
int mg_find_heading(const mg_row *header, mg_text name);

/* columns.c: then finds what each column is for. */
void mg_find_columns(mg_table *table);

/* The column called "weight", or else the only one with another name for a weight. */
int mg_called_weight(const mg_table *table, int source, int target);

/* advice.c: refusals that name the flag to give. */
void mg_advise_ends(mg_table *table, int source, int target);
_Noreturn void mg_refuse_table(const mg_table *table, const char *cause, const char *advice);
_Noreturn void mg_refuse_ends(mg_table *table);
bool mg_may_be_matrix(const mg_table *table);
void mg_check_no_lists(const mg_table *table);
void mg_check_no_weight(mg_table *table, int source, int target);

#define MG_ARROW "->|<-|--|<->"

#endif
