// Package lists has the few operations on slices that package slices lacks.
package lists

// Tabulate returns f(0) to f(n-1).
func Tabulate[T any](n int, f func(int) T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = f(i)
	}
	return out
}

// Map returns f of each element.
func Map[T, U any](in []T, f func(T) U) []U {
	return Tabulate(len(in), func(i int) U { return f(in[i]) })
}

// Partition splits a list into the elements that pass a test and the others.
func Partition[T any](in []T, test func(T) bool) (pass, fail []T) {
	for _, x := range in {
		if test(x) {
			pass = append(pass, x)
		} else {
			fail = append(fail, x)
		}
	}
	return pass, fail
}

// Filter returns the elements that pass a test, in a new slice.
func Filter[T any](in []T, test func(T) bool) (pass []T) {
	for _, x := range in {
		if test(x) {
			pass = append(pass, x)
		}
	}
	return pass
}

// All reports whether every element passes a test.
func All[T any](in []T, test func(T) bool) bool {
	for _, x := range in {
		if !test(x) {
			return false
		}
	}
	return true
}

// UpTo returns 0 to n-1.
func UpTo(n int) []int { return Tabulate(n, func(i int) int { return i }) }

// Pick returns the elements at some positions.
func Pick[T any](in []T, positions []int) []T {
	return Map(positions, func(i int) T { return in[i] })
}
