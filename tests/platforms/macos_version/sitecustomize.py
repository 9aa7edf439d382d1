"""macos.sh has each Python run this. From macOS 11, the class library loads libraries otherwise."""

import platform

platform.mac_ver = lambda: ("14.5", ("", "", ""), "arm64")
