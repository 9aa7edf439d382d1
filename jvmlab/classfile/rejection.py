"""How a check says that a class cannot be accepted."""

from __future__ import annotations

CLASS_FORMAT_ERROR = "java/lang/ClassFormatError"
NO_CLASS_DEF_FOUND_ERROR = "java/lang/NoClassDefFoundError"
UNSUPPORTED_CLASS_VERSION_ERROR = "java/lang/UnsupportedClassVersionError"
VERIFY_ERROR = "java/lang/VerifyError"


class Rejection(Exception):
    """The Java error to throw, and the offset in the class file of the bytes at fault."""

    # HotSpot loads each superinterface as it reads its name, so these come before the error.
    interfaces: tuple[str, ...] = ()
    class_name = ""  # as far as it is known
    location: str | None = None  # the method and instruction at fault, as HotSpot spells them
    wrong_name: str | None = None  # the name in the file, if another was asked for

    def __init__(self, error: str, message: str, offset: int | None = None) -> None:
        super().__init__(error, message, offset)
        self.error = error
        self.message = message
        self.offset = offset

    def __str__(self) -> str:
        return f"{self.error.replace('/', '.')}: {self.message}"


class LeftOut(Rejection):
    """No Java error: the model cannot tell what HotSpot would do. The message names the feature."""

    def __init__(self, feature: str) -> None:
        super().__init__("", feature)

    def __str__(self) -> str:
        return f"jvmlab's model of the JVM leaves out {self.message}."
