# The one toolkit is in that environment, which is not activated.
expect 0 "^CUDA .* at $PWD/conda$" conda/bin/rure-tidy --version
use "$PWD/conda"
