// Package tables holds package-level variables that random kernels read from outside their own package.
package tables

// A Vertex is the end of an edge.
type Vertex struct{ ID int32 }

// Kernels see these as they are at a launch. Origin never changes, and arguments may point to it.
var (
	Width  int
	Steps  = make([]uint8, 300)
	Origin = Vertex{ID: 99}
)

// Change gives the exported variables the values that belong to n, in place.
func Change(n int) {
	Width = n%7 + 1
	for i := range Steps {
		Steps[i] = uint8(i*5 + n)
	}
}

// The launcher cannot name these, so their values are built into a kernel.
var (
	squares = [...]int16{0, 1, 4, 9, 16, 25, 36, 49}
	rows    = [][]int32{{1}, nil, {2, 3, 5}, {-8, 13}}
	units   = []struct {
		name   string
		powers []int32
	}{{"one", []int32{1}}, {"binary", []int32{1, 2, 4}}, {"decimal", []int32{1, 10}}}
)

// Square panics unless i is below 8.
func Square(i int) int16 { return squares[i] }

// Row adds up a short row, which may be nil.
func Row(i int) (sum int32) {
	for _, v := range rows[i&3] {
		sum = sum*3 + v
	}
	return sum
}

// Power searches for the first unit whose name has at least so many letters. It panics if that has no such power.
func Power(letters, n int) int32 {
	for i := range units {
		if len(units[i].name) >= letters {
			return units[i].powers[n]
		}
	}
	return -1
}
