# For rattler-build. scripts/package has built and installed the programs.
package:
  name: rure-tidy
  version: ${{ env.get("RURE_VERSION") }}

build:
  script:
    env:
      RURE_PREFIX: ${{ env.get("RURE_PREFIX") }}
    content: cp -a "$RURE_PREFIX/." "$PREFIX"
  dynamic_linking:
    # They find their libraries from their own place.
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28

about:
  summary: Finds CUDA launches that fail or waste the GPU, without a GPU
  license: Apache-2.0 WITH LLVM-exception
