/* table.h: the evidence from which an edge list's layout is found, and the steps that weigh it. */
#ifndef MG_GRAPH_TABLE_H
#define MG_GRAPH_TABLE_H

#include "layout.h"
#include "profile.h"

typedef struct {
    mg_load *load;
    mg_layout *layout;
    mg_sample sample;
    mg_row header;    /* has no fields if the file has none */
    int header_index; /* in the sample, or -1 */
    mg_row first;     /* the first edge */
    mg_profile profile;
} mg_table;

/* header.c: fills the table's header and first row, and the layout's lines and doubts. */
void mg_find_header(mg_table *table);

/* Refuses the file because its first row may be a header or an edge. */
bool mg_refuse_first_row(mg_load *load, uint64_t line);

/* shapes.c: refuses what would pass for an edge list and is something else. */
bool mg_check_shape(const mg_table *table);

/* ends.c: chooses the source and target columns. */
bool mg_choose_ends(const mg_table *table);

/* columns.c: chooses the weight column, or all three from --columns. */
bool mg_choose_weight(const mg_table *table);
bool mg_use_given_columns(const mg_table *table);

/* Appends "--columns SOURCE,TARGET", with the weight that would go with them if one is needed. */
void mg_suggest_columns(const mg_table *table, int source, int target, char *text, size_t size);

/* Appends a column's name in quotes, or its number if the header has no names. */
void mg_name_column(const mg_table *table, int column, char *text, size_t size);

/* Refuses the file, with the cause, its columns and the advice. */
bool mg_refuse_columns(const mg_table *table, const char *cause, const char *advice);

/* Empty unless the header has names. */
static inline mg_text mg_heading(const mg_table *table, int column)
{
    return mg_field(&table->header, table->layout->header_width > 0 ? column : -1);
}

static inline const mg_column_profile *mg_values(const mg_table *table, int column)
{
    return mg_column_of(&table->profile, column);
}

#endif
