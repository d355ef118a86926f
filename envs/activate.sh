# Sourced by ./run and ./check. Brings .venv up to date with the pinned requirements that its
# arguments name, and puts it first on the PATH. `newest` can limit the minor version of Python.

venv="$home/.venv"

if [[ "$OSTYPE" == msys* || "$OSTYPE" == cygwin* ]]; then
    echo "$0 doesn't run on Windows itself. Use WSL: run \`wsl --install\`, and clone ordrum there." >&2
    exit 1
fi

minor_version() {
    "$1" -c 'import sys; print(sys.version_info.minor)' 2>/dev/null
}

is_supported() {
    local minor
    minor="$(minor_version "$1")" && ((11 <= minor && minor <= ${newest:-minor}))
}

find_python() {
    local python range="or later"
    # 3.14 comes last, since it has no gensim.
    for python in ${PYTHON:-python3 python3.13 python3.12 python3.11 python3.14}; do
        if is_supported "$python"; then
            echo "$python"
            return
        fi
    done
    [[ -z "${newest:-}" ]] || range="to 3.$newest"
    echo "$0 needs Python 3.11 $range. Put it on the PATH, or name it in PYTHON." >&2
    return 1
}

# A virtual environment holds absolute paths, so one that has moved is made anew.
is_usable() {
    [[ "$(cat "$venv/.home" 2>/dev/null)" == "$home" ]] && is_supported "$venv/bin/python" &&
        [[ -z "${PYTHON:-}" || "$(minor_version "$PYTHON")" == "$(minor_version "$venv/bin/python")" ]]
}

pip_install() {
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

if ! is_usable; then
    python="$(find_python)"
    "$python" -m venv --clear "$venv"
    # Snakemake needs this, and it has no wheel for 3.14. With no compiler it is pure Python.
    CC=true pip_install --no-cache-dir "$(grep ^immutables== "$home/envs/requirements.txt")"
    echo "$home" >"$venv/.home"
fi

for name in "$@"; do
    stamp="$(cat "$home/envs/$name" "$home/pyproject.toml" | cksum)"
    if [[ "$(cat "$venv/.$name" 2>/dev/null)" != "$stamp" ]]; then
        echo "Installing envs/$name into .venv. The first time takes a few minutes." >&2
        pip_install --requirement "$home/envs/$name" --editable "$home"
        echo "$stamp" >"$venv/.$name"
    fi
done

export PATH="$venv/bin:$PATH"
