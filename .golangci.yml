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
      # These are deprecated for games. The library itself is what they are for.
      - path-except: examples/
        text: 'SA1019: .* It is a detail of salvo\.World'
formatters:
  enable: [gofmt]
