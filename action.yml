name: rure-tidy
description: Finds CUDA launches that fail or waste the GPU, and kernels that got worse, without a GPU.
inputs:
  build-dir:
    description: The directory of compile_commands.json.
  files:
    description: Sources or binaries, one per line. With build-dir, leave it out to check every file.
  arch:
    description: The architectures to compile for, such as sm_80,sm_90. By default, the build's.
  baseline:
    description: A file from --write-baseline. Only what is new or worse is then reported.
  arguments:
    description: More arguments, one per line and with no quotes. Compiler flags follow a line that is --.
  sarif-file:
    description: Where to write the findings as SARIF too.
  wheels:
    description: A directory with rure-tidy's wheel, for where pip's index has none.
  working-directory:
    description: The directory that the paths above start from.
    default: .
runs:
  using: composite
  steps:
    # The inputs go through the environment, so that no shell ever parses them.
    - name: Run rure-tidy
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RURE_BUILD_DIR: ${{ inputs.build-dir }}
        RURE_FILES: ${{ inputs.files }}
        RURE_ARCH: ${{ inputs.arch }}
        RURE_BASELINE: ${{ inputs.baseline }}
        RURE_ARGUMENTS: ${{ inputs.arguments }}
        RURE_SARIF_FILE: ${{ inputs.sarif-file }}
        RURE_WHEELS: ${{ inputs.wheels }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
