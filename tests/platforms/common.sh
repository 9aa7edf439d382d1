# What windows.sh, macos.sh and colab.sh share. Each installs what it needs, once, and then runs
# Python with its own arguments, such as `-m jvmlab doctor` or `-m pytest FILE`.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
clone=$(dirname "$(dirname "$here")")
folder=${XDG_CACHE_HOME:-$HOME/.cache}/jvmlab-ci/on-$(basename "$0" .sh)
python=${PYTHON:-python3}
unset PYTHONDONTWRITEBYTECODE

# Calls `install` in an empty folder, unless that has been done with these files as they are now.
install_once() {
    local stamp
    stamp=$(cat "$0" "$@" | cksum)
    if [ "$(cat "$folder/installed" 2>/dev/null)" != "$stamp" ]; then
        rm -rf "$folder"
        mkdir -p "$folder"
        install >&2
        echo "$stamp" >"$folder/installed"
    fi
}
