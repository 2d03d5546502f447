"""Many characters, ticked together."""
from __future__ import annotations

import ctypes as c
from concurrent.futures import ThreadPoolExecutor
from typing import Callable

from . import _elements as e
from . import _raw as raw
from ._callbacks import attach
from ._calls import call_in, raise_from_callbacks
from ._methods import CrowdMethods
from .assets import Graph
from .character import Character
from .context import Context
from .enums import ErrorCode
from .errors import LissomError
from .group import CharacterGroup
from .structs import _CHARACTER_OPTIONS, CharacterOptions

__all__ = ["Crowd"]

_Job = Callable[[int, int], None]


def _run_job(job: _Job, data: int, index: int) -> None:
    job(data, index)
    raise_from_callbacks()


def _parallel_for(pool: ThreadPoolExecutor) -> Callable[[object, int, _Job, int], None]:
    def run(_: object, count: int, job: _Job, data: int) -> None:
        others = []
        try:
            for index in range(1, count):
                others.append(pool.submit(_run_job, job, data, index))
        finally:
            # Whatever is raised, even by Ctrl-C, the frame is completed and no job outlives this call.
            interrupt = None
            job(data, 0)
            while not all(future.done() for future in others):
                try:
                    for future in others:
                        future.exception()
                except KeyboardInterrupt as error:
                    interrupt = error
        raise_from_callbacks()
        if interrupt:
            raise interrupt
        for future in others:
            future.result()

    return run


class Crowd(CrowdMethods):
    """Ticks many characters together, of any graphs. It keeps them until either is closed."""

    def __init__(self, *, threads: int = 1, context: Context | None = None) -> None:
        """`threads` counts the one that calls `tick`. Results do not depend on it."""
        if not 1 <= threads <= 256:
            raise ValueError(f"threads is {threads}, but must be from 1 to 256")
        self._members: dict[Character, None] = {}
        self._thunks: list[object] = []
        self._pool = ThreadPoolExecutor(threads - 1, "lissom") if threads > 1 else None
        options, out = raw.CrowdOptions(), c.c_uint32()
        if self._pool:
            attach(self._thunks, options.parallel_for, "run", _parallel_for(self._pool))
            options.parallel_for.workers = threads
        with call_in(context) as call:
            call.check(raw.lissom_crowd_create(call.pointer, c.byref(options), c.byref(out)))
            call.bind(self, out.value)

    @property
    def characters(self) -> tuple[Character, ...]:
        """In the order that they were spawned."""
        return tuple(self._members)

    def spawn(self, graph: Graph, count: int, *, max_events: int = 0, seed: int = 0, local_pose: bool = False,
              trace: bool = False, immediate_update: bool = False, apply_root_motion: bool = False) -> CharacterGroup:
        """Between frames. Their seeds count up from `seed`, and the options are those of a Character."""
        if not 0 <= count <= 2**20:
            raise ValueError(f"count is {count}, but must be from 0 to {2**20}")
        options = CharacterOptions(max_events=max_events, seed=seed, local_pose=local_pose, trace=trace,
                                   immediate_update=immediate_update, apply_root_motion=apply_root_motion)
        ids = (c.c_uint32 * count)()
        with self._call() as call:
            call.check(raw.lissom_crowd_spawn(call.pointer, call.id_of(self), e.HANDLE.write(call, graph),
                                              c.byref(_CHARACTER_OPTIONS.write(call, options)), ids, count))
            characters = [call.adopt(Character, number) for number in ids]
            for character in characters:
                character._graph, character._crowd = characters[0]._played(), self._members
                self._members[character] = None
            return CharacterGroup(characters)

    def evaluate(self) -> None:
        """The parallel part of a frame, between `begin` and `finish`."""
        with self._call() as call:
            status = raw.lissom_crowd_evaluate(call.pointer, call.id_of(self))
            raise_from_callbacks()
            if status:
                raise LissomError(ErrorCode(status), "evaluate is out of order: a frame is begin, evaluate, finish")

    def close(self) -> None:
        """Between frames. Closes its characters too."""
        super().close()
        for character in self.characters:
            character.close()
        if self._pool:
            self._pool.shutdown()
