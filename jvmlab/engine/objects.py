"""Making Java objects from Python: instances, arrays, strings, boxes and `Class` objects."""

from __future__ import annotations

from abc import abstractmethod
from array import array
from collections.abc import Iterable
from typing import Any
from weakref import WeakSet

from jvmlab.engine import dispatch, sizes
from jvmlab.engine.faults import out_of_bounds
from jvmlab.engine.layout import layout_of
from jvmlab.engine.stock import Stock
from jvmlab.engine.values import LONGEST_CACHED, TYPE_CODES, ArrayInstance, Instance
from jvmlab.jdk.image import Image
from jvmlab.model import loading
from jvmlab.model.classes import JavaClass
from jvmlab.model.runtime import Runtime, Value

_LONGEST_ARRAY = 0x7FFFFFFF - 2
_SHORT_ARRAY = 1 << 10  # elements; making a longer one counts as steps
_BYTES_A_STEP = 7  # as a power of two
# A String and its array, without the characters.
_STRING_SIZE = sizes.of_object((None, 0, 0, 0)) + sizes.ARRAY
_ZEROS = {letter: array(code, [0]) for letter, code in TYPE_CODES.items()}


class Objects(Runtime):
    """The part of a `Machine` that allocates."""

    image: Image

    def __init__(self) -> None:
        self.interned: dict[str, Value] = {}
        self.interned_by_program: dict[str, Value] = {}  # these can be collected
        self.allowance = 0  # bytes that may be allocated before the heap is measured
        self.types: WeakSet[Any] = WeakSet()
        self._primitive_arrays: dict[str, Any] = {}
        self._string_type: Any = None
        self._bytes_type: Any = None

    @abstractmethod
    def cls(self, name: str) -> JavaClass: ...

    @abstractmethod
    def check_heap(self, wanted: int) -> None: ...

    @abstractmethod
    def announce(self, steps: int) -> None: ...

    @abstractmethod
    def has_finalizer(self, cls: JavaClass) -> bool: ...

    def type_of(self, cls: JavaClass) -> Any:
        if cls.instance_type is None:
            if cls.component:
                attributes = {"_class": cls, "_size": sizes.ARRAY}
                if cls.name == "[Z":
                    attributes["_mask"] = 1
                cls.instance_type = type("array", (ArrayInstance,), attributes)
            else:
                layout = layout_of(cls)
                attributes = {**layout.defaults, "_class": cls, "_size": layout.size}
                if self.has_finalizer(cls):
                    attributes["_finalizes"] = True
                cls.instance_type = type("instance", (Instance,), attributes)
                if not self.image.is_source_of(cls.file):
                    dispatch.adopt(cls, cls.instance_type)
            cls.instance_type._stock = Stock(cls.instance_type)
            self.types.add(cls.instance_type)
        return cls.instance_type

    def allocate(self, cls: JavaClass) -> Value:
        """An instance on which no constructor has run."""
        instance_type = cls.instance_type or self.type_of(cls)
        self.reserve(instance_type._size)
        return instance_type()

    def blanks(self, cls: JavaClass) -> list[Value]:
        """At least one such instance, always in the same list, for code that makes many."""
        stock: Stock = (cls.instance_type or self.type_of(cls))._stock
        return stock.blanks or stock.refill(self.reserve, self.allowance)

    def reserve(self, size: int) -> None:
        """Before allocating so many bytes. This is where OutOfMemoryError comes from."""
        if size <= self.allowance:
            self.allowance -= size
        else:
            self.check_heap(size)

    def new_primitives(self, letter: str, length: int) -> Value:
        zero = _ZEROS[letter]
        self._admit(length, zero.itemsize)
        return self._primitives(letter, zero * length)

    def new_array(self, component: JavaClass, length: int) -> Value:
        if component.is_primitive:
            return self.new_primitives(component.descriptor, length)
        self._admit(length, sizes.REFERENCE)
        return self._references(component, [None] * length)

    def new_arrays(self, cls: JavaClass, lengths: list[int]) -> Value:
        """For `multianewarray`. `cls` is the type of the outermost array."""
        for length in lengths:
            self._check_length(length)
        # All at once: the inner arrays are out of the collector's sight until the outer is whole.
        innermost = _ZEROS.get(cls.name[len(lengths) :])
        arrays, size = 0, innermost.itemsize if innermost else sizes.REFERENCE
        for depth, length in enumerate(reversed(lengths)):
            arrays = 1 + length * arrays
            size = sizes.ARRAY + length * (size + sizes.REFERENCE * bool(depth))
        self.announce(20 * arrays)  # many small arrays may be too large for our heap alone
        self.reserve(size)
        self.spend(20 * arrays + (size >> _BYTES_A_STEP))
        return self._nested(cls, lengths)

    def _nested(self, cls: JavaClass, lengths: list[int]) -> Value:
        component, (length, *inner) = cls.component, lengths
        assert component is not None
        if inner:
            return self._references(
                component, [self._nested(component, inner) for _ in range(length)]
            )
        if component.is_primitive:
            return self._primitives(component.descriptor, _ZEROS[component.descriptor] * length)
        return self._references(component, [None] * length)

    def array(self, component: JavaClass | str, items: list[Value]) -> Value:
        """An array of references, which takes over the list. A name is that of a JDK class."""
        self._admit(len(items), sizes.REFERENCE)
        return self._references(
            self.cls(component) if isinstance(component, str) else component, items
        )

    def primitives(self, letter: str, items: Iterable[float] | bytes) -> Value:
        """An array such as `[I`. Bytes are taken as the array's memory."""
        data = array(TYPE_CODES[letter], items)
        self._admit(len(data), data.itemsize)
        return self._primitives(letter, data)

    def copy_of_array(self, original: Value) -> Value:
        data = original.data
        self._admit(len(data), getattr(data, "itemsize", sizes.REFERENCE))
        copy = type(original)()
        copy.data = data[:]
        return copy

    def check_store(self, target: Value, index: int, value: Value) -> None:
        if not 0 <= index < len(target.data):
            raise self.error(*out_of_bounds(index, len(target.data)))
        if not value._class.is_subtype_of(target._class.component):
            raise self.error("java/lang/ArrayStoreException", value._class.binary_name)

    def string(self, text: str | None) -> Value:
        if text is None:
            return None
        if self._string_type is None:
            self._bytes_type = self.type_of(self.cls("[B"))
            self._string_type = self.type_of(self.cls("java/lang/String"))
        string = self._string_type()
        try:
            data = text.encode("latin-1")
            string._text = text if len(text) <= LONGEST_CACHED else None
        except UnicodeEncodeError:
            data = text.encode("utf-16-le", "surrogatepass")
            string.coder = 1
        self.reserve(_STRING_SIZE + len(data))
        string.value = value = self._bytes_type()
        value.data = array("b", data)
        return string

    def strings(self, texts: Iterable[str | None]) -> Value:
        return self.array("java/lang/String", [self.string(text) for text in texts])

    def intern(self, text: str) -> Value:
        string = self.interned.get(text)
        if string is None:
            string = self.interned_by_program.pop(text, None) or self.string(text)
            self.interned[text] = string
        return string

    def mirror(self, cls: JavaClass | None) -> Value:
        """The class's java.lang.Class. Natives fill in its fields as they are read."""
        if cls is None:
            return None
        if cls.mirror is None:
            cls.mirror = self.type_of(self.cls("java/lang/Class"))()
            cls.mirror._mirrored = cls
        return cls.mirror

    def mirrors(self, classes: Iterable[JavaClass]) -> Value:
        return self.array("java/lang/Class", [self.mirror(cls) for cls in classes])

    def _references(self, component: JavaClass, items: list[Value]) -> Value:
        cls = component.array_class or loading.array_of(component)
        result = (cls.instance_type or self.type_of(cls))()
        result.data = items
        return result

    def _primitives(self, letter: str, data: Any) -> Value:
        array_type = self._primitive_arrays.get(letter)
        if array_type is None:
            array_type = self.type_of(loading.array_of(loading.primitive(self, letter)))
            self._primitive_arrays[letter] = array_type
        result = array_type()
        result.data = data
        return result

    def _admit(self, length: int, item_size: int) -> None:
        size = sizes.ARRAY + length * item_size
        if 0 <= length <= _SHORT_ARRAY and size <= self.allowance:
            self.allowance -= size
        else:
            self._check_length(length)
            self.reserve(size)
            self.spend(size >> _BYTES_A_STEP)

    def _check_length(self, length: int) -> None:
        if length < 0:
            raise self.error("java/lang/NegativeArraySizeException", str(length))
        if length > _LONGEST_ARRAY:
            raise self.error("java/lang/OutOfMemoryError", "Requested array size exceeds VM limit")
