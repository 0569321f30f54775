"""Turns the pictures of waiting letters into PNGs, each once, on every core while the round goes on."""

import logging
import multiprocessing
import os
import time
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from sqlalchemy import literal_column, select, update

from gm.service.post import easel, troubles
from gm.service.post.office import Office
from gm.store.mailroom import Drawing

log = logging.getLogger(__name__)

MAX_PROCESSES = 8
AHEAD = 16  # pictures handed to each process in advance, to keep it busy while the round does other work
PATIENCE_SECONDS = 120.0

_UNDRAWN = select(Drawing.digest, Drawing.packed_svg).where(Drawing.drawn.is_(False)).order_by(literal_column("rowid"))


class Studio:
    def __init__(self, office: Office, *, apart: bool) -> None:
        """With `apart`, even one picture is drawn in another process, whose memory is given back afterwards."""
        self.office = office
        self.apart = apart
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.processes = min(cores or 1, MAX_PROCESSES)
        self._pool: ProcessPoolExecutor | None = None
        self._under_way: dict[str, Future[bytes | str]] = {}
        self._last_news = 0.0

    def advance(self) -> bool:
        """Store what is finished and start what is not. True while pictures are under way."""
        self._store(self._finished())
        with self.office.reading() as session:
            room = self.processes * AHEAD - len(self._under_way)
            fresh = session.execute(_UNDRAWN.where(Drawing.digest.not_in(self._under_way)).limit(room)).all()
        if len(fresh) == 1 and not self.apart and self._pool is None:
            self._store({fresh[0].digest: easel.paint(fresh[0].packed_svg)})
        else:
            for digest, packed_svg in fresh:
                self._start(digest, packed_svg)
        return bool(self._under_way)

    def wait(self, seconds: float) -> None:
        wait(self._under_way.values(), seconds)

    def close(self) -> None:
        """What is under way is dropped; it is still undrawn in the database."""
        if self._pool is not None:
            for process in list(self._pool._processes.values()):  # Python 3.14 has kill_workers()
                process.kill()
            self._pool.shutdown(cancel_futures=True)
        self._pool = None
        self._under_way.clear()

    def _start(self, digest: str, packed_svg: bytes) -> None:
        if not self._under_way:
            self._last_news = time.monotonic()
        try:
            if self._pool is None:
                self._pool = ProcessPoolExecutor(self.processes, multiprocessing.get_context("spawn"), easel.prepare)
            self._under_way[digest] = self._pool.submit(easel.paint, packed_svg)
        except (BrokenProcessPool, OSError) as error:
            self._under_way[digest] = Future()
            self._under_way[digest].set_exception(error)

    def _finished(self) -> dict[str, bytes | str]:
        done = {digest: work for digest, work in self._under_way.items() if work.done()}
        if done:
            self._last_news = time.monotonic()
        results = {digest: work.result() for digest, work in done.items() if not work.exception()}
        stuck = self._under_way and time.monotonic() - self._last_news > PATIENCE_SECONDS
        if stuck or len(results) < len(done):
            # Processes take the pictures in order, so the culprit is among the first. The rest start again.
            suspects = [digest for digest in self._under_way if digest not in results][: self.processes]
            results |= dict.fromkeys(suspects, "the drawing process hung" if stuck else "the drawing process died")
            self.close()
        for digest in results:
            self._under_way.pop(digest, None)
        return results

    def _store(self, results: dict[str, bytes | str]) -> None:
        if not results:
            return
        faults = [result for result in results.values() if isinstance(result, str)]
        with self.office.transaction() as session:
            for digest, result in results.items():
                png = result if isinstance(result, bytes) else None
                session.connection().execute(
                    update(Drawing).where(Drawing.digest == digest), {"drawn": True, "png": png}
                )
            if faults:
                log.error("%d picture(s) could not be drawn, so their letters go without: %s", len(faults), faults[0])
                troubles.begin(self.office, session, "drawing", f"a map could not be drawn ({faults[0]})")
            else:
                troubles.end(session, "drawing")
