- id: detvet
  name: detvet
  description: Finds output that differs from run to run.
  language: golang
  entry: detvet report
  types: [go]
  pass_filenames: false
  require_serial: true
