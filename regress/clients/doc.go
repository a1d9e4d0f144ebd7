// Package clients tests Drupe with real drivers and tools. Its tests need the build tag clients,
// and the packages that `make test-clients` installs.
//
// Each file in testdata/programs is run twice, on an empty Drupe cluster and on an empty PostgreSQL.
// It finds its server in PGHOST, PGPORT, PGUSER, PGPASSWORD and PGDATABASE. It must succeed on both
// and print the same, so a program needs no expected output.
package clients
