#!/usr/bin/env bash
# Windows's Python and JDK, under Wine. Needs wine, wine64 and micromamba.
. "$(dirname "$0")/common.sh"

export WINEPREFIX=$folder/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
export LC_ALL=C.UTF-8 # Wine takes the encoding of file names from it
# It names the home folder, which holds the cache and the temporary files, and so the notebooks.
# The code page, 1252, has the é but not the Chinese.
export USER="José 张伟"

install() {
    # Python 3.12 asks WMI, which Wine 8 lacks. JDK 21 warns about Wine's processors on stderr.
    micromamba create -q -y -p "$folder/env" -c conda-forge --platform win-64 \
        python=3.11 openjdk=17.0.18
    "$python" -m pip wheel -q --no-deps -w "$folder" "$clone"
    # pip goes by this system's markers, and leaves out colorama. A newer rpds-py needs a DLL
    # that Wine 8 lacks.
    "$python" -m pip install -q --no-compile --platform win_amd64 --python-version 3.11 \
        --only-binary :all: --target "$folder/env/Lib/site-packages" --upgrade \
        "$folder"/jvmlab-*.whl nbgrader pytest pytest-timeout hypothesis colorama rpds-py==0.18.1
    wineboot -i >/dev/null 2>&1
    wineserver -w
}
install_once "$clone/setup.cfg"

export JAVA_HOME="Z:$folder/env/Library/lib/jvm" PYTHONPATH="Z:$clone"
export PYTHONIOENCODING=utf-8 # PYTHONUTF8 would hide faults
unset JVMLAB_CACHE_DIR

# Under Wine, Python does not start if its output is a plain file.
windows_python() { wine "$folder/env/python.exe" "$@" </dev/null 2>&1 | cat; }

exec 9>"$folder/lock"
if flock -n 9; then # or else another run has done this
    trap 'wineserver -k' EXIT # ends the processes of this prefix only
    # If java.exe starts Wine's desktop, that inherits its pipes, and they never close.
    desktop="ctypes.windll.user32.GetDesktopWindow(); print('ready'); time.sleep(1e6)"
    grep -q ^ready <(windows_python -u -c "import ctypes, time; $desktop" 9>&-)
fi
windows_python "$@" 9>&-
