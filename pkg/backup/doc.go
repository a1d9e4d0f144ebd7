// Package backup copies a running cluster, as it was at one point, and copies it back.
//
// # The point
//
// Checkpoints that the nodes take each in its own time are not a backup. One segment's may
// have T's commit, while another's ends before T's prepare record and the QD's begins after
// T's FORGET. Holding up only the QD's decisions is not enough either: phase two, FORGET,
// vacuum, dropped storage and the id ceilings all go on by themselves.
//
// So a backup holds up the one thing that all of them pass through, store.Commit:
//
//  1. Each node stops new writes from starting, and says so.
//  2. Once all have, each marks its log and lets writes go on. Its image ends at the mark.
//
// Call the moment between the two steps P. A node that has let go by itself before its mark
// says so, and both steps are repeated. So every write in an image began before P, and every
// write that ended before P is in its image. No clocks are compared. The images are what
// the disks could hold if all nodes had lost power at P, and a restored cluster starts with
// the ordinary recovery of docs/transactions.md. That is the whole argument; case by case:
//
//   - A commit that was acknowledged before the backup began was forced before P.
//   - A one-phase commit is one write on one segment. It is in the image or not, and if any
//     write in any image rests on having seen it, it was in the log before P.
//   - A commit record began before P, so after all of its prepare records had ended. A branch
//     whose phase two is pending comes back prepared, and the record commits it. A FORGET
//     began after every branch's commit had ended. With neither, no branch has committed.
//   - An outside manager's transaction is prepared, with its locks, if the QD's record is in
//     the image and its verdict is not. A verdict ends before any segment hears of it.
//   - The files of pg_twophase are linked after P and before the mark. A record leaves the
//     store only after its file is there, and a file goes only after the outcome is written,
//     so nothing is in neither place. A file that was removed before P is not in the image.
//   - DDL is rows under the same commit. Storage is dropped, and vacuum acts on a horizon,
//     only after the outcomes that allow it are durable somewhere, so those are in an image.
//   - A sequence's position and an id's ceiling are forced before the value is used, so no
//     image holds a value that the restored cluster will give out again.
//   - A node knows of a peer only a position and an epoch that the peer had forced before.
//     So the links' check for an older copy passes, and is left on for the restored cluster.
//
// # The hold
//
// Each node ends its own hold after holdLimit, so a node that is slow, or the death of the
// program that takes the backup, costs no more than that. Without a backup, a write pays one
// atomic load.
package backup
