version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  exclusions:
    presets: [std-error-handling]
  settings:
    # The import directions of docs/architecture.md. Tests may reach further.
    depguard:
      rules:
        crawl:
          files: ["**/crawl/**", "!$test"]
          deny: [{pkg: mcpcensus/extract}, {pkg: mcpcensus/census}, {pkg: mcpcensus/queries}, {pkg: mcpcensus/reports}, {pkg: mcpcensus/data}]
        extract:
          files: ["**/extract/**", "!$test"]
          deny: [{pkg: mcpcensus/crawl}, {pkg: mcpcensus/census}, {pkg: mcpcensus/queries}, {pkg: mcpcensus/reports}, {pkg: mcpcensus/data}, {pkg: net/http}, {pkg: database/sql}, {pkg: os/exec}, {pkg: time$}]
        census:
          files: ["**/census/**", "!$test"]
          deny: [{pkg: mcpcensus/reports}]
        reports:
          files: ["**/reports/**", "!$test"]
          deny: [{pkg: mcpcensus/crawl}, {pkg: mcpcensus/extract}, {pkg: mcpcensus/data}]
        leaves:
          files: ["**/queries/**", "**/data/**", "!$test"]
          deny: [{pkg: mcpcensus}]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
