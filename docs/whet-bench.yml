# Fails a pull request, or an entry in a merge queue, that makes a benchmark worse.
# Copy it to .github/workflows, and set the repository variables WHET_URL and
# WHET_REF to a clone URL for whet and the commit to build.
name: Benchmarks

on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: benchmarks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  bench:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the merge base must be in the clone
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version: stable # whet needs Go 1.25 or later, whatever go.mod says

      - name: Install whet
        env:
          WHET_URL: ${{ vars.WHET_URL }}
          WHET_REF: ${{ vars.WHET_REF }}
        run: |
          git clone --quiet -- "${WHET_URL:?set this repository variable}" "$RUNNER_TEMP/whet"
          git -C "$RUNNER_TEMP/whet" checkout --quiet "${WHET_REF:?set this repository variable}"
          go install -C "$RUNNER_TEMP/whet" ./cmd/whet

      - name: Compare with the base branch
        env:
          BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
        run: >-
          whet bench --base "$BASE"
          --markdown "$RUNNER_TEMP/whet.md" --html "$RUNNER_TEMP/whet.html" ./...

      - name: Add the report to the job summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUNNER_TEMP/whet.md" ]; then
            cat "$RUNNER_TEMP/whet.md" >> "$GITHUB_STEP_SUMMARY"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: benchmark-report
          path: ${{ runner.temp }}/whet.html
          if-no-files-found: ignore
