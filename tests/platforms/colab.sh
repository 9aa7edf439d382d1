#!/usr/bin/env bash
# Python, whose tests start kernels that have Colab's packages, with jvmlab installed on top.
. "$(dirname "$0")/common.sh"

install() {
    "$python" -m venv "$folder"
    "$folder/bin/python" -m pip install -q -r "$here/colab.txt"
    # Nothing holds the versions now: test_colab.py sees whether this leaves them alone.
    env -u PYTHONPATH "$folder/bin/python" -m pip install -q "$clone"
}
install_once "$here/colab.txt" "$clone/setup.cfg"
JVMLAB_TEST_KERNEL=$folder/bin/python PYTHONPATH=$clone exec "$python" "$@"
