# A GitHub Actions workflow, for a project that has opsieve as a submodule.
# Copy it to .github/workflows/, and change the lines that name my_ops.
name: opsieve

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  OPSIEVE: third_party/opsieve/run

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: mamba-org/setup-micromamba@v2
      - name: Keep opsieve's compiled objects
        uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/ccache
          key: opsieve-ccache-${{ hashFiles('third_party/opsieve/CHANGELOG.md') }}
      - name: Build
        env:
          CCACHE_DIR: ${{ runner.temp }}/ccache
        run: |
          "$OPSIEVE" --version
          "$OPSIEVE" exec clang++ -std=c++20 -O2 -g -shared -fPIC my_ops.cc -ltorch_cpu -lc10 -o libmy_ops.so

      - name: Restore the corpus
        if: github.event_name != 'pull_request'
        uses: actions/cache/restore@v4
        with:
          path: out/corpus
          key: opsieve-corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: opsieve-corpus-${{ matrix.shard }}-
      - name: Check a pull request, or fuzz at night
        env:
          COMMAND: ${{ github.event_name == 'pull_request' && 'check --cases 5000' || 'fuzz --time 1h' }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          read -ra command <<<"$COMMAND"
          "$OPSIEVE" "${command[@]}" --load libmy_ops.so --shard "$SHARD" --known opsieve-known.json --out out
      - name: Save the corpus
        if: ${{ !cancelled() && github.event_name != 'pull_request' }}
        uses: actions/cache/save@v4
        with:
          path: out/corpus
          key: opsieve-corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: |
            out
            !out/corpus

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/ccache
          key: opsieve-ccache-${{ hashFiles('third_party/opsieve/CHANGELOG.md') }}
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        env:
          CCACHE_DIR: ${{ runner.temp }}/ccache
        run: |
          "$OPSIEVE" report shards --out report
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: opsieve-report
          path: report
