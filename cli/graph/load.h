/* load.h: the state of one read, and the stages that work on it.
 *
 *   bytes -> lines -> rows of fields -> a format's reader -> edges and ids -> CSR
 *
 * No stage returns an error. mg_refuse_at records it and jumps back to mg_load_run, which frees
 * everything, since all memory comes from mg_resize and every handle lies in the mg_load. */
#ifndef MG_GRAPH_LOAD_H
#define MG_GRAPH_LOAD_H

#include "graph.h"
#include "progress.h"
#include "text.h"

#include <iconv.h>
#include <math.h>
#include <setjmp.h>
#include <sys/param.h>

/* The format and the columns are told from the first MG_TOP_ROWS rows. */
enum { MG_TOP_ROWS = 32, MG_MAX_BLOCKS = 256 };

/* The zeros after a line buffer or a copy, which let mg_split read them a word at a time. */
enum { MG_PADDING = 8 };

typedef enum { MG_DATA_LINE, MG_COMMENT_LINE, MG_EMPTY_LINE } mg_line_kind;

typedef struct {
    mg_text line;
    size_t number;   /* of the line, from 1; in load->top, of the row's last line */
    mg_text *fields; /* trimmed and unquoted; a doubled quote stays doubled */
    size_t capacity;
    int count, width; /* of fields: without the empty ones at the end, and with them */
    bool open_quote;  /* the line ends inside quotes */
    bool stray_quote; /* text follows a closing quote */
} mg_row;

/* A weight. It is whole if the two members are equal, and absent if `real` is NaN. */
typedef struct {
    double real;
    int64_t integer;
} mg_number;

#define MG_NO_WEIGHT ((mg_number){NAN, 0})

typedef union {
    double real;
    int64_t integer;
} mg_value;

typedef struct {
    size_t count, capacity;
    uint32_t *ends;    /* the source and the target of each edge in turn */
    mg_value *weights; /* NULL until an edge has one */
    bool real;         /* which member of the weights is set */
    bool undirected;   /* each edge stands for its reverse too */
    bool *two_way;     /* or only those marked here do */
    size_t two_way_size, two_way_count;
    bool symmetric; /* the reverse of each edge is among the edges */
    bool drop_loops;
} mg_edges;

typedef struct {
    mg_graph_options options; /* with threads and memory filled in */
    mg_graph_summary summary;
    mg_progress progress;
    char name[700];   /* of the input, in errors */
    const char *hint; /* ends any error; or NULL */
    mg_graph_error *error;
    jmp_buf *escape;
    void *blocks[MG_MAX_BLOCKS]; /* all memory */

    struct {
        FILE *stream, *copy; /* the second only while it is being made from a pipe */
        size_t size;         /* 0 if it is unknown */
        off_t origin;        /* negative for a pipe */
        bool on_disk;        /* other files may lie beside it */
        mg_text name;        /* its path, or that in the archive, without a suffix such as .gz */
        struct mg_source *source; /* the top layer of bytes */
        char *members;            /* the paths in an archive, each ending in a zero */
        size_t members_size;
    } file;

    struct {
        char *text; /* UTF-8, ending in a zero */
        size_t capacity, begin, end, number;
        bool finished;     /* nothing follows `end` */
        bool unterminated; /* the current line has no line end */
        bool has_cr;       /* otherwise a quicker search finds the line ends */
        bool allow_long;   /* a line may list every vertex */
        iconv_t converter; /* NULL for UTF-8 */
        char *raw;         /* bytes that wait for it */
        size_t raw_size;
    } lines;

    mg_row row;                  /* the current one */
    mg_text start;               /* a copy of the whole lines in the first megabyte */
    mg_row top[MG_TOP_ROWS + 2]; /* the first rows of data in it, and then empty ones */
    int top_count;
    char separator; /* of their fields; ' ' stands for any blanks */

    /* What the file says of itself. */
    struct {
        size_t vertices, entries, line; /* the last gives the other two */
        size_t seen;                    /* entries so far */
        bool konect, tntp, bipartite;
        bool events;     /* KONECT's rows add and remove edges */
        mg_text comment; /* the last one above the rows, which may name the columns */
    } declared;

    /* What the weights have shown of the point and of the comma. */
    struct {
        size_t proof; /* the first line that only this decimal mark explains */
        size_t doubt; /* the first line like 1.234, where it may group thousands instead */
        char example[16];
    } marks[2];

    mg_edges edges;
    struct mg_ids *ids; /* NULL unless there are some that have not been numbered */
    mg_graph graph;
} mg_load;

/* load.c: errors, memory, limits and threads. */

typedef void mg_stage(mg_load *load, void *context);

/* Runs the stage on a new load. False if it was refused. */
bool mg_load_run(const char *name, const mg_graph_options *options, mg_graph_error *error,
                 mg_stage *stage, void *context);

/* Catches a refusal, where a jump would skip a clean-up. Pass it on by refusing again. */
bool mg_load_try(mg_load *load, mg_stage *stage, void *context);

/* Ends the load. Line 0 means the input as a whole. The first error is the one that is kept. */
_Noreturn void mg_refuse_at(mg_load *load, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define MG_REFUSE(load, ...) mg_refuse_at(load, (load)->row.number, __VA_ARGS__)

void mg_load_warn(mg_load *load, const char *text);

/* realloc and calloc, for memory that the load owns until mg_disown returns it. */
void *mg_resize(mg_load *load, void *block, size_t bytes);
void *mg_zeroed(mg_load *load, size_t bytes);
void *mg_disown(mg_load *load, void *block);

/* Makes room for `count` items of `size` bytes. New ones are zero. */
void *mg_grow(mg_load *load, void *items, size_t *capacity, size_t count, size_t size);

/* A padded copy, in `block` unless that is NULL. */
char *mg_copy_text(mg_load *load, char *block, mg_text text);

/* Refuses a graph that is beyond the stated limits or cannot fit in memory. */
void mg_check_size(mg_load *load, size_t line, size_t vertices, size_t edges);

/* Whether weights of this origin are to be read. */
bool mg_wants_weights(mg_load *load, mg_weight_origin origin);

/* Shows done / total, or done in megabytes if total is 0. The caller may cancel the load here. */
void mg_load_progress(mg_load *load, const char *stage, size_t done, size_t total);

/* Runs work(context, i), which may not refuse, for each i below count, on the load's threads. */
void mg_load_parallel(mg_load *load, const char *stage, size_t count,
                      void (*work)(void *context, size_t i), void *context);

/* source.c: bytes, through any compression and archive. */

void mg_open_source(mg_load *load); /* from the start of file.stream */
void mg_close_source(mg_load *load);
void mg_decompress(mg_load *load);                           /* if what comes next is compressed */
bool mg_is_archive(mg_load *load);                           /* whether it is a zip or tar */
const char *mg_next_member(mg_load *load);                   /* its path; NULL at the end */
mg_text mg_first_bytes(mg_load *load);                       /* without taking them */
size_t mg_read_bytes(mg_load *load, char *out, size_t size); /* fewer only at the end */

/* trailers.c: whether a compressed stream is whole. */

enum { MG_MAX_TRAILERS = 1 << 13 };

/* Starts zeroed, but for `gzip`. A gzip trailer is 8 bytes: length << 32 | CRC-32. */
typedef struct {
    bool gzip;
    uint64_t seen, last_nonzero; /* counts of input bytes: all, and up to the last that is not 0 */
    uint64_t window[2], tail;    /* the last 16 bytes, and the last 8 up to last_nonzero */
    uint32_t crc, length;        /* of the output since the last trailer that matched */
    size_t count;
    uint64_t pending[MG_MAX_TRAILERS]; /* what stood before each apparent gzip header */
} mg_trailers;

void mg_trailers_see_input(mg_trailers *check, const char *bytes, size_t size);
void mg_trailers_see_output(mg_trailers *check, const char *bytes, size_t size);

/* Call when all has been seen. `consumed` is how much of the input the decompressor used. */
bool mg_trailers_agree(mg_trailers *check, uint64_t consumed);

/* file.c: opens a path, or standard input for "-"; or else, if `bytes` is not NULL, those. */
void mg_open_file(mg_load *load, const char *path, const void *bytes, size_t size);
void mg_close_file(mg_load *load);

/* Goes on to a file that lies beside the first, on disk or in its archive. False if none does. */
bool mg_open_beside(mg_load *load, const char *path);

/* foreign.c: refuses a format that is not read, by its first bytes, first row or member. */
typedef enum { MG_BY_BYTES, MG_BY_ROW, MG_BY_MEMBER } mg_evidence;
void mg_check_not_foreign(mg_load *load, mg_evidence kind, mg_text text);

/* lines.c: sets load->row.line, which is valid until the next call. False at the end. */
void mg_open_lines(mg_load *load);
bool mg_next_line(mg_load *load);
bool mg_extend_line(mg_load *load); /* by the next, because it ends inside quotes */

/* rows.c: fields. mg_split takes part of a line, of load->start, or of a copy. */

mg_line_kind mg_kind_of(mg_text line);
void mg_split(mg_load *load, mg_row *row, mg_text line, char separator);
bool mg_next_row(mg_load *load, char separator); /* skips comments and empty rows */
void mg_read_top(mg_load *load);                 /* fills load->top, without taking any line */
void mg_check_quotes(mg_load *load);             /* of the current row */

/* `open` says whether the first `from` bytes of the line do. */
bool mg_ends_in_quotes(mg_text line, size_t from, bool open, const char *separators);

/* Empty if the row has no such column. */
static inline mg_text mg_field(const mg_row *row, int column)
{
    return column >= 0 && column < row->count ? row->fields[column] : (mg_text){"", 0};
}

/* NetworkX writes an edge's attributes as a Python dictionary, such as {'weight': 3}. */
bool mg_is_dictionary(mg_text field);
bool mg_find_attribute(mg_text dictionary, mg_text key, mg_text *value);

/* numbers.c: ids and weights as programs and spreadsheets write them. */

bool mg_is_number(mg_text text);                         /* under either decimal mark */
uint64_t mg_parse_spelt_id(mg_load *load, mg_text text); /* such as 12.0 or 1e+05 */
mg_number mg_parse_number(mg_load *load, mg_text text);
mg_number mg_parse_weight(mg_load *load, mg_text text); /* only if weights are wanted */
void mg_settle_decimals(mg_load *load);                 /* after the last number */

static inline uint64_t mg_parse_id(mg_load *load, mg_text text)
{
    uint64_t id;
    return mg_parse_digits(text, &id) ? id : mg_parse_spelt_id(load, text);
}

/* declared.c: what a file says of its size and kind. */

void mg_read_comments(mg_load *load); /* those above the rows; takes no line */
size_t mg_parse_count(mg_load *load, int column, const char *what);
void mg_declare(mg_load *load, size_t vertices, size_t entries); /* which are numbered from 1 */
uint32_t mg_parse_vertex(mg_load *load, int column);             /* and counts it from 0 */
void mg_count_entry(mg_load *load, int least_fields, int most_fields);
void mg_check_complete(mg_load *load);

/* edges.c and csr.c: edges between numbered vertices. */

void mg_add_edge(mg_load *load, uint32_t source, uint32_t target, mg_number weight);
void mg_mark_two_way(mg_load *load); /* the edge that was added last */
void mg_map_ends(mg_load *load, const uint32_t *sources, const uint32_t *targets);
void mg_build_csr(mg_load *load);

/* ids.c: edges between ids. Until they are numbered, a token stands for each. */

/* Settles whether ids are names, unless that is done. Otherwise the first edge settles it. */
struct mg_ids *mg_begin_ids(mg_load *load, bool named);
void mg_add_edge_by_id(mg_load *load, mg_text source, mg_text target, mg_number weight);
void mg_add_vertex_by_id(mg_load *load, mg_text id);

/* The token, never 0, of the name PREFIX + LABEL. An empty label stands for `number`. */
uint32_t mg_add_label(mg_load *load, const char *prefix, mg_text label, uint64_t number);

/* Gives the graph its size and sorted ids, and replaces these tokens by their vertices. */
void mg_number_ids(mg_load *load, uint32_t *tokens, size_t count);

/* names.c: rewrites a field as a name. A doubled quote becomes one; unless `exact`, a no-break
 * space becomes a space and what has no width is dropped. */
void mg_clean_name(char *name, bool exact);

/* Refuses names, each ending in a zero, that are not UTF-8 or that spell accents in two ways. */
void mg_check_names(mg_load *load, char *text, size_t size);

/* Turns numbered vertices back into labels: prefixes[0] + ID as a source, prefixes[1] + ID as a
 * target. */
void mg_rename_vertices(mg_load *load, const char *const prefixes[2]);

/* The formats. A recogniser looks at the start of the file. A reader adds all the edges, and gives
 * the graph its size and ids. */

typedef bool mg_recogniser(mg_load *load);
typedef void mg_reader(mg_load *load);

mg_recogniser mg_is_matrix_market, mg_is_dimacs, mg_is_pajek, mg_is_lists, mg_is_labelled_matrix;
mg_reader mg_read_edge_list, mg_read_matrix_market, mg_read_dimacs, mg_read_metis, mg_read_pajek,
    mg_read_lists, mg_read_sif, mg_read_matrix, mg_read_edge_index;

/* generate.c: makes the whole graph. False if the argument names no generator. */
bool mg_generate(mg_load *load, const char *argument);

/* datasets/demo.csv, which the build embeds. */
extern const unsigned char mg_demo_bytes[];
extern const size_t mg_demo_size;

#endif
