"""The examples that use the package."""

import importlib
import os
import signal

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

import megagrb


def test_csv_pagerank(run, examples, tmp_path):
    pytest.importorskip("pandas")
    graph = nx.les_miserables_graph().to_directed()
    nx.to_pandas_edgelist(graph).to_csv(tmp_path / "edges.csv", index=False)
    lines = run("python", examples / "csv_pagerank.py", "edges.csv").stdout.splitlines()
    found = {name: float(rank) for name, rank in map(str.split, lines)}
    expected = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    best = sorted(expected, key=expected.get, reverse=True)[:5]
    assert found == pytest.approx({name: expected[name] for name in best}, abs=1e-5)


@pytest.fixture
def graph():
    pytest.importorskip("distributed")
    return nx.to_scipy_sparse_array(nx.barabasi_albert_graph(400, 3, seed=1))


def state_of_worker():
    return megagrb.report()["calls"], megagrb.report()["matrix_uploads"], dict(os.environ)


def test_dask_with_a_worker_lost_midway(graph, examples, monkeypatch, device):
    monkeypatch.syspath_prepend(examples)
    monkeypatch.setenv("MEGAGRB_MODE", "always")
    example = importlib.import_module("dask_betweenness")
    sources, batches, lost = np.arange(0, 400, 2), 40, []

    with example.local_cluster(2, gpus=["0", "1"]) as client:
        pids = client.run(os.getpid)

        def lose_a_busy_worker(done):
            if done == 3:
                busy = [worker for worker, tasks in client.processing().items() if tasks]
                lost.append(busy[0])
                os.kill(pids[busy[0]], signal.SIGKILL)

        total = example.distributed_betweenness(client, graph, sources, batches, lose_a_busy_worker)
        client.wait_for_workers(2, timeout=120)  # its nanny replaces it
        states = client.run(state_of_worker)

    with megagrb.options(mode="off"):
        np.testing.assert_allclose(total, megagrb.betweenness(graph, sources), rtol=1e-12)
    assert lost[0] not in states
    assert {variables["CUDA_VISIBLE_DEVICES"] for _, _, variables in states.values()} == {"0", "1"}
    (survivor,) = states.keys() & pids.keys()
    calls, uploads, _ = states[survivor]
    assert calls["MGrB_betweenness"]["device"] > 1
    assert (calls["MGrB_betweenness"]["cpu"], uploads) == (0, 1)


def test_dask_from_the_command_line(graph, run, examples, tmp_path):
    scipy.sparse.save_npz(tmp_path / "graph.npz", graph)
    done = run("python", examples / "dask_betweenness.py", "graph.npz", "--workers", "1")
    found = {
        int(vertex): float(value) for vertex, value in map(str.split, done.stdout.splitlines())
    }
    expected = megagrb.betweenness(graph)
    assert found == pytest.approx({v: expected[v] for v in np.argsort(-expected)[:5]}, abs=1e-3)
