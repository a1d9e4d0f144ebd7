// Package cdbtm is the distributed transaction manager: two-phase commit with
// presumed abort, distributed snapshots, and recovery. docs/transactions.md
// gives its rules, and what goes wrong without each.
//
// The protocol is two state machines that do no I/O, qdMachine and qeMachine:
// a method for each event, and an interface of actions. Coordinator and
// Participant drive them over real links and disks, and the model test drives
// the same machines through every order of events.
//
// A driver owes its machine three things. It runs each event and the actions
// that it causes as one step under one mutex. It takes snapshots and starts
// statements under that same mutex. And it delivers messages in order or, by
// breaking the link, not at all. In return, no action ever needs to block.
package cdbtm
