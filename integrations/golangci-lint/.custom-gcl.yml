# For "golangci-lint custom", which builds ./custom-gcl.
version: v2.15.0
plugins:
  - module: github.com/detvet/detvet
    import: github.com/detvet/detvet/golangci
    path: ../detvet # your checkout of detvet
