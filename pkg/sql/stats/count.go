package stats

import (
	"math/rand/v2"

	"drupe/pkg/table"
)

// Count is the number of a table's rows on one node.
type Count struct {
	Rows      int
	Estimated bool
}

// CountRows visits as many pages as a survey does, and decodes no column.
func CountRows(a *table.Access, d *table.Descriptor) (Count, error) {
	labels, scanner, err := a.Survey(d)
	if err != nil {
		return Count{}, err
	}
	defer scanner.Close()
	chosen, seen := choosePages(labels, rand.New(rand.NewPCG(0, 0))), 0
	for _, label := range chosen {
		scanner.Visit(label.Number)
		for rows := 1; rows > 0; seen += rows {
			if rows, err = scanner.Next(); err != nil {
				return Count{}, err
			}
		}
	}
	return Count{seen * sumOf(labels).Rows / max(1, sumOf(chosen).Rows), len(chosen) < len(labels)}, nil
}
