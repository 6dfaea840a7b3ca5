# Save this as .github/workflows/checks.yml, beside your achro.toml.
name: checks
on: push
permissions:
  contents: read
env:
  ACHRO_GIT: https://example.org/achro.git # your course gives this address
  ACHRO_REV: main # and a commit, so that each run is the same
jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/achro
          key: achro-${{ env.ACHRO_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          git clone "$ACHRO_GIT" "$RUNNER_TEMP/achro"
          git -C "$RUNNER_TEMP/achro" checkout "$ACHRO_REV"
          cargo +stable install --locked --path "$RUNNER_TEMP/achro"
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/achro
          key: achro-${{ env.ACHRO_REV }}
      - run: achro test --html report.html --junit report.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: report.*
