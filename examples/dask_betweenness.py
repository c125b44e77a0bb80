"""Betweenness centrality from many sources, spread over a Dask cluster.

Betweenness is a sum over sources, so each worker holds the whole graph and takes batches of them.
The graph is sent once, as a worker plugin: the scheduler then gives it to every worker, one that
replaces a lost worker included, and Dask runs the lost batches again.

    python dask_betweenness.py graph.npz --sources 1000 --workers 2 --gpus 0,1
    python dask_betweenness.py graph.npz --scheduler tcp://HOST:8786

On a cluster, install megagrb and start one worker for each GPU, or for each machine without one:

    CUDA_VISIBLE_DEVICES=0 OMP_NUM_THREADS=16 dask worker tcp://HOST:8786 --nthreads 1
"""

import argparse
import os
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import dask
import numpy as np
import scipy.sparse
from distributed import Client, LocalCluster, Worker, WorkerPlugin, as_completed, get_worker
from numpy.typing import NDArray

import megagrb


class SharedGraph(WorkerPlugin):
    """Keeps one array in each worker, so megagrb converts and uploads it once for all batches."""

    def __init__(self, graph: scipy.sparse.csr_array) -> None:
        self.graph = graph


def betweenness_of_batch(plugin: str, sources: NDArray[np.int64]) -> NDArray[np.float64]:
    shared = get_worker().plugins[plugin]
    assert isinstance(shared, SharedGraph)
    centrality: NDArray[np.float64] = megagrb.betweenness(shared.graph, sources)
    return centrality


def distributed_betweenness(
    client: Client,
    graph: scipy.sparse.csr_array,
    sources: NDArray[np.int64],
    batches: int,
    progress: Callable[[int], object] = lambda done: None,
) -> NDArray[np.float64]:
    """Equals megagrb.betweenness(graph, sources), but for the order of the additions."""
    plugin = f"graph-{uuid.uuid4().hex}"
    client.register_plugin(SharedGraph(graph), name=plugin)
    try:
        # Nothing else refers to a future, so its result is freed once it has been added.
        finished = as_completed(
            client.submit(betweenness_of_batch, plugin, batch, pure=False)
            for batch in np.array_split(sources, batches)
        )
        total = np.zeros(graph.shape[0])
        for done, future in enumerate(finished, start=1):
            total += future.result()
            progress(done)
        return total
    finally:
        client.unregister_worker_plugin(plugin)


class OwnGpu(WorkerPlugin):
    """Gives a local cluster's workers a GPU each. megagrb starts CUDA only when it is needed."""

    def __init__(self, gpus: Sequence[str]) -> None:
        self.gpus = gpus

    def setup(self, worker: Worker) -> None:
        os.environ["CUDA_VISIBLE_DEVICES"] = self.gpus[int(worker.name) % len(self.gpus)]


@contextmanager
def local_cluster(workers: int, gpus: Sequence[str] = ()) -> Iterator[Client]:
    """Worker processes on this machine, which share out its cores and the given GPUs."""
    cores = max(1, len(os.sched_getaffinity(0)) // workers)
    with (
        dask.config.set({"distributed.nanny.pre-spawn-environ.OMP_NUM_THREADS": cores}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster) as client,
    ):
        if gpus:
            client.register_plugin(OwnGpu(gpus))
        yield client


def main() -> None:
    parser = argparse.ArgumentParser(description="Betweenness centrality on a Dask cluster.")
    parser.add_argument("graph", help="a file from scipy.sparse.save_npz")
    parser.add_argument("--sources", type=int, help="how many to sample (default: every vertex)")
    parser.add_argument("--batches", type=int, default=64, help="several for each worker")
    parser.add_argument("--scheduler", help="a cluster's address (default: a local cluster)")
    parser.add_argument("--workers", type=int, default=2, help="the size of a local cluster")
    parser.add_argument("--gpus", help="the GPUs of a local cluster, such as 0,1")
    flags = parser.parse_args()

    graph = scipy.sparse.csr_array(scipy.sparse.load_npz(flags.graph))
    sources = np.random.default_rng(1).permutation(graph.shape[0])[: flags.sources]
    gpus = flags.gpus.split(",") if flags.gpus else []
    with (
        Client(flags.scheduler) if flags.scheduler else local_cluster(flags.workers, gpus) as client
    ):
        centrality = distributed_betweenness(client, graph, sources, flags.batches)
    for vertex in np.argsort(-centrality)[:5]:
        print(f"{vertex}\t{centrality[vertex]:.3f}")


if __name__ == "__main__":
    main()
