"""A shortcut for reading a line that is already in a reader's buffer."""

from __future__ import annotations

from jvmlab.engine.bodies import BYTECODE, shortcut
from jvmlab.engine.machine import Machine
from jvmlab.model.runtime import Value

_LINE_FEED, _RETURN = 10, 13


@shortcut("java/io/BufferedReader.readLine(Z[Z)Ljava/lang/String;")
def read_line(vm: Machine, this: Value, ignore_line_feed: int, ending: Value) -> Value:
    """If other threads exist, the reader's lock matters, so the JDK does the reading."""
    if ignore_line_feed or ending or this.cb is None or len(vm.scheduler.alive) > 1:
        return BYTECODE
    chars, start = this.cb.data, this.nextChar
    if start >= this.nChars:
        return BYTECODE
    start += bool(this.skipLF and chars[start] == _LINE_FEED)
    try:
        line = chars[start : chars.index(_LINE_FEED, start, this.nChars)]
    except ValueError:
        return BYTECODE
    this.skipLF = _RETURN in line
    if this.skipLF:
        del line[line.index(_RETURN) :]
    this.nextChar = start + len(line) + 1
    vm.spend(20 + len(line))
    return vm.string(str(line, "utf-16-le", "surrogatepass"))
