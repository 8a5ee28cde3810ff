# Copy this to .github/workflows/. It expects detvet as a tool in go.mod.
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
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # Exit code 1 means findings, which the last step reports. 2 is a failure.
      - name: Write SARIF
        run: go tool detvet report -format sarif ./... > detvet.sarif || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: detvet.sarif
      - name: Annotate findings, and fail on them
        run: go tool detvet report -format github ./...
