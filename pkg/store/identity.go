package store

// ContentID numbers the segments from zero.
type ContentID int16

// Coordinator is the QD's content id.
const Coordinator ContentID = -1
