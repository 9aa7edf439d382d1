"""When a blocking call of java.util.concurrent would return at once.

A thread that is held back until then never joins the call's queue of waiters, and so the search
need not try each order of joining and leaving it. A call with no guard here just parks.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import not_
from typing import TYPE_CHECKING

from jvmlab.exploration.calls import Call
from jvmlab.exploration.history import Clause
from jvmlab.exploration.scheduler import PLAIN, CanTell, Operation
from jvmlab.model.runtime import Value

if TYPE_CHECKING:
    from jvmlab.exploration.memory import Watch

_TIMED = "JLjava/util/concurrent/TimeUnit;)"
_COMPLETING = 1  # a FutureTask's last state before it is done
_TERMINATED = 3 << 29  # in a pool's `ctl`

# An object, its field, and the test of that field.
Condition = tuple[Value, str, Callable[[Value], object]]


def operation(watch: Watch, call: Call) -> Operation:
    condition = _condition(watch, call)
    if condition is None or CanTell.WHO_WAITS in watch.rules.can_tell:
        return PLAIN
    owner, field, test = condition
    guard = [Clause(watch.history.locate(owner, field), test)]
    if call.method.name not in ("lock", "acquireUninterruptibly"):
        guard.append(Clause(watch.interrupt_flag(), bool))
    nanos = None
    if _TIMED in call.method.descriptor:
        amount, unit = call.arguments[-2:]
        if unit is None or amount <= 0:
            return PLAIN
        nanos = min(amount * unit.scale, 2**63 - 1)
    return Operation(tuple(guard), nanos, is_advance_notice=True)


def _condition(watch: Watch, call: Call) -> Condition | None:
    this, is_timed = call.arguments[0], _TIMED in call.method.descriptor
    match call.name:
        case "ReentrantLock.lock" | "ReentrantLock.lockInterruptibly" if _is_unfair(this):
            is_held = this.sync.exclusiveOwnerThread is watch.vm.current_thread_object()
            return None if is_held else (this.sync, "state", not_)
        case "Semaphore.acquire" | "Semaphore.acquireUninterruptibly" | "Semaphore.tryAcquire":
            if call.method.descriptor.startswith("(I"):  # it may hold up those who want fewer
                watch.vm.can_tell.add(CanTell.WHO_WAITS)
            elif _is_unfair(this) and (is_timed or call.method.name != "tryAcquire"):
                return this.sync, "state", lambda permits: permits > 0
        case "CountDownLatch.await":
            return this.sync, "state", not_
        case "FutureTask.get":
            return this, "state", lambda state: state > _COMPLETING
        case "ThreadPoolExecutor.awaitTermination":
            return this.ctl, "value", lambda ctl: ctl >= _TERMINATED
        case "LinkedBlockingQueue.take":
            return this.count, "value", bool
        case "LinkedBlockingQueue.put" if call.arguments[1] is not None:
            return this.count, "value", lambda count: count < this.capacity
        case "ArrayBlockingQueue.take" if _is_unfair(this.lock):
            return this, "count", bool
        case "ArrayBlockingQueue.put" if _is_unfair(this.lock) and call.arguments[1] is not None:
            return this, "count", lambda count: count < len(this.items.data)
    return None


def _is_unfair(lock: Value) -> bool:
    """A fair lock serves its queue in order, so joining the queue matters."""
    return bool(lock.sync._class.name.endswith("$NonfairSync"))
