"""The classes that a program's code names, which is how a copied constant is explained."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice

from jvmlab.classfile.descriptors import binary_name
from jvmlab.classfile.mentions import MOST_CLASSES_READ, mentions
from jvmlab.classfile.structure import ClassFile
from jvmlab.common.errors import JvmlabError
from jvmlab.hotspot.census import Census, parsed
from jvmlab.jdk.classpath import ClassPath
from jvmlab.jdk.launch import Launch
from jvmlab.trace.record import Mention


def mentions_in(census: Census, launch: Launch, feature: int) -> Iterator[Mention]:
    """Only of the classes whose sources the launch has. A library's would take long to read."""
    own = (i for i in census.files if census.classes[i].name in launch.sources)
    with closing(ClassPath(launch.class_path, feature, strict=False)) as class_path:

        def peek(loader: int, name: str) -> ClassFile | None:
            if name.startswith("java/"):
                return None
            if (known := census.meaning(binary_name(name), loader)) is not None:
                return None if census.classes[known].library else census.files.get(known)
            found = class_path.find(name + ".class")
            return parsed(found.data) if found else None

        for class_id in islice(own, MOST_CLASSES_READ):
            info, file = census.classes[class_id], census.files[class_id]
            # A file that the JVM never read may be damaged.
            with suppress(JvmlabError, struct.error, LookupError, ValueError):
                named = mentions(file, partial(peek, info.loader), launch.sources[info.name])
                yield from (Mention(binary_name(name), class_id, what) for name, what in named)
