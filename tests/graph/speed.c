/* speed.c: times mg_graph_load, from a cached file to sorted CSR, on random edges in several
 * formats. Prints the median of five loads, by the clock and by the CPU time of all threads. */
#include "graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { VERTICES = 1 << 20, EDGES = 6000000, RUNS = 5 };
typedef enum { DIMACS, MATRIX_MARKET, SNAP, CRLF, LARGE_IDS, NAMES, STYLES } style;

static void write_edge(FILE *out, style kind, uint64_t index)
{
    const uint64_t bits = mg_random_word(1, index);
    const uint64_t u = bits % VERTICES + 1, v = (bits >> 20) % VERTICES + 1, weight = bits >> 44;
    if (kind == DIMACS)
        fprintf(out, "a %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", u, v, weight % 10000 + 1);
    else if (kind == MATRIX_MARKET)
        fprintf(out, "%" PRIu64 " %" PRIu64 " 0.%05" PRIu64 "\n", u, v, weight % 100000);
    else if (kind == SNAP)
        fprintf(out, "%" PRIu64 "\t%" PRIu64 "\n", u, v);
    else if (kind == CRLF)
        fprintf(out, "%" PRIu64 ",%" PRIu64 ",0.%05" PRIu64 "\r\n", u, v, weight % 100000);
    else if (kind == LARGE_IDS)
        fprintf(out, "%" PRIu64 ",%" PRIu64 "\n", u * 953674, v * 953674);
    else
        fprintf(out, "user%" PRIu64 ",user%" PRIu64 "\n", u, v);
}

static void write_file(FILE *out, style kind)
{
    if (kind == DIMACS)
        fprintf(out, "p sp %d %d\n", VERTICES, EDGES);
    else if (kind == MATRIX_MARKET)
        fprintf(out, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", VERTICES,
                VERTICES, EDGES);
    else if (kind != SNAP)
        fputs(kind == CRLF ? "source,target,weight\r\n" : "source,target\n", out);
    for (uint64_t i = 0; i < EDGES; i++)
        write_edge(out, kind, i);
}

static double seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double median(double times[RUNS])
{
    for (int i = 1; i < RUNS; i++)
        for (int j = i; j > 0 && times[j] < times[j - 1]; j--) {
            const double later = times[j];
            times[j] = times[j - 1];
            times[j - 1] = later;
        }
    return times[RUNS / 2];
}

static bool time_loads(const char *title, FILE *file)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    double wall[RUNS], cpu[RUNS];
    for (int run = 0; run < RUNS; run++) {
        mg_graph graph;
        mg_graph_error error;
        const double began = seconds(CLOCK_MONOTONIC), used = seconds(CLOCK_PROCESS_CPUTIME_ID);
        if (!mg_graph_load(&graph, path, &(mg_graph_options){.weights = true}, &error)) {
            fprintf(stderr, "%s\n", error.text);
            return false;
        }
        wall[run] = seconds(CLOCK_MONOTONIC) - began;
        cpu[run] = seconds(CLOCK_PROCESS_CPUTIME_ID) - used;
        mg_graph_free(&graph);
    }
    const double megabytes = 1e-6 * (double)ftello(file);
    printf("| %s | %.0f | %.0f | %.0f |\n", title, megabytes, megabytes / median(wall),
           megabytes / median(cpu));
    return true;
}

int main(void)
{
    static const char *const titles[STYLES] = {
        "DIMACS, integer weights",     "Matrix Market, real weights", "SNAP edge list",
        "CSV with CRLF, real weights", "CSV, ids up to 10^12",        "CSV, names as ids"};
    puts("| File | Size, MB | MB/s | MB/s of CPU time |\n|---|---|---|---|");
    for (style kind = 0; kind < STYLES; kind++) {
        FILE *file = tmpfile();
        if (!file)
            return EXIT_FAILURE;
        write_file(file, kind);
        const bool timed = fflush(file) == 0 && time_loads(titles[kind], file);
        fclose(file);
        if (!timed)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
