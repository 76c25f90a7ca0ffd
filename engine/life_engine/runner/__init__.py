"""What an interactive program needs between the engine and its window: threads, time and undo."""

from life_engine.runner.agenda import Reply
from life_engine.runner.document import Edited, Snapshot
from life_engine.runner.job import Job, Notice, describe_error
from life_engine.runner.jobs import Jobs
from life_engine.runner.runner import Runner
from life_engine.runner.speed import Speed

__all__ = [
    "Edited",
    "Job",
    "Jobs",
    "Notice",
    "Reply",
    "Runner",
    "Snapshot",
    "Speed",
    "describe_error",
]
