# For projects/opsieve/ of OSS-Fuzz. Fill in the addresses here and in the Dockerfile.
homepage: "https://example.org/opsieve"
main_repo: "https://example.org/opsieve.git"
primary_contact: "maintainer@example.org"
language: c++
base_os_version: ubuntu-24-04
# MSan would need an instrumented LibTorch.
sanitizers:
  - address
  - undefined
fuzzing_engines:
  - libfuzzer
