python -m venv "$HOME/venv"
"$HOME/venv/bin/pip" install --quiet --no-index "$packages"/*.whl
use "$HOME/venv"

# CMake finds the package beside a program on PATH.
expect 0 'Generating done' cmake -S project -B project/build -G Ninja -DCMAKE_CUDA_COMPILER=/opt/cuda/bin/nvcc
expect 0 'rure-tidy: wrote' cmake --build project/build --target tidy-baseline
sed -i 's/Points = 16/Points = 96/' project/include/relax.cuh
expect 1 "'relax' is worse than its baseline on sm_80: its spill stores rose from 0 to [1-9]" \
  cmake --build project/build --target tidy

pip install --quiet --no-index --target /tmp/target "$packages"/*.whl
expect 0 "^ok +clang's headers +/tmp/target/" /tmp/target/bin/rure-tidy --doctor

expect 0 'Successfully uninstalled' pip uninstall --yes rure-tidy
[[ -z $(find "$HOME/venv" -type f -path '*rure*') ]]
