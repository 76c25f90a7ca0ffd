import sys
import threading
import time

import pytest

import life_engine as life

PATIENCE = 60


@pytest.fixture
def jobs():
    jobs = life.Jobs()
    yield jobs
    jobs.close()


def endless():
    while True:
        life.report(0.5)
        time.sleep(0.001)


def test_results_arrive_in_order_on_the_polling_thread(jobs):
    arrived = []
    for _ in range(3):
        jobs.start("", threading.get_ident, lambda id: arrived.append((id, threading.get_ident())))
    assert jobs.wait(PATIENCE)
    assert (arrived, len(jobs.active())) == ([], 3)
    jobs.poll()
    [(worker, collector)] = set(arrived)
    assert worker != collector == threading.get_ident()
    assert (len(arrived), jobs.active()) == (3, [])


def test_a_slow_lane_holds_up_no_other(jobs):
    saved = threading.Event()
    slow = jobs.start("identify", endless, lane="analysis")
    jobs.start("save", saved.set)
    assert saved.wait(PATIENCE)
    assert jobs.active("analysis") == [slow]
    jobs.cancel("analysis")
    assert jobs.wait(PATIENCE)
    assert jobs.poll() == []


def test_the_latest_request_wins(jobs):
    shown = []
    for work in (endless, endless, lambda: "last"):
        jobs.start("preview", work, shown.append, lane="preview", latest=True)
    assert jobs.wait(PATIENCE)
    jobs.poll()
    assert shown == ["last"]


def test_a_cancelled_result_is_never_delivered(jobs):
    shown = []
    job = jobs.start("load", lambda: 1, shown.append)
    assert jobs.wait(PATIENCE)
    job.cancel()
    jobs.poll()
    assert shown == []


def test_an_exit_inside_a_job_does_not_end_its_lane(jobs):
    shown = []
    jobs.start("script", sys.exit)
    jobs.start("load", lambda: 1, shown.append)
    assert jobs.wait(PATIENCE)
    assert [notice.is_error for notice in jobs.poll()] == [True] and shown == [1]


def test_errors_become_one_line(jobs, tmp_path):
    missing, failures = tmp_path / "missing", []
    jobs.start("load", missing.read_bytes)
    jobs.start("load", lambda: life.parse_rule("NoSuchRule"), failed=failures.append)
    assert jobs.wait(PATIENCE)
    assert jobs.poll() == [life.Notice(f"{missing}: No such file or directory", True)]
    [line] = failures
    assert "NoSuchRule" in line
