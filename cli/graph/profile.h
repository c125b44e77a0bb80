/* profile.h: what the values in each column of a table are like, over its first few thousand rows.
 */
#ifndef MG_GRAPH_PROFILE_H
#define MG_GRAPH_PROFILE_H

#include "sample.h"

enum { MG_PROFILED_COLUMNS = 48 };

typedef struct {
    int filled, numbers, wholes, dates; /* counts of fields */
    double least, greatest;             /* of the numbers */
    bool ascending;                     /* no number is below the one before it */
    bool consecutive;                   /* each number is one more than the one before it */
    int distinct;
    uint64_t *hashes; /* of the distinct values, sorted */
} mg_column_profile;

typedef struct {
    int rows;
    int narrowest, widest; /* in fields */
    int count;             /* of `columns`: the widest row's, up to MG_PROFILED_COLUMNS */
    mg_column_profile columns[MG_PROFILED_COLUMNS];
    uint64_t *memory;
} mg_profile;

/* Profiles the rows from sample->first_edge on. False if memory ran out. */
bool mg_profile_rows(mg_profile *profile, const mg_sample *sample);
void mg_profile_free(mg_profile *profile);

/* An empty profile if there is no such column. */
const mg_column_profile *mg_column_of(const mg_profile *profile, int column);

/* How many distinct values occur in both columns. The two ends of edges share many. */
int mg_shared_values(const mg_profile *profile, int a, int b);

/* Of most of the column's values. */
static inline bool mg_holds_text(const mg_column_profile *column)
{
    return 2 * (column->numbers + column->dates) < column->filled;
}

static inline bool mg_holds_dates(const mg_column_profile *column)
{
    return 2 * column->dates > column->filled;
}

/* Numbers large enough to be seconds since 1970, or dates written as 20200131. */
static inline bool mg_holds_timestamps(const mg_column_profile *column)
{
    return column->numbers > 0 && column->least >= 1e7;
}

/* A date or a time of day. */
bool mg_is_date(mg_text text);

#endif
