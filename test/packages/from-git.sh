# pip, pre-commit and the action, each from the repository. This machine cannot
# build it, so they pass only by taking the wheel.
repository=$PWD/repository
export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@localhost PIP_NO_INDEX=1
commit() { git init -q && git add -A && git commit -q -m "$1" && git rev-parse HEAD; }
released=$(cd repository && commit released)
later=$(cd repository && echo >>lib/CMakeLists.txt && commit later)
git -C repository checkout -q "$released"

mkdir project && cd project
cp "$repository/examples/solver.cu" .
expect 1 '^::error file=solver.cu,.*title=rure-register-limit' env RUNNER_TEMP=/tmp \
  RURE_WHEELS=../packages RURE_FILES=solver.cu RURE_ARCH=sm_80 "$repository/scripts/action"

export PIP_FIND_LINKS=$packages
python -m venv /tmp/venv
expect 1 'No wheel of these sources' /tmp/venv/bin/pip install "git+file://$repository@$later"
expect 0 'Successfully installed rure.tidy' /tmp/venv/bin/pip install "git+file://$repository@$released"
expect 0 'is ready' /tmp/venv/bin/rure-tidy --doctor

cat >.pre-commit-config.yaml <<END
repos:
  - repo: $repository
    rev: $released
    hooks:
      - {id: rure-tidy, args: [--arch=sm_80]}
END
git init -q && git add -A && pre-commit install
expect 1 "error: 'integrate' cannot launch" git commit -m failing
/tmp/venv/bin/rure-tidy solver.cu --arch=sm_80 --fix >/dev/null
expect 0 '^rure-tidy\.+Passed' git commit -a -m fixed
