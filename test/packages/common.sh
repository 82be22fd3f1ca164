# scripts/test-packages runs each other script here after this one, on the old machine.

packages=$PWD/packages

# expect STATUS PATTERN COMMAND... wants that status, and output that matches.
expect() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  "$@" >/tmp/log 2>&1 || status=$?
  if ((status != wanted)) || ! grep -m 1 -E -- "$pattern" /tmp/log; then
    cat /tmp/log >&2
    echo "wanted status $wanted and '$pattern', and got status $status, from: $*" >&2
    exit 1
  fi
}

# use PREFIX finds and fixes a launch with that installation, among its examples.
use() {
  PATH=$1/bin:$PATH
  cd "$(mktemp -d)"
  cp -r "$1/share/doc/rure-tidy/examples/." .
  expect 1 "error: 'integrate' cannot launch" rure-tidy solver.cu --arch=sm_80
  echo "the first finding came after $SECONDS s"
  expect 0 'applied 1 fix' rure-tidy solver.cu --arch=sm_80 --fix
  expect 0 'ok +nvcc' rure-tidy --doctor
  expect 0 '^USAGE' rure-clangd --help
}

expect 0 '^1000$' id -u
expect 0 "'2.28'" python -c 'import platform; print(platform.libc_ver())'
