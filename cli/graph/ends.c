/* ends.c: decides which columns of an edge list hold the source and the target.
 *
 * Columns with the usual names are believed. Otherwise the first two are taken, unless something
 * speaks against them: one holds a time, a row's id or a label, or two other columns are named as a
 * pair or share their values. Then the ends are taken from that evidence if it leaves one choice,
 * and the file is refused if it leaves more. */
#include "table.h"

enum { MAX_PAIRS = 4 };

typedef struct {
    int source, target;
} ends;

typedef struct {
    int count;
    ends pairs[MAX_PAIRS];
} pair_list;

static bool use(const mg_table *table, ends chosen)
{
    table->layout->columns[MG_SOURCE] = chosen.source;
    table->layout->columns[MG_TARGET] = chosen.target;
    return true;
}

static bool includes(ends pair, int column)
{
    return pair.source == column || pair.target == column;
}

static int in_common(ends a, ends b)
{
    return includes(a, b.source) + includes(a, b.target);
}

static int shared(const mg_table *table, ends pair)
{
    return mg_shared_values(&table->profile, pair.source, pair.target);
}

static bool both_text(const mg_table *table, ends pair)
{
    return mg_holds_text(mg_values(table, pair.source)) &&
           mg_holds_text(mg_values(table, pair.target));
}

static int count_columns(const mg_table *table)
{
    return table->profile.rows > 0 ? table->profile.count : table->header.count;
}

static bool all_distinct(const mg_table *table, int column)
{
    return mg_values(table, column)->distinct == table->profile.rows;
}

/* What the column holds if that cannot be vertices, or NULL. */
static const char *other_use(const mg_table *table, int column)
{
    const mg_text name = mg_heading(table, column);
    const mg_column_profile *values = mg_values(table, column);
    if (mg_holds_dates(values) || mg_names_a_time(name))
        return "a time";
    if (mg_names_a_quantity(name) ||
        (values->numbers == values->filled && 2 * values->wholes < values->numbers &&
         !table->load->options.names))
        return "a quantity";
    if (mg_names_a_category(name))
        return "a label";
    if (all_distinct(table, column) &&
        (mg_names_an_event(name) || (name.size > 0 && mg_names_a_row_number(name))))
        return "the row's own id";
    return values->filled == 0 && table->profile.rows > 0 ? "padding" : NULL;
}

static bool can_be_ends(const mg_table *table, ends pair)
{
    return !other_use(table, pair.source) && !other_use(table, pair.target);
}

/* The first two columns, after any that are empty or hold row numbers or weights. */
static ends first_two(const mg_table *table)
{
    const mg_row *header = &table->header;
    int first = 0;
    while (first < table->profile.count && mg_values(table, first)->filled == 0)
        first++;
    const int weight = mg_find_usual_column(header, MG_WEIGHT);
    while (header->count - first > 2 + (weight > first) &&
           (weight == first || mg_names_a_row_number(mg_field(header, first))))
        first++;
    const bool reversed = mg_find_usual_column(header, MG_TARGET) == first ||
                          mg_find_usual_column(header, MG_SOURCE) == first + 1 ||
                          mg_pair_headings(mg_heading(table, first + 1),
                                           mg_heading(table, first)) == MG_PAIRED_BY_WORD;
    return (ends){first + reversed, first + !reversed};
}

static void add_pair(pair_list *list, ends pair)
{
    if (list->count < MAX_PAIRS)
        list->pairs[list->count++] = pair;
}

static pair_list find_named_pairs(const mg_table *table, mg_pairing least)
{
    pair_list found = {0};
    const int count =
        table->header.count < MG_PROFILED_COLUMNS ? table->header.count : MG_PROFILED_COLUMNS;
    for (int a = 0; a < count; a++)
        for (int b = 0; b < count; b++)
            if (a != b && mg_pair_headings(mg_heading(table, a), mg_heading(table, b)) >= least &&
                can_be_ends(table, (ends){a, b}))
                add_pair(&found, (ends){a, b});
    return found;
}

/* A table of things that refer to each other, such as id,name,manager_id. */
static void find_references(const mg_table *table, pair_list *found)
{
    if (!mg_names_an_id(mg_heading(table, 0)) || !all_distinct(table, 0))
        return;
    for (int column = 1; column < table->header.count; column++)
        if (mg_names_a_reference(mg_heading(table, column)) && shared(table, (ends){0, column}) > 0)
            add_pair(found, (ends){0, column});
}

/* In source,sender,receiver, the receiver's partner is not the source. Columns with the usual
 * names are kept if they share values. */
static ends prefer_a_pair(const mg_table *table, ends usual)
{
    if (shared(table, usual) > 0)
        return usual;
    const bool paired = mg_pair_headings(mg_heading(table, usual.source),
                                         mg_heading(table, usual.target)) != MG_UNPAIRED;
    const pair_list named = find_named_pairs(table, MG_PAIRED_BY_WORD);
    for (int i = 0; i < named.count; i++)
        if (in_common(usual, named.pairs[i]) == 1 && (!paired || shared(table, named.pairs[i]) > 0))
            return named.pairs[i];
    return usual;
}

/* "from" and "to", or "start" and "end", may be when an edge held rather than its ends. */
static bool find_usual_ends(const mg_table *table, ends *usual)
{
    const pair_list plain = find_named_pairs(table, MG_PAIRED_PLAINLY);
    if (plain.count > 0) {
        *usual = plain.pairs[0];
        return true;
    }
    *usual = (ends){mg_find_usual_column(&table->header, MG_SOURCE),
                    mg_find_usual_column(&table->header, MG_TARGET)};
    if (usual->source < 0 || usual->target < 0)
        return false;
    *usual = prefer_a_pair(table, *usual);
    const mg_text name = table->header.fields[usual->source];
    if (table->header.count < 4 || !mg_text_among(name, " start from "))
        return true;
    return !mg_holds_dates(mg_values(table, usual->source)) &&
           find_named_pairs(table, MG_PAIRED_LOOSELY).count <= 1;
}

/* The two columns that can be ends and share the most values. Numbers meet by chance, so if
 * `text_only` they do not count. Returns how many they share. */
static int find_sharing_pair(const mg_table *table, bool text_only, ends *best)
{
    int most = 0;
    for (int a = 0; a < table->profile.count; a++)
        for (int b = a + 1; b < table->profile.count; b++) {
            const ends pair = {a, b};
            const bool varied = mg_values(table, a)->distinct + mg_values(table, b)->distinct > 4 ||
                                (all_distinct(table, a) && all_distinct(table, b));
            if (!varied || (text_only && !both_text(table, pair)) || !can_be_ends(table, pair))
                continue;
            const int count = shared(table, pair);
            if (count > most) {
                most = count;
                *best = pair;
            }
        }
    return most;
}

static bool refuse(const mg_table *table, const char *cause, const pair_list *choices)
{
    char advice[480] = "say which columns are the ends of an edge with ";
    for (int i = 0; i < choices->count; i++) {
        mg_add_text(advice, sizeof advice, i ? " or " : "");
        mg_suggest_columns(table, choices->pairs[i].source, choices->pairs[i].target, advice,
                           sizeof advice);
    }
    if (choices->count == 0)
        mg_add_text(advice, sizeof advice, "--columns SOURCE,TARGET%s",
                    table->load->options.weights ? ",WEIGHT" : "");
    const ends first = first_two(table);
    mg_add_text(advice, sizeof advice, " (or ");
    mg_suggest_columns(table, first.source, first.target, advice, sizeof advice);
    mg_add_text(advice, sizeof advice, " if those are meant after all)");
    return mg_refuse_columns(table, cause, advice);
}

/* One of the first two columns cannot be vertices, and no names show which are. */
static bool replace_first_two(const mg_table *table, ends first)
{
    const int culprit = other_use(table, first.source) ? first.source : first.target;
    int usable[2] = {0, 0}, count = 0;
    for (int column = 0; column < table->profile.count; column++)
        if (!other_use(table, column) && count++ < 2)
            usable[count - 1] = column;
    /* Categories and events can be vertices too, if the other columns make no better pair. */
    const mg_text name = mg_heading(table, culprit);
    const bool unlike = count == 2 && mg_holds_text(mg_values(table, usable[0])) &&
                        !mg_holds_text(mg_values(table, usable[1]));
    if ((count < 2 && mg_names_a_category(name)) ||
        (unlike && both_text(table, first) &&
         (mg_names_a_category(name) || mg_names_an_event(name)) && !mg_names_a_time(name)))
        return use(table, first);

    pair_list choices = {.pairs = {{usable[0], usable[1]}}};
    choices.count = count == 2 || find_sharing_pair(table, true, &choices.pairs[0]) > 0;
    if (count == 2 && table->layout->header_width > 0 && both_text(table, choices.pairs[0]) &&
        shared(table, choices.pairs[0]) > 0)
        return use(table, choices.pairs[0]);
    char cause[128] = "column ";
    mg_name_column(table, culprit, cause, sizeof cause);
    mg_add_text(cause, sizeof cause, " looks like %s, not a vertex", other_use(table, culprit));
    return refuse(table, cause, &choices);
}

/* "a pp b": the second column has a few words, which are not vertices, and the third has vertices.
 */
static bool has_relation_between(const mg_table *table, int first)
{
    const mg_column_profile *middle = mg_values(table, first + 1),
                            *last = mg_values(table, first + 2);
    if (!mg_holds_text(middle) || mg_holds_text(mg_values(table, first)) != mg_holds_text(last) ||
        other_use(table, first + 2) || mg_is_dictionary(mg_field(&table->first, first + 2)))
        return false;
    if (mg_text_among(mg_field(&table->first, first + 1),
                      " pp pd to knows follows likes interacts interactswith "))
        return true;
    if (shared(table, (ends){first, first + 2}) > 0)
        return mg_holds_text(last) || middle->distinct < last->distinct;
    return table->layout->header_width == 0 && mg_holds_text(last) &&
           8 * middle->distinct <= last->distinct;
}

static bool refuse_relation(const mg_table *table, int first)
{
    static const char cause[] =
        "the second column looks like a relation between the first and the third";
    if (table->layout->header_width == 0 && table->profile.narrowest < table->profile.widest)
        return mg_refuse_columns(
            table, cause, "if rows are 'SOURCE RELATION TARGET...', give --input-format sif");
    return refuse(table, cause, &(pair_list){1, {{first, first + 2}}});
}

static void warn_of_other_ends(const mg_table *table, ends other)
{
    char flag[160] = "";
    mg_suggest_columns(table, other.source, other.target, flag, sizeof flag);
    mg_load_warn(
        table->load,
        "the first two columns were read as the ends of the edges, but others look more like them: "
        "if so, give %s",
        flag);
}

/* Whether two columns are as alike as the ends of edges. Among thousands of numbers a few meet by
 * chance, and a column of ratings or labels has far fewer values than one of vertices. */
static bool look_like_ends(const mg_table *table, ends pair)
{
    const int sources = mg_values(table, pair.source)->distinct,
              targets = mg_values(table, pair.target)->distinct;
    return can_be_ends(table, pair) && table->profile.rows > 1 && 2 * targets >= sources &&
           pair.target != mg_find_usual_column(&table->header, MG_WEIGHT) &&
           (both_text(table, pair) || 4 * shared(table, pair) >= sources);
}

/* Whether a column could number or date the rows. `apart` says that the next has none of its
 * values. */
static bool runs_with_the_rows(const mg_table *table, int column, bool apart)
{
    const mg_column_profile *values = mg_values(table, column),
                            *next = mg_values(table, column + 1);
    if (!apart)
        return values->consecutive && !next->consecutive &&
               table->profile.rows > next->greatest + 1 && table->profile.rows >= 4;
    if (values->ascending && mg_holds_timestamps(values) && !mg_holds_timestamps(next))
        return true;
    if (mg_holds_text(next))
        return values->consecutive ||
               (all_distinct(table, column) && mg_names_an_id(mg_heading(table, column)));
    return values->ascending && table->profile.rows >= 4;
}

/* Nothing is wrong with the first two columns, but they may still have less in common than others.
 */
static bool check_first_two(const mg_table *table, ends first)
{
    const int left = first.source < first.target ? first.source : first.target;
    const mg_column_profile *leading = mg_values(table, left);
    const ends next = {left + 1, left + 2};
    const bool apart = shared(table, first) == 0;
    ends other;
    if (apart && has_relation_between(table, left))
        return refuse_relation(table, left);
    if (apart && find_sharing_pair(table, true, &other) > 0) {
        if (in_common(first, other) > 0 || all_distinct(table, left) || leading->ascending)
            return refuse(table, "the first two columns have no value in common, and others have",
                          &(pair_list){1, {other}});
        warn_of_other_ends(table, other);
    } else if (look_like_ends(table, next) && runs_with_the_rows(table, left, apart)) {
        /* A column that is merely in order may be the sources of a sorted list. */
        const bool certain = leading->consecutive || mg_holds_timestamps(leading);
        if (apart && (both_text(table, next) || (certain && table->layout->header_width > 0)))
            return refuse(table, "the first column looks like the rows' ids or times",
                          &(pair_list){1, {next}});
        warn_of_other_ends(table, next);
    } else if (leading->distinct == 1 && !mg_holds_text(mg_values(table, left + 1)) &&
               can_be_ends(table, next) && mg_text_among(mg_field(&table->first, left), " a e ") &&
               table->profile.rows > 1) {
        return refuse(table, "the first column looks like DIMACS's mark of an edge",
                      &(pair_list){1, {next}});
    }
    return use(table, first);
}

bool mg_choose_ends(const mg_table *table)
{
    ends usual;
    if (find_usual_ends(table, &usual))
        return use(table, usual);
    if (table->layout->direction_rule == MG_BY_ARROW)
        return use(table, (ends){0, 2});
    const ends first = first_two(table);
    if (table->layout->claims.dialect || count_columns(table) < 3 ||
        mg_is_dictionary(mg_field(&table->first, 2)))
        return use(table, first);

    /* Two columns of dates or fractions that share values are vertices after all. */
    const bool overlap = shared(table, first) > 0;
    const char *source_use = other_use(table, first.source),
               *target_use = other_use(table, first.target);
    const bool alike = overlap && source_use && source_use == target_use;
    const bool sound = !source_use && !target_use;
    if (sound && overlap && both_text(table, first))
        return use(table, first);

    pair_list named = find_named_pairs(table, MG_PAIRED_LOOSELY);
    if (!overlap)
        find_references(table, &named);
    for (int i = 0; i < named.count; i++)
        if (in_common(first, named.pairs[i]) == 2 &&
            !mg_text_among(mg_heading(table, first.source), " start from "))
            return use(table, first);
    if (named.count == 1 && (!sound || in_common(first, named.pairs[0]) > overlap))
        return use(table, named.pairs[0]);
    if (named.count > 0)
        return refuse(table,
                      named.count > 1
                          ? "several pairs of columns could be the ends"
                          : "the names of the columns suggest other ends than the first two",
                      &named);
    if (sound)
        return check_first_two(table, first);
    ends other;
    return alike && !find_sharing_pair(table, true, &other) ? use(table, first)
                                                            : replace_first_two(table, first);
}
