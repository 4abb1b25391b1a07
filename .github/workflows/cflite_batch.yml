name: Fuzz every night
on:
  schedule:
    - cron: '17 1 * * *'
  workflow_dispatch:
permissions:
  actions: read  # The corpus is an artifact of earlier runs.
  contents: read
concurrency:
  group: fuzzing-corpus  # Shared with pruning, so that neither undoes the other.
jobs:
  batch:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: batch
          fuzz-seconds: 10800  # For all targets together.
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
