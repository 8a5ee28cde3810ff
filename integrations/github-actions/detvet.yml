# Copy this to .github/workflows/. It expects detvet as a tool in go.mod.
# A pull request fails only for the findings that it adds. Code scanning lists them all.
name: detvet

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read
  security-events: write

jobs:
  detvet:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # -since needs the history and the base branch
      - uses: actions/setup-go@v6
        with:
          go-version: stable # detvet report needs Go 1.26 or later, whatever go.mod says
      # With a baseline, put "-baseline .detvet-baseline" in place of -since, and drop the "if".
      - name: Annotate new findings, and fail on them
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.base_ref }}
        run: go tool detvet report -since "origin/$BASE" -format github ./...
      # Code scanning closes an alert that an upload lacks, so this has no -since.
      # Exit code 1 means findings, and 2 is a failure.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() }}
        run: go tool detvet report -format sarif ./... > detvet.sarif || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: detvet.sarif
