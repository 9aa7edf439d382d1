"""How the search treats each method of the JDK.

Bytecode that is not listed here is watched like the program's own. A body in Python cannot be
watched, so one that is not listed makes the search unfinished if it runs beside another thread.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from jvmlab.classfile.structure import Access
from jvmlab.engine import binding, bodies
from jvmlab.engine.dispatch import Function, arity, parameter_list
from jvmlab.engine.generation import generate
from jvmlab.exploration import calls, concurrency, raw_access, reuse, thread_calls
from jvmlab.exploration.calls import Call, Treatment
from jvmlab.exploration.history import Mode
from jvmlab.model.classes import Method

if TYPE_CHECKING:
    from jvmlab.exploration.machine import WatchedMachine

_UNSAFE = "jdk/internal/misc/Unsafe"

# Shortcuts that use memory which another thread may see. The method's bytecode runs instead.
_WITHOUT_SHORTCUT = re.compile(
    r"""
      java/util/Arrays\..* | java/util/concurrent/ConcurrentHashMap\..* | java/io/BufferedReader\..*
    | java/lang/(StringBuilder|StringCoding|StringLatin1|StringUTF16)\..* | sun/nio/cs/UTF_8.*
    """,
    re.VERBOSE,
)

# Bodies that use nothing but their arguments and what never changes, or the thread's own state.
_SELF_CONTAINED = re.compile(
    rf"""
      java/lang/(String|Character|Integer|Long|Float|Double|Math|StrictMath|Class)\..*
    | java/lang/Object\.(getClass|<init>) | java/lang/reflect/Array\.(getLength|newArray)
    | java/lang/System\.(nanoTime|currentTimeMillis) | jdk/internal/misc/VM\.getNanoTimeAdjustment
    | java/lang/Thread\.(holdsLock|getId|threadId|setNativeName|getContextClassLoader)
    | java/lang/Thread\.(scopedValueCache|setScopedValueCache)
    | java/lang/ThreadGroup\.uncaughtException | java/lang/NullPointerException\..*
    | java/security/AccessController\..* | java/util/ImmutableCollections.*
    | java/io/\w+FileSystem\..*
    | java/math/(Mutable)?BigInteger\..* | java/io/PrintStream\..*
    | {_UNSAFE}\.(objectFieldOffset|staticField|arrayIndexScale|throwException).*
    """,
    re.VERBOSE,
)

_STREAMS = re.compile(
    r"java/io/(FileInputStream|RandomAccessFile|FileDescriptor)\.\w+|java/util/zip/Inflater\..*"
)

# The first pattern that fits `Class.method` gives the treatment.
_TREATMENTS: dict[str, Treatment | None] = {
    r".*\.<clinit>": None,
    # Threads.
    r"java/lang/Thread\.<init>": thread_calls.construct,
    r"java/lang/Thread(\.start|\$ThreadNumbering\.next)": thread_calls.numbered,
    r"java/lang/Thread\.start0": thread_calls.spawn,
    r"java/lang/Thread\.exit": thread_calls.end,
    r"java/lang/Thread\.current(Carrier)?Thread": thread_calls.current,
    r"java/lang/Thread\.join": thread_calls.join,
    r"java/lang/Thread\.(isAlive|alive|isTerminated)": thread_calls.is_alive,
    r"java/lang/Thread\.interrupt": thread_calls.interrupt,
    r"java/lang/Thread\.sleep": thread_calls.sleep,
    r"java/lang/Thread\.(yield|onSpinWait)": thread_calls.give_way,
    r"java/lang/Thread\.getState": thread_calls.state,
    r"java/lang/Object\.notify(All)?": thread_calls.notify,
    rf"{_UNSAFE}\.park": thread_calls.park,
    rf"{_UNSAFE}\.unpark": thread_calls.unpark,
    r"java/lang/Shutdown\.halt0": thread_calls.halt,
    r"java/lang/Runtime\.availableProcessors": thread_calls.processors,
    # Memory.
    r"java/lang/System\.arraycopy": raw_access.arraycopy,
    r"java/lang/String\.intern": raw_access.intern,
    r"java/lang/Object\.clone": raw_access.clone,
    r"java/lang/Object\.hashCode|java/lang/System\.identityHashCode": raw_access.identity_hash,
    r"java/lang/reflect/Array\.[gs]et(?!Length).*": raw_access.reflected_element,
    r"java/lang/reflect/Field\.[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?": (
        raw_access.reflected_field
    ),
    r"java/io/\w*InputStream\.(read|readAllBytes|readNBytes|close)": raw_access.resource_stream,
    r"java/lang/ref/\w*Reference\.(get0?|refersTo0|clear0)": raw_access.referent,
    # Classes.
    r"java/lang/ClassLoader\.loadClass": calls.load_class,
    r"java/lang/ClassLoader\.findLoadedClass": calls.find_loaded_class,
    r"java/lang/ClassLoader\.defineClass": calls.define_class,
    r"java/lang/ClassLoader\.<init>": calls.make_loader,
    r"java/lang/reflect/(Method\.invoke|Constructor\.newInstance)": calls.reflected_call,
    r"java/lang/Class\.(newInstance|getEnumConstants.*|enumConstantDirectory)": calls.use_class,
    rf"{_UNSAFE}\.(shouldBeInitialized|ensureClassInitialized|allocateInstance)": calls.use_class,
    # Output.
    r"java/io/PrintStream\..*": calls.print_stream,
    r"java/lang/Throwable\.printStackTrace": calls.print_quietly,
    r"sun/net/NetworkClient\.doConnect": calls.connect,
    # These change, or ask for, what the quiet code below takes for granted.
    r"java/lang/System\.((set|clear)Property|[gs]etProperties)": calls.change_properties,
    r"java/lang/System\.set(In|Out|Err)"
    r"|java/util/(Locale|TimeZone)\.setDefault|java/net/URLClassLoader\.(addURL|close)"
    r"|java/lang/ThreadGroup\.(activeCount|activeGroupCount|enumerate|interrupt|list)"
    r"|java/lang/ClassLoader\.(definePackage|getDefinedPackages?|getPackages?)"
    r"|java/lang/Module\.add\w+|java/lang/invoke/MethodHandles\$Lookup\.define.*"
    r"|java/lang/invoke/\w*CallSite\.setTarget|java/util/concurrent/locks/StampedLock\.validate": (
        calls.unseen
    ),
    r"java/lang/reflect/Array\..*": None,
    # The JDK's housekeeping.
    r"java/lang/(Class|ClassLoader|Module|Package|StackTraceElement|(Inheritable)?ThreadLocal)\..*"
    r"|java/lang/reflect/.*|jdk/internal/(reflect|loader)/.*"
    r"|java/lang/invoke/(MethodHandles|MethodHandleNatives|MethodType)\b.*"
    r"|java/lang/Throwable\.(<init>|fillInStackTrace|getStackTrace)"
    r"|java/lang/String\.format(ted)?|java/lang/System\.(getProperty|getenv|lineSeparator)"
    r"|java/util/Locale\..*|java/nio/charset/Charset\..*|java/security/SecureClassLoader\..*"
    r"|java/net/URLClassLoader\..*|java/nio/file/Files\.read(AllBytes|String|AllLines)": (
        calls.quietly
    ),
    r"java/util/concurrent/(TimeUnit|locks/LockSupport)\b.*": None,
    r"java/util/concurrent/atomic/.*\.(\w+(Plain|Opaque|Acquire|Release)|lazySet)": None,
    r"java/util/concurrent/atomic/.*\.weakCompareAndSet": None,
    r"java/util/concurrent/.*": concurrency.call,
}
_PATTERNS = [(re.compile(pattern), treatment) for pattern, treatment in _TREATMENTS.items()]
_ONLY_FROM_OUTSIDE = (calls.quietly, calls.print_stream, concurrency.call)


def bind(vm: WatchedMachine, method: Method) -> Function:
    owner = method.owner
    if not owner.library or (owner.hidden and not owner.loader.belongs_to_jdk):
        return _of_program(vm, method)
    name = f"{owner.name}.{method.name}"
    body = bodies.body_for(owner.name, method.name, method.descriptor, vm.feature)
    if body and body.style is bodies.Style.SHORTCUT and _WITHOUT_SHORTCUT.fullmatch(name):
        body, function = None, binding.translated(vm, method)
    else:
        function = binding.bind(vm, method)
    in_python = body is not None and not body.is_constant
    treatment = _treatment(name, in_python, bool(method.access & Access.PRIVATE))
    parameters = parameter_list(arity(method))
    if (most := reuse.allowed_by_call(name)) is not reuse.Reuse.ALL:
        lines = "vm.reuse_at_most(most)", f"return function({parameters})"
        function = generate(parameters, *lines, vm=vm, most=most, function=function)
    if treatment is None:
        return function
    return generate(
        parameters,
        f"return treat(vm.watch, Call(method, function, ({parameters})))",
        treat=treatment,
        vm=vm,
        Call=Call,
        method=method,
        function=function,
    )


@lru_cache(maxsize=1 << 14)
def _treatment(name: str, in_python: bool, is_private: bool) -> Treatment | None:
    if in_python and name in ("java/lang/Object.wait", "java/lang/Object.wait0"):
        return thread_calls.wait
    if in_python and name.startswith(_UNSAFE) and raw_access.ACCESS.fullmatch(name):
        return raw_access.unsafe
    if name == "java/util/concurrent/ThreadPoolExecutor.getTask":
        return concurrency.between_tasks
    if in_python and _STREAMS.fullmatch(name):
        return raw_access.stream
    treatment = next((each for pattern, each in _PATTERNS if pattern.fullmatch(name)), None)
    if is_private and treatment in _ONLY_FROM_OUTSIDE:
        treatment = None
    is_understood = not in_python or name.endswith("<clinit>") or _SELF_CONTAINED.fullmatch(name)
    return treatment or (None if is_understood else calls.unseen)


def _of_program(vm: WatchedMachine, method: Method) -> Function:
    """The program's code is watched in full, also when the JDK calls it back."""
    parameters = parameter_list(arity(method))
    return generate(
        parameters,
        "pass" if method.owner.loader.built_in else "vm.watch.linked(method.owner)",
        f"if vm.watch.me.mode is OPEN: return function({parameters})",
        f"return call_back(vm.watch, Call(method, function, ({parameters})))",
        call_back=calls.call_back,
        vm=vm,
        OPEN=Mode.OPEN,
        Call=Call,
        method=method,
        function=binding.bind(vm, method),
    )
