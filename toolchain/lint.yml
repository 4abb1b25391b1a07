# What ./run lint adds. Apart from build.yml, since these need another LLVM.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - mypy=2.3.0
  - ruff=0.16.9
  - shellcheck=0.11.0
