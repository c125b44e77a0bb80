#include "headings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const USUAL_NAMES[] = {
    [MG_SOURCE] = " source src from sourceid srcid fromid sourcenode srcnode fromnode fromnodeid "
                  "sourcenodeid sourcevertex fromvertex start startid startnode origin sender "
                  "node1 nodea vertex1 id1 initnode ",
    [MG_TARGET] = " target dst dest to targetid dstid destid toid targetnode dstnode tonode "
                  "tonodeid targetnodeid targetvertex tovertex end endid endnode destination "
                  "destinationid receiver recipient node2 nodeb vertex2 id2 termnode ",
    [MG_WEIGHT] = " weight weights edgeweight wgt wt w "};

static const char *const PLAIN_NAMES[] = {" source src from ", " target dst to ", " weight "};

/* Without the type that Neo4j puts after a name, as in "weight:float". */
static mg_text without_type(mg_text name)
{
    const char *colon = name.size > 0 ? memchr(name.start + 1, ':', name.size - 1) : NULL;
    const size_t size = colon ? (size_t)(colon - name.start) : name.size;
    return colon && mg_text_among(mg_text_after(name, size), " int long float double short string ")
               ? (mg_text){name.start, size}
               : name;
}

/* "start" and "end" also name times, so the plain names win. */
int mg_find_usual_column(const mg_row *header, int role)
{
    for (int pass = 0; pass < 2; pass++)
        for (int column = 0; column < header->count; column++)
            if (mg_text_among(without_type(header->fields[column]),
                              pass ? USUAL_NAMES[role] : PLAIN_NAMES[role]))
                return column;
    return MG_NO_COLUMN;
}

int mg_find_named_column(const mg_row *header, mg_text name)
{
    for (int column = 0; column < header->count; column++)
        if (header->fields[column].size == name.size &&
            strncasecmp(header->fields[column].start, name.start, name.size) == 0)
            return column;
    return MG_NO_COLUMN;
}

enum { MAX_NAME = 64 };

/* The letters and digits, in lower case. */
static void squeeze(mg_text name, char squeezed[MAX_NAME])
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size + 1 < MAX_NAME; i++)
        if (isalnum((unsigned char)name.start[i]) || (unsigned char)name.start[i] > 127)
            squeezed[size++] = (char)tolower((unsigned char)name.start[i]);
    squeezed[size] = '\0';
}

/* Whether replacing one `old` in `a` by `new` gives `b`. */
static bool differ_by(const char *a, const char *b, const char *old, const char *new)
{
    for (const char *at = strstr(a, old); at; at = strstr(at + 1, old)) {
        const size_t before = (size_t)(at - a);
        if (strncmp(a, b, before) == 0 && strncmp(b + before, new, strlen(new)) == 0 &&
            strcmp(at + strlen(old), b + before + strlen(new)) == 0)
            return true;
    }
    return false;
}

static bool has_part(mg_text name, const char *part)
{
    return memmem(name.start, name.size, part, strlen(part)) != NULL;
}

mg_pairing mg_pair_headings(mg_text source, mg_text target)
{
    static const char *const words[][2] = {/* The plain ones come first. */
                                           {"source", "target"},
                                           {"src", "dst"},
                                           {"from", "to"},
                                           {"source", "destination"},
                                           {"source", "dest"},
                                           {"src", "dest"},
                                           {"src", "tgt"},
                                           {"src", "trg"},
                                           {"start", "end"},
                                           {"start", "stop"},
                                           {"origin", "destination"},
                                           {"origin", "dest"},
                                           {"orig", "dest"},
                                           {"init", "term"},
                                           {"sender", "receiver"},
                                           {"sender", "recipient"},
                                           {"payer", "payee"},
                                           {"caller", "callee"},
                                           {"follower", "followee"},
                                           {"follower", "followed"},
                                           {"citing", "cited"},
                                           {"subject", "object"},
                                           {"departure", "arrival"},
                                           {"pickup", "dropoff"},
                                           {"pulocation", "dolocation"},
                                           {"exporter", "importer"}};
    static const char *const undirected[][2] = {{"1", "2"},
                                                {"a", "b"},
                                                {"i", "j"},
                                                {"u", "v"},
                                                {"left", "right"},
                                                {"parent", "child"},
                                                {"head", "tail"},
                                                {"home", "away"},
                                                {"winner", "loser"},
                                                {"buyer", "seller"},
                                                {"lender", "borrower"}};
    if (has_part(source, ":START_ID") && has_part(target, ":END_ID"))
        return MG_PAIRED_PLAINLY;
    char a[MAX_NAME], b[MAX_NAME];
    squeeze(source, a);
    squeeze(target, b);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (differ_by(a, b, words[i][0], words[i][1]))
            return i < 3 && strcmp(a, words[i][0]) == 0 ? MG_PAIRED_PLAINLY : MG_PAIRED_BY_WORD;
    for (size_t i = 0; i < sizeof undirected / sizeof *undirected; i++)
        if (differ_by(a, b, undirected[i][0], undirected[i][1]))
            return MG_PAIRED_LOOSELY;
    return MG_UNPAIRED;
}

mg_text mg_id_space(mg_text name)
{
    const char *open = memmem(name.start, name.size, "_ID(", 4);
    if (!open || !mg_text_ends(name, ")"))
        return mg_text_of("");
    return (mg_text){open + 4, name.size - (size_t)(open - name.start) - 5};
}

/* Takes the first word off *rest. Words end at punctuation, at digits, and as in camelCase. */
static bool take_word(mg_text *rest, mg_text *word)
{
    while (rest->size > 0 && !isalpha((unsigned char)*rest->start))
        *rest = mg_text_after(*rest, 1);
    size_t size = 0;
    while (size < rest->size && isalpha((unsigned char)rest->start[size]) &&
           !(size > 0 && isupper((unsigned char)rest->start[size]) &&
             islower((unsigned char)rest->start[size - 1])))
        size++;
    *word = (mg_text){rest->start, size};
    *rest = mg_text_after(*rest, size);
    return size > 0;
}

static bool has_word(mg_text name, const char *words)
{
    for (mg_text word; take_word(&name, &word);)
        if (mg_text_among(word, words))
            return true;
    return false;
}

static bool last_word_is(mg_text name, const char *words)
{
    name = without_type(name);
    mg_text last = {"", 0};
    for (mg_text word; take_word(&name, &word);)
        last = word;
    return mg_text_among(last, words);
}

bool mg_names_a_time(mg_text name)
{
    return last_word_is(
               name, " time date timestamp datetime year month week day hour ts epoch created "
                     "when at starttime stoptime endtime startdate enddate unixtime timestep ") ||
           has_word(name, " date timestamp datetime ");
}

bool mg_names_a_length(mg_text name)
{
    return mg_text_among(without_type(name), " cost distance dist length value rating ");
}

bool mg_names_a_quantity(mg_text name)
{
    return last_word_is(
        name, " weight cost distance dist length value rating capacity amount price count "
              "score duration lat latitude lon lng longitude km miles meters metres minutes "
              "seconds hours ");
}

bool mg_names_a_category(mg_text name)
{
    return last_word_is(name, " type label relation relationship interaction predicate role kind "
                              "category class status action line route layer key ");
}

bool mg_names_an_id(mg_text name)
{
    return last_word_is(name, " id code index idx uuid ") ||
           (mg_text_ends(name, "id") && !last_word_is(name, " paid bid "));
}

bool mg_names_a_row_number(mg_text name)
{
    return mg_text_among(name, "  id index idx row no edge edgeid unnamed0 unnamed01 level0 ");
}

bool mg_names_an_event(mg_text name)
{
    return has_word(name,
                    " trip ride txn tx transaction transfer payment edge link row record event "
                    "message msg call flight tripid linkid rowid recordid ");
}

bool mg_names_a_reference(mg_text name)
{
    return has_word(
        name, " parent manager boss supervisor reports reply next previous parentid managerid ");
}

bool mg_names_an_item(mg_text name)
{
    return has_word(
        name, " item movie film product book song track artist paper itemid movieid productid ");
}
