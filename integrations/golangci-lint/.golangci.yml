version: "2"
linters:
  enable:
    - detvet
  settings:
    custom:
      detvet:
        type: module
        description: Finds output that differs from run to run.
        settings:
          # These are the defaults.
          analyzers: [mapiter, tiesort, jsonkeys, fanin, keydrift, directives, deterministic]
          sinks: [hash, cut, encode, compare, write, text]
          tests: false
          doubtful: false
          severity: false
          deterministic-takes: []
          unused-ignores: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false # or another linter's issue on the same line hides detvet's
