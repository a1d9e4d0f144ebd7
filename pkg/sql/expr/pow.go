package expr

// #cgo LDFLAGS: -lm
// #include <math.h>
import "C"

// pow is the C library's, as in PostgreSQL. Go's is often off in the last digits.
func pow(x, y float64) float64 { return float64(C.pow(C.double(x), C.double(y))) }
