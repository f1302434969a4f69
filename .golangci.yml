version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, errorlint, ineffassign, lll, misspell, nilerr, unconvert, unparam, usestdlibvars]
  settings:
    lll: {line-length: 140}
  exclusions:
    rules:
    # Test helpers may take what their callers all happen to pass.
    - linters: [unparam]
      path: _test\.go
    # The alias keeps go.yaml.in/yaml/v3 out of the direct dependencies.
    - linters: [staticcheck]
      text: "SA1019: .*goyaml.v3|SA1019: yaml(12)?\\."
formatters:
  enable: [gofmt]
