#include "file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_archive(mg_source *source)
{
    return mg_source_packing(source) == MG_ZIP || mg_source_packing(source) == MG_TAR;
}

static bool read_start(mg_file *file, const char *name)
{
    if (is_archive(file->source))
        return MG_REFUSE(file->load, 0, "'%s' is an archive inside an archive: unpack it first",
                         name);
    if (!mg_lines_open(&file->lines, file->load, file->source))
        return false;
    file->name = mg_without_compression(mg_text_of(name));
    file->start = mg_lines_peek(&file->lines);
    file->complete = file->lines.finished;
    return !file->load->failed;
}

static bool open_storage(mg_file *file, mg_storage storage, const char *name)
{
    const off_t start = storage.file ? ftello(storage.file) : 0;
    if (!mg_source_open(&file->source, file->load, storage))
        return false;
    if (!is_archive(file->source))
        return read_start(file, name);

    file->on_disk = false;
    file->archive = (mg_archive){.load = file->load, .storage = storage, .start = start};
    const char *member = mg_archive_choose(&file->archive, &file->source);
    mg_source_close(file->source);
    file->source = NULL;
    return member && mg_archive_open(&file->archive, member, &file->source) &&
           read_start(file, member);
}

static bool open_stream(mg_file *file, FILE *stream, const char *name)
{
    mg_storage storage = {.file = stream};
    struct stat status;
    if (fstat(fileno(stream), &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return MG_REFUSE(file->load, 0, "this is a directory, not a graph file");
        if (S_ISREG(status.st_mode))
            storage.size = (uint64_t)status.st_size;
    }
    return open_storage(file, storage, name);
}

bool mg_file_open(mg_file *file, mg_load *load, bool piped)
{
    *file = (mg_file){.load = load, .on_disk = !piped};
    if (piped)
        return open_stream(file, stdin, "");
    file->opened = fopen(load->name, "rbe");
    if (!file->opened)
        return MG_REFUSE(
            load, 0, "%s%s", strerror(errno),
            strchr(load->name, ':') ? " (the generators are kron, dkron, urand and road)" : "");
    return open_stream(file, file->opened, load->name);
}

bool mg_file_open_memory(mg_file *file, mg_load *load, const void *bytes, size_t size)
{
    *file = (mg_file){.load = load};
    return open_storage(file, (mg_storage){.memory = bytes, .size = size}, load->name);
}

bool mg_file_open_beside(mg_file *file, const mg_file *other, const char *path)
{
    *file = (mg_file){.load = other->load};
    if (!other->on_disk)
        return mg_archive_has(&other->archive, path) &&
               mg_archive_open(&other->archive, path, &file->source) && read_start(file, path);
    file->opened = fopen(path, "rbe");
    if (!file->opened && errno != ENOENT)
        mg_load_error(file->load, 0, "%s", strerror(errno));
    return file->opened && open_stream(file, file->opened, path);
}

void mg_file_close(mg_file *file)
{
    mg_lines_close(&file->lines);
    mg_source_close(file->source);
    mg_archive_free(&file->archive);
    if (file->opened)
        fclose(file->opened);
}
