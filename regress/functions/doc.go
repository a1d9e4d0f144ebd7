// Package functions calls every function, operator and cast in Drupe's table on edge values, and compares
// each result or error with PostgreSQL's.
//
//	go test ./regress/functions -seed 7 -calls 500 -only 'to_char|regexp_.*'
package functions
