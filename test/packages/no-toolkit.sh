# The machine has no toolkit. There is one in /kit, where nothing looks.
tool=$PWD/deb/usr/bin/rure-tidy
expect 2 "^ +python3 -m pip install --target $HOME/.local/share/rure-tidy/cuda nvidia-cuda-nvcc" "$tool" --doctor
python -m venv /tmp/own && /tmp/own/bin/pip install --quiet --no-index "$packages"/*.whl
expect 2 '^ +/tmp/own/bin/python -m pip install nvidia-cuda-nvcc' /tmp/own/bin/rure-tidy --doctor
expect 2 'get one with: /tmp/own/bin/python' /tmp/own/bin/rure-tidy repository/examples/solver.cu --arch=sm_80

# finds DIRECTORY [SETTING] links the toolkit there for one run.
finds() {
  mkdir -p "$(dirname "$1")" && ln -s /kit "$1"
  expect 0 'at /kit$' env "${@:2}" "$tool" --version
  rm "$1"
}
finds "$HOME/.local/share/rure-tidy/cuda/nvidia/cu13"
finds "$HOME/.local/lib/python3.10/site-packages/nvidia/cu13"
finds /tmp/conda CONDA_PREFIX=/tmp/conda
finds /tmp/own/lib/python3.10/site-packages/nvidia/cu13 VIRTUAL_ENV=/tmp/own
finds /tmp/own/lib/python3.10/site-packages/nvidia/cu13 "PATH=/tmp/own/bin:$PATH"
expect 0 'no CUDA toolkit found' "$tool" --version
