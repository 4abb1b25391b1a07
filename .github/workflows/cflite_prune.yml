name: Prune the fuzzing corpus
on:
  schedule:
    - cron: '17 13 * * *'
  workflow_dispatch:
permissions:
  actions: read  # The corpus is an artifact of earlier runs.
  contents: read
concurrency:
  group: fuzzing-corpus
jobs:
  prune:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address]
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: prune
          fuzz-seconds: 7200  # For all targets together.
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
