version: "2"

run:
  build-tags: [clients, monitoring, hosts, release]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    depguard:
      rules:
        # Each library has one home.
        pgproto3:
          files: ["!**/pkg/pgwire/**"]
          deny: [pkg: github.com/jackc/pgproto3]
        pg_query:
          files: ["!**/pkg/sql/{parse,bind}/**"]
          deny: [pkg: github.com/pganalyze/pg_query_go]
        pebble:
          files: ["!**/pkg/store/**"]
          list-mode: lax
          deny: [pkg: github.com/cockroachdb/pebble]
          allow: [github.com/cockroachdb/pebble/v2/vfs]

        # State machines do no I/O, so that a test can walk every order of events.
        machines:
          files: ["**/pkg/cdbtm/*_machine.go"]
          deny: [pkg: net, pkg: os, pkg: sync, pkg: time]

        # The layers, from the top: no package may be imported by one listed after it, except in tests.
        # nodes
        coordinator: {deny: [pkg: drupe/pkg/coordinator], files: ["!$test", "**/pkg/**", "!**/pkg/coordinator/**"]}
        segment: {deny: [pkg: drupe/pkg/segment], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment}/**"]}
        node: {deny: [pkg: drupe/pkg/node], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node}/**"]}
        monitor: {deny: [pkg: drupe/pkg/monitor], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node}/**"]}
        status: {deny: [pkg: drupe/pkg/status], files: ["!$test", "**/pkg/**", "!**/pkg/coordinator/**"]}
        backup: {deny: [pkg: drupe/pkg/backup], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment}/**"]}
        # clients
        pgwire: {deny: [pkg: drupe/pkg/pgwire], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire}/**"]}
        session: {deny: [pkg: drupe/pkg/session], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session}/**"]}
        # SQL
        system: {deny: [pkg: drupe/pkg/sql/system], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system}/**"]}
        ddl: {deny: [pkg: drupe/pkg/sql/ddl], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl}/**"]}
        exec: {deny: [pkg: drupe/pkg/sql/exec], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec}/**"]}
        planner: {deny: [pkg: drupe/pkg/sql/planner], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner}/**"]}
        rewrite: {deny: [pkg: drupe/pkg/sql/rewrite], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/rewrite}/**"]}
        estimate: {deny: [pkg: drupe/pkg/sql/estimate], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/rewrite,sql/estimate}/**"]}
        stats: {deny: [pkg: drupe/pkg/sql/stats], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,status,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/rewrite,sql/estimate,sql/stats}/**"]}
        plan: {deny: [pkg: drupe/pkg/sql/plan], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/plan}/**"]}
        bind: {deny: [pkg: drupe/pkg/sql/bind], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/plan,sql/bind}/**"]}
        logical: {deny: [pkg: drupe/pkg/sql/logical], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/planner,sql/rewrite,sql/estimate,sql/plan,sql/bind,sql/logical}/**"]}
        parse: {deny: [pkg: drupe/pkg/sql/parse], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql/system,sql/ddl,sql/exec,sql/plan,sql/bind,catalog,sql/parse}/**"]}
        copyfmt: {deny: [pkg: drupe/pkg/sql/copyfmt], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql}/**"]}
        expr: {deny: [pkg: drupe/pkg/sql/expr], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql}/**"]}
        picture: {deny: [pkg: drupe/pkg/sql/picture], files: ["!$test", "**/pkg/**", "!**/pkg/sql/{expr,picture}/**"]}
        regex: {deny: [pkg: drupe/pkg/sql/regex], files: ["!$test", "**/pkg/**", "!**/pkg/sql/{expr,regex}/**"]}
        catalog: {deny: [pkg: drupe/pkg/catalog], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql,catalog}/**"]}
        access: {deny: [pkg: drupe/pkg/access], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql,catalog,access}/**"]}
        # distribution
        cdbtm: {deny: [pkg: drupe/pkg/cdbtm], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql,catalog,cdbtm}/**"]}
        dispatch: {deny: [pkg: drupe/pkg/dispatch], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,backup,pgwire,session,sql,catalog,cdbtm,dispatch}/**"]}
        # storage
        table: {deny: [pkg: drupe/pkg/table], files: ["!$test", "**/pkg/**", "!**/pkg/{coordinator,segment,node,pgwire,session,sql,catalog,cdbtm,dispatch,table}/**"]}
        sequence: {deny: [pkg: drupe/pkg/sequence], files: ["!$test", "**/pkg/{heap,index,xact,lock,snapshot,twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        heap: {deny: [pkg: drupe/pkg/heap], files: ["!$test", "**/pkg/{index,xact,lock,snapshot,twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        index: {deny: [pkg: drupe/pkg/index], files: ["!$test", "**/pkg/{xact,lock,snapshot,twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        # transactions
        xact: {deny: [pkg: drupe/pkg/xact], files: ["!$test", "**/pkg/{lock,snapshot,twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        lock: {deny: [pkg: drupe/pkg/lock], files: ["!$test", "**/pkg/{snapshot,twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        snapshot: {deny: [pkg: drupe/pkg/snapshot], files: ["!$test", "**/pkg/{twophase,distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        # logs
        twophase: {deny: [pkg: drupe/pkg/twophase], files: ["!$test", "**/pkg/{distributedlog,clog,store,vector,types,fault,pgerror}/**"]}
        distributedlog: {deny: [pkg: drupe/pkg/distributedlog], files: ["!$test", "**/pkg/{clog,store,vector,types,fault,pgerror}/**"]}
        clog: {deny: [pkg: drupe/pkg/clog], files: ["!$test", "**/pkg/{store,vector,types,fault,pgerror}/**"]}
        # base
        spill: {deny: [pkg: drupe/pkg/spill], files: ["!$test", "**/pkg/{store,vector,types,fault,pgerror}/**"]}
        store: {deny: [pkg: drupe/pkg/store], files: ["!$test", "**/pkg/{vector,types,fault,pgerror}/**"]}
        vector: {deny: [pkg: drupe/pkg/vector], files: ["!$test", "**/pkg/{types,fault,pgerror}/**"]}
        types: {deny: [pkg: drupe/pkg/types], files: ["!$test", "**/pkg/{fault,pgerror}/**"]}
        json: {deny: [pkg: drupe/pkg/json], files: ["!$test", "**/pkg/{fault,pgerror}/**"]}
        metrics: {deny: [pkg: drupe/pkg], files: ["**/pkg/metrics/**"]}
        fault: {deny: [pkg: drupe/pkg/fault], files: ["!$test", "**/pkg/pgerror/**"]}
