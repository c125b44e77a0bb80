/* file.c: opens a graph file, or finds the graph among the members of an archive by their paths. */
#include "load.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MEMBERS = 1 << 16, MAX_PATH = 4096, MEMBERS_SHOWN = 8 };

/* How likely a member is to be the graph. */
typedef enum { NEVER, UNLIKELY, POSSIBLE, LIKELY, CERTAIN } likelihood;

static mg_text without_compression(const char *path)
{
    const mg_text text = mg_text_of(path);
    return mg_match(text, "*.gz|*.bz2|*.xz|*.zst") ? mg_between(path, strrchr(path, '.')) : text;
}

static likelihood judge(const mg_load *load, const char *member)
{
    const char *wanted = load->options.member;
    if (wanted && strcmp(member, wanted) == 0)
        return CERTAIN;
    if (wanted)
        return mg_same(mg_after_last(mg_text_of(member), '/'), mg_text_of(wanted)) ? LIKELY : NEVER;
    const mg_text path = without_compression(member), name = mg_after_last(path, '/');
    const mg_text extension = mg_after_last(name, '.'),
                  stem = mg_between(name.start, extension.start);
    if (mg_match(name, ".*") || mg_match(path, "__MACOSX/*"))
        return NEVER;
    /* The SuiteSparse Matrix Collection keeps NAME/NAME.mtx beside coordinates and the like. */
    if (name.size < path.size && mg_match(name, "*.mtx") &&
        mg_same(mg_after_last(mg_between(path.start, name.start - 1), '/'),
                (mg_text){stem.start, stem.size - 1}))
        return CERTAIN;
    if (mg_match(name, "readme*|licen*|meta.*|ent.*") || mg_match_letters(stem, "nodes|vertices") ||
        mg_match(extension, "md|html|htm|pdf|png|jpg|bib|v|properties"))
        return UNLIKELY;
    const bool likely = mg_match(name, "out.*") || /* KONECT's */
                        mg_match_letters(mg_after_last(stem, '_'), "edges|edgelist|links") ||
                        mg_match(extension, "mtx|edges|edgelist|el|e|gr|graph|net|adjlist|sif");
    return likely ? LIKELY : POSSIBLE;
}

/* The path that follows `member` in the list, or the first for NULL. NULL at the end. */
static const char *next_listed(const mg_load *load, const char *member)
{
    const size_t at = member ? (size_t)(member - load->file.members) + strlen(member) + 1 : 0;
    return at < load->file.members_size ? load->file.members + at : NULL;
}

static void list_members(mg_load *load)
{
    size_t count = 0, capacity = 0;
    for (const char *member; (member = mg_next_member(load));) {
        const size_t at = load->file.members_size, size = strlen(member) + 1;
        mg_check_not_foreign(load, MG_BY_MEMBER, mg_text_of(member));
        if (++count > MAX_MEMBERS || size > MAX_PATH)
            mg_refuse_at(load, 0,
                         "the archive is beyond the limits of %d files and %d bytes a path",
                         MAX_MEMBERS, MAX_PATH);
        load->file.members = mg_grow(load, load->file.members, &capacity, at + size, 1);
        memcpy(load->file.members + at, member, size);
        load->file.members_size += size;
    }
}

/* The one that --member names, or the only likely one. */
static const char *choose_member(mg_load *load)
{
    likelihood best = NEVER;
    for (const char *member = NULL; (member = next_listed(load, member));)
        best = MAX(best, judge(load, member));
    const char *chosen = NULL;
    char list[640] = "";
    int found = 0;
    for (const char *member = NULL; (member = next_listed(load, member));)
        if (judge(load, member) == best && (!chosen || strcmp(member, chosen) != 0)) {
            chosen = member;
            if (found++ <= MEMBERS_SHOWN)
                mg_add_text(list, sizeof list, "%s%.120s", *list ? ", " : "",
                            found <= MEMBERS_SHOWN ? member : "and more");
        }
    if (!chosen)
        mg_refuse_at(load, 0, "the archive holds no file");
    if (load->options.member && best == NEVER)
        mg_refuse_at(load, 0, "the archive has no '%s'; it holds %s", load->options.member, list);
    if (found > 1 || best == NEVER)
        mg_refuse_at(load, 0, "choose the graph with --member NAME; the archive holds %s", list);
    return chosen;
}

/* Reads the archive again, up to the last member of this path: `tar -r` appends newer copies. */
static bool open_member(mg_load *load, const char *path)
{
    size_t position = 0, last = 0;
    for (const char *member = NULL; (member = next_listed(load, member)); position++)
        last = strcmp(member, path) == 0 ? position + 1 : last;
    if (last == 0)
        return false;
    mg_open_source(load);
    while (last-- > 0)
        if (!mg_next_member(load))
            mg_refuse_at(load, 0, "the archive changed while it was being read");
    mg_decompress(load);
    if (mg_is_archive(load))
        mg_refuse_at(load, 0, "'%s' is an archive inside an archive: unpack it first", path);
    mg_open_lines(load);
    return true;
}

static void set_stream(mg_load *load, FILE *stream)
{
    if (!stream)
        mg_refuse_at(load, 0, "%s", strerror(errno));
    mg_close_file(load);
    struct stat status;
    if (fstat(fileno(stream), &status) == 0) /* not for a stream in memory */
        load->file.size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    load->file.stream = stream;
    load->file.origin = ftello(stream);
    mg_open_source(load);
}

/* A pipe cannot be read twice, so an archive in one goes to an unnamed temporary file. */
static void replace_pipe(mg_load *load)
{
    FILE *copy = load->file.copy = tmpfile();
    char block[1 << 15];
    for (size_t size; copy && (size = mg_read_bytes(load, block, sizeof block)) > 0;)
        if (fwrite(block, 1, size, copy) < size)
            break;
    if (!copy || ferror(copy) || fseeko(copy, 0, SEEK_SET) != 0)
        mg_refuse_at(load, 0, "cannot keep a copy of the archive: %s", strerror(errno));
    load->file.copy = NULL;
    set_stream(load, copy);
}

void mg_open_file(mg_load *load, const char *path, const void *bytes, size_t size)
{
    load->file.on_disk = !bytes && strcmp(path, "-") != 0;
    load->file.name = without_compression(path);
    load->file.size = size;
    if (load->file.on_disk && strchr(path, ':') && access(path, F_OK) != 0)
        load->hint = " (the generators are kron, dkron, urand and road)";
    set_stream(load, bytes                ? fmemopen((void *)(uintptr_t)bytes, size, "rb")
                     : load->file.on_disk ? fopen(path, "rbe")
                                          : stdin);
    if (!mg_is_archive(load)) {
        mg_open_lines(load);
        return;
    }
    if (load->file.origin < 0)
        replace_pipe(load);
    list_members(load);
    const char *member = choose_member(load);
    load->file.on_disk = false;
    load->file.name = without_compression(member);
    open_member(load, member);
    snprintf(load->summary.member, sizeof load->summary.member, "%s", member);
    mg_make_printable(load->summary.member);
    mg_add_text(load->name, sizeof load->name, "(%s)", load->summary.member);
}

bool mg_open_beside(mg_load *load, const char *path)
{
    if (!load->file.on_disk)
        return open_member(load, path);
    if (access(path, F_OK) != 0)
        return false;
    set_stream(load, fopen(path, "rbe"));
    mg_open_lines(load);
    return true;
}

void mg_close_file(mg_load *load)
{
    mg_close_source(load);
    if (load->file.stream && load->file.stream != stdin)
        fclose(load->file.stream);
    if (load->file.copy)
        fclose(load->file.copy);
}
