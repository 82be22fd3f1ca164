# pre-commit installs the wheel of the pinned revision; docs/ci.md has the set-up.
- id: rure-tidy
  name: rure-tidy
  description: Checks the CUDA sources that a commit changes.
  entry: rure-tidy
  args: [-p, build]
  language: python
  files: '(?i)\.cu$'
  # One run sees the files together, and uses every core itself.
  require_serial: true
- id: rure-tidy-project
  name: rure-tidy, on the whole project
  description: Checks every CUDA source when one of them, a header or the configuration changes.
  entry: rure-tidy
  args: [-p, build]
  language: python
  files: '(?i)(\.(cu|cuh|h|hh|hpp|inl|c|cc|cpp|cxx)|\.clang-tidy)$'
  pass_filenames: false
