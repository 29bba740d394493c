"""Threads, signals, other processes, and the end of this one."""

import io
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pentad
import pytest


def test_other_threads_run_during_a_read(path, run_python):
    # With this switch interval, a thread gets its turn only when the one that runs gives the lock up.
    script = """
        import sys, threading, numpy as np, pentad
        dataset = pentad.File(sys.argv[1], "w").create_dataset("x", data=np.arange(2_000_000), compression="gzip")
        dataset[...]
        sys.setswitchinterval(1000)
        go, ran = threading.Event(), []
        threading.Thread(target=lambda: (go.wait(), ran.append(True))).start()
        go.set()
        for _ in range(2000):
            if not ran:
                dataset[...]
        print(ran)
    """
    assert run_python(script, path) == "[True]\n"


@pytest.mark.parametrize("in_file_object", [False, True])
def test_threads_share_a_file(path, in_file_object):
    source = io.BytesIO() if in_file_object else path
    with pentad.File(source, "w") as file:
        log = file.create_dataset("log", (0,), "i4", maxshape=(None,), chunks=(16,), compression="gzip")
        table = file.create_dataset("table", (1,), [(f"f{worker}", "i4") for worker in range(4)])

        def work(worker):
            for step in range(100):
                group = file.require_group(f"step {step}")
                group[str(worker)] = np.full(2000, step)
                group.attrs[str(worker)] = f"{step}"
                log.append(worker)
                table[f"f{worker}", 0] = step
                assert (group[str(worker)][-1], log[0] in range(4)) == (step, True)
                if step % 10 == 0:
                    file.flush()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
    with h5py.File(source) as file:
        assert np.bincount(file["log"]).tolist() == [100] * 4
        assert file["table"][0].tolist() == (99,) * 4
        assert all(len(file[f"step {step}"]) == len(file[f"step {step}"].attrs) == 4 for step in range(100))


def test_closing_under_readers_gives_them_an_error(file):
    dataset = file.create_dataset("x", data=np.arange(100_000), compression="gzip")
    started = threading.Barrier(3)

    def read():
        started.wait()
        with pytest.raises(pentad.ClosedError):
            while True:
                assert dataset[...][-1] == 99_999

    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        started.wait()
        file.close()
        for reader in readers:
            reader.result()


@pytest.mark.parametrize("threads", ["1", "2"])
def test_ctrl_c_ends_a_long_read(path, run_python, threads):
    # One element from each of many chunks that are slow to decode: minutes of work, and little memory.
    script = """
        import bz2, os, signal, sys, threading, numpy as np, pentad
        with pentad.File(sys.argv[1], "w") as file:
            dataset = file.create_dataset("x", (50_000, 4_000_000), "u1", chunks=(1, 4_000_000), compression=307)
            chunk = bz2.compress(bytes([7]) * 4_000_000)
            for row in range(50_000):
                dataset.id.write_direct_chunk((row, 0), chunk)
        file = pentad.File(sys.argv[1])
        dataset, first = file["x"], np.zeros(50_000, "u1")

        def interrupt_once_begun():
            while not first.any():
                pass
            os.kill(os.getpid(), signal.SIGINT)

        def handle(*_):
            print(dataset[-1, -1])
            file.close()
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, handle)
        threading.Thread(target=interrupt_once_begun).start()
        try:
            dataset.read_direct(first, np.s_[:, 0])
        except KeyboardInterrupt:
            print("finished" if first.all() else "interrupted")
    """
    assert run_python(script, path, env=os.environ | {"PENTAD_THREADS": threads}) == "7\ninterrupted\n"


def test_files_left_open_are_complete_after_exit(tmp_path, run_python):
    script = """
        import atexit, ctypes, threading
        atexit.register(lambda: leaked.attrs.create("late", 1))
        import pentad
        leaked, wrapped = pentad.File("leaked.h5", "w"), pentad.File(open("wrapped.h5", "w+b"), "w")
        for file in leaked, wrapped:
            file["x"] = [1, 2]
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(file))

        def read_forever(dataset):
            while True:
                dataset[...]

        threading.Thread(target=read_forever, args=[leaked["x"]], daemon=True).start()
    """
    run_python(script, cwd=tmp_path)
    with h5py.File(tmp_path / "leaked.h5") as leaked, h5py.File(tmp_path / "wrapped.h5") as wrapped:
        assert (leaked["x"][1], leaked.attrs["late"], wrapped["x"][1]) == (2, 1, 2)


def test_a_failure_while_an_unclosed_file_is_collected_is_reported(monkeypatch):
    reports = []
    monkeypatch.setattr("sys.unraisablehook", lambda report: reports.append(str(report.exc_value)))
    image = io.BytesIO()
    file = pentad.File(image, "w")
    file["x"] = 1
    image.close()
    del file
    assert len(reports) == 1 and "data was lost" in reports[0]


def test_swmr_with_h5py_in_another_process(path, run_python):
    script = """
        import sys, h5py, pentad
        for package in h5py, pentad:
            with package.File(sys.argv[1], swmr=True) as file:
                print(file["x"][...].tolist(), file.swmr_mode)
    """
    with pentad.File(path, "w", libver="latest") as file:
        dataset = file.create_dataset("x", data=[1], maxshape=(None,))
        file.swmr_mode = True
        dataset.append(2)
        dataset.flush()
        assert run_python(script, path) == "[1, 2] True\n" * 2


def test_refresh_follows_a_writer(path):
    with h5py.File(path, "w", libver="latest") as writer:
        written = writer.create_dataset("x", data=[1], maxshape=(None,))
        writer.swmr_mode = True
        with pentad.File(path, swmr=True) as file:
            dataset = file["x"]
            written.resize((2,))
            written[1] = 2
            written.flush()
            assert dataset.shape == (1,)
            dataset.refresh()
            assert dataset[...].tolist() == [1, 2]
