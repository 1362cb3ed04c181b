version: "2"

run:
  timeout: 10m
  build-tags: [outside]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - reassign
    - rowserrcheck
    - sloglint
    - sqlclosecheck
    - unconvert
    - unparam
    - usetesting
    - wastedassign

  settings:
    gosec:
      excludes:
        - G101 # takes any name with "token" in it for a credential
        - G104 # errcheck's job
        - G115 # flags every integer conversion
        - G204 # starting PostgreSQL is a feature
        - G301 # modes are chosen case by case, and tested where they matter
        - G302
        - G304 # the operator names the files
        - G404 # math/rand serves jitter and made-up data; secrets use crypto/rand
        - G702 # as G204
        - G703 # as G304
    nolintlint:
      allow-unused: true
      require-explanation: true
      require-specific: true
    usetesting:
      os-mkdir-temp: false # t.TempDir is closed to the account that runs PostgreSQL
    staticcheck:
      # Comments are written where they have something to say, and errors may
      # start with a proper name.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022]

    # Imports point one way:
    #   cli -> app -> web -> handlers -> views, features -> models
    #   deadletter, reconcile -> receive -> deliver -> remote
    # Tests may reach upwards, to use the real wiring.
    depguard:
      rules:
        fiber:
          files: ["!${base-path}/web/**", "!${base-path}/handlers/**"]
          deny:
            - {pkg: github.com/gofiber, desc: only web and handlers know Fiber}
            - {pkg: github.com/valyala/fasthttp, desc: only web and handlers know Fiber}
        cli:
          files: ["!$test", "!${base-path}/main.go", "!${base-path}/internal/cli/**"]
          deny:
            - {pkg: relevo/internal/cli, desc: only main calls cli}
        app:
          files: ["!$test", "!${base-path}/internal/{cli,app,demo}/**"]
          deny:
            - {pkg: relevo/internal/app, desc: only the commands and the demo start the app}
        web:
          files: ["!$test", "!${base-path}/internal/app/**", "!${base-path}/web/**"]
          deny:
            - {pkg: relevo/web, desc: only app uses web}
        handlers:
          files: ["!$test", "!${base-path}/internal/app/**", "!${base-path}/{web,handlers}/**"]
          deny:
            - {pkg: relevo/handlers, desc: handlers are reached through web}
        views:
          files: ["!$test", "${base-path}/internal/**", "!${base-path}/internal/{cli,app}/**"]
          deny:
            - {pkg: relevo/views, desc: a feature returns data and leaves the page to handlers}
        bulk:
          files: ["!$test", "${base-path}/internal/{deadletter,receive,deliver,remote}/**"]
          deny:
            - {pkg: relevo/internal/bulk, desc: bulk is above deadletter}
            - {pkg: relevo/internal/reconcile, desc: reconcile is above deadletter}
        models:
          files: ["!$test", "${base-path}/models/**"]
          deny:
            - {pkg: relevo/, desc: models import nothing of Relevo}
        receive:
          files: ["!$test", "${base-path}/internal/{receive,deliver,remote}/**"]
          deny:
            - {pkg: relevo/internal/deadletter, desc: deadletter is above receive}
            - {pkg: relevo/internal/reconcile, desc: reconcile is above receive}
        deliver:
          files: ["!$test", "${base-path}/internal/{deliver,remote}/**"]
          deny:
            - {pkg: relevo/internal/receive, desc: receive is above deliver}
        remote:
          files: ["!$test", "${base-path}/internal/remote/**"]
          deny:
            - {pkg: relevo/internal/deliver, desc: deliver is above remote}
        shared:
          files: ["!$test", "${base-path}/internal/{alert,audit,config,mapping,mask,names,postgres,provider,secret,together,witness}/**"]
          deny:
            - {pkg: relevo/internal/auth, desc: &shared "features share this package, so it imports none of them"}
            - {pkg: relevo/internal/deadletter, desc: *shared}
            - {pkg: relevo/internal/deliver, desc: *shared}
            - {pkg: relevo/internal/receive, desc: *shared}
            - {pkg: relevo/internal/reconcile, desc: *shared}
            - {pkg: relevo/internal/remote, desc: *shared}
            - {pkg: relevo/internal/retention, desc: *shared}
            - {pkg: relevo/internal/trace, desc: *shared}
        pretend:
          files: ["!$test", "${base-path}/internal/demo/pretend/**"]
          deny:
            - {pkg: relevo/, desc: the systems that judge Relevo share no code with it}

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold made-up secrets and call their own servers.
      - path: _test\.go
        linters: [gosec, noctx]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [relevo]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
