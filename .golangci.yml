version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      locale: UK
      mode: restricted
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's builder is a small language of its own, made to be dot-imported.
      - path: gen/
        text: dot.imports
formatters:
  enable: [gofmt]
