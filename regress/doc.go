// Package regress tests whole clusters of real processes.
//
// Each sql/X.sql runs through psql and must print expected/X.out. Each isolation/X.sql runs on
// several connections and must print isolation/expected/X.out. What a file printed is left in
// results/. Afterwards every node must be up, and no log may hold a Go panic.
//
//	make regress [FILE=X] [UPDATE=1] [DIR=cluster]
//	go test ./regress -count=1 [-run 'TestSQL/^X$'] [-update] [-dir cluster]
//
// Every file gets a new cluster, unless -dir names a running one. A file whose first line is
// "-- set: name=value ..." always gets a new one, with those settings.
//
// In output, the cluster's directory reads $DIR. Its ports read $QD, $SEG0, ... in a column whose
// name holds "port", and after "127.0.0.1:", "port" or "-p".
//
// # SQL files
//
// "\c :seg0" connects to segment 0 in utility mode, and "\c :qd" goes back. The variables qd_port,
// seg0_port, ... hold the ports. The working directory is regress/.
//
// # Isolation files
//
// The notation extends Cloudberry's isolation2. A statement ends with the line that ends in a semicolon.
//
//	SQL;           run on the default connection
//	1: SQL;        run on connection 1
//	0U: SQL;       run on segment 0 in utility mode; 0U takes every suffix below
//	1&: SQL;       start a statement that must block
//	1>: SQL;       start a statement that may block
//	1<:            wait for that statement, and print its result
//	1~: SQL;       repeat a query until it returns true
//	1q:            close the connection, even in the middle of a statement
//	!kill NODE     SIGKILL qd, seg0, ...
//	!down NODE     wait until the node has died by itself
//	!freeze NODE   SIGSTOP
//	!thaw NODE     SIGCONT
//	!stop          shut every node down cleanly
//	!start         start the nodes that are down
//	!launch NODE   start that node alone
//	!settle        wait until no transaction is open or in doubt, and pg_twophase is empty
//	!ls NODE/PATH  count the files in a directory of the node
//
// A connection that dies prints "connection lost", and its next statement opens a new one.
// If it died while idle and outside a transaction, the statement that finds this out still runs.
// How the network reported a lost segment reads $CAUSE, and a number in a deadlock's detail $ID.
package regress
