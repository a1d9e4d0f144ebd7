# make regress [FILE=name] [UPDATE=1] [DIR=cluster]  the SQL and isolation files: one of them,
#                                                    rewriting expected output, on a running cluster
# make bench [ARGS='--run copy --rows 500000']       Drupe against PostgreSQL; see ARGS=--help
# make bench ARGS='--write-tpch DIR --scale 0.1'     the TPC-H-shaped data, and scripts for psql
# make chaos [FAULTS=1000] [SEED=7]                  real processes under random faults, for 20 s or so many faults
# make sqllogictest [DIR=path] [ARGS=--help]         the .test files of a directory, by default ../shared/sqllogictest
# make differential [QUERIES=100000] [SEED=1]        random statements, compared with PostgreSQL; see ARGS=--help
# make test-clients [ARGS='-run /JDBC']              real drivers and pgbouncer, compared with PostgreSQL
# make test-monitoring                               the alert rules under promtool, and the status page in Chromium
# make test-hosts                                    four nodes in network namespaces, with partitions; needs root
# make dist, make test-release                       the release archive; that and a clone, used as a user would
# make stored-cluster                                the data directory of this version, for later ones to open
# make fuzz [FUZZTIME=10m] [FUZZ=Page]               each fuzz target, or those that match, for 30 s or so long
FILE :=
UPDATE :=
DIR :=
ARGS :=
FAULTS := 0
QUERIES := 10000
SEED := 1
FUZZ :=
FUZZTIME := 30s

# The property tests try the same cases every time, unless this is changed.
export RAPID_SEED ?= 1

LINT_VERSION := v2.15.0
LINT := bin/tools/$(LINT_VERSION)/golangci-lint
NODE_MODULES := regress/clients/testdata/node_modules
BROWSER_MODULES := regress/browser/node_modules
CLIENT_PACKAGES := python3-psycopg python3-psycopg2 python3-sqlalchemy python3-django default-jdk-headless libpostgresql-jdbc-java pgbouncer
CLIENT_PACKAGES += libbtm-java libgeronimo-jta-1.2-spec-java libslf4j-java libmariadb-java mariadb-server-core mariadb-client-core
RACE_PACKAGES := cdbtm dispatch xact lock snapshot twophase distributedlog clog heap table store

name = $(basename $(notdir $(FILE)))
version = $(word 3,$(shell bin/qd --version))
release = drupe-$(version)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: fuzz chaos build test test-clients test-monitoring regress lint race bench sqllogictest differential
.PHONY: test-hosts dist test-release stored-cluster

build:
	go build -o bin/ ./cmd/...

# -count=1: Go's test cache cannot see that the regression tests depend on the programs.
test: build
	scripts/need.sh postgresql-client postgresql ieee-data isolationtester
	go test -count=1 ./...

test-clients: build $(NODE_MODULES)
	scripts/need.sh postgresql-client postgresql $(CLIENT_PACKAGES)
	go test -count=1 -tags clients ./regress/clients $(ARGS)

test-monitoring: build $(BROWSER_MODULES)
	scripts/need.sh prometheus chromium
	go test -count=1 -tags monitoring ./regress -run Monitoring $(ARGS)

test-hosts: build
	scripts/need.sh iproute2 nftables
	go test -count=1 -tags hosts ./regress/hosts $(ARGS)

dist: build
	rm -rf dist
	mkdir dist
	tar -czf dist/$(release).tar.gz --transform 's,^,$(release)/,' --sort=name --owner=0 --group=0 --mode=u+w,go=rX \
		bin/qd bin/qe scripts systemd monitoring docs README.md CHANGELOG.md

test-release: dist
	scripts/need.sh postgresql-client systemd
	go test -count=1 -tags release ./regress -run '^TestRelease' $(ARGS)

stored-cluster: build
	scripts/need.sh postgresql-client
	go test -count=1 ./regress -run TestStoredClusters -store-as $(version)

$(NODE_MODULES) $(BROWSER_MODULES): %/node_modules: %/package-lock.json
	scripts/need.sh npm
	npm ci --prefix $(@D) --ignore-scripts --no-audit --no-fund

regress: build
	$(if $(FILE),$(if $(wildcard regress/*/$(name).sql),,$(error no regression file is named $(name).sql)))
	scripts/need.sh postgresql-client
	go test -count=1 ./regress -run '^Test(SQL|Isolation)$$$(if $(FILE),/^$(name)$$)' \
		$(if $(UPDATE),-update) $(if $(DIR),-dir "$$(realpath '$(DIR)')")

lint: $(LINT)
	$(LINT) run ./...
	go vet ./...

race:
	go test -race -short $(RACE_PACKAGES:%=./pkg/%/...)

# Go fuzzes one target at a time. It leaves what it finds in testdata, where make test runs it.
fuzz:
	grep -r --include='*_test.go' -o '^func Fuzz\w*' pkg | grep '$(FUZZ)' | while IFS=': ' read -r file _ target; do \
		go test "./$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $(ARGS) || exit; \
	done

chaos: build
	go run ./regress/chaos --faults $(FAULTS) --seed $(SEED)

sqllogictest: build
	scripts/need.sh postgresql
	go run ./regress/sqllogictest $(ARGS) '$(or $(DIR),../shared/sqllogictest)'

differential: build
	scripts/need.sh postgresql
	go run ./regress/differential --queries $(QUERIES) --seed $(SEED) $(ARGS)

bench: build
	scripts/need.sh postgresql
	go run ./bench $(ARGS)

$(LINT):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
