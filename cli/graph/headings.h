/* headings.h: what the name of a column says that it holds. Case and punctuation are ignored. */
#ifndef MG_GRAPH_HEADINGS_H
#define MG_GRAPH_HEADINGS_H

#include "text.h"

enum { MG_SOURCE, MG_TARGET, MG_WEIGHT, MG_NO_COLUMN = -1 };

/* The column with one of the usual names for MG_SOURCE, MG_TARGET or MG_WEIGHT. */
int mg_find_usual_column(const mg_row *header, int role);

int mg_find_named_column(const mg_row *header, mg_text name);

typedef enum {
    MG_UNPAIRED,
    MG_PAIRED_LOOSELY, /* team1 and team2, home and away: vertices may have such names */
    MG_PAIRED_BY_WORD, /* from_station and to_station, payer and payee */
    MG_PAIRED_PLAINLY  /* source and target, src and dst, from and to, :START_ID and :END_ID */
} mg_pairing;

/* Whether the names are those of an edge's source and its target, in that order. */
mg_pairing mg_pair_headings(mg_text source, mg_text target);

/* Neo4j's id space, as in ":START_ID(Person)"; empty if there is none. */
mg_text mg_id_space(mg_text name);

bool mg_names_a_time(mg_text name);
bool mg_names_a_quantity(mg_text name);   /* a weight, an amount, a coordinate */
bool mg_names_a_length(mg_text name);     /* the quantities that are taken for a weight first */
bool mg_names_a_category(mg_text name);   /* a type, a label, a line */
bool mg_names_an_id(mg_text name);        /* of anything */
bool mg_names_a_row_number(mg_text name); /* an index, as pandas and spreadsheets add */
bool mg_names_an_event(mg_text name);     /* trip_id, transaction: what each row records */
bool mg_names_a_reference(mg_text name);  /* parent_id, manager: the id of another row */
bool mg_names_an_item(mg_text name);      /* a product or a film, which users are paired with */

#endif
