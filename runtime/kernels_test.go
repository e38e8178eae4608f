package runtime_test

import (
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func add(it kernel.Item, s []int32, by int32) { s[it.X()] += by }

//gokernel:kernel
func assign(it kernel.Item, dst, src []int32) { dst[it.X()] = src[it.X()] }

//gokernel:kernel
func gather(it kernel.Item, dst, src, from []int32) {
	dst[it.X()] = element(src, from[it.X()])
}

func element(s []int32, i int32) int32 {
	return s[i] // the line of gather's fault
}

// addRows is one item, so that rows may overlap.
//
//gokernel:kernel
func addRows(_ kernel.Item, rows [][]int32, also []int32) {
	for i, row := range rows {
		for j := range row {
			row[j] = 3*row[j] + int32(i)
		}
		if len(also) > 0 {
			also[0] ^= int32(len(row))
		}
	}
}

//gokernel:kernel
func number(it kernel.Item, s []int32) {
	size := it.Size()
	s[(it.Z()*size.Y+it.Y())*size.X+it.X()] += int32(1 + it.X() + 1000*it.Y() + 1000000*it.Z())
}

// lastOf writes the place of the last item, and of no other.
//
//gokernel:kernel
func lastOf(it kernel.Item, out *int) {
	if it.X() == it.Size().X-1 {
		*out = it.X()
	}
}

//gokernel:kernel
func churn(it kernel.Item, s []uint64, turns int, runs *atomic.Int32) {
	v := s[it.X()]
	for range turns {
		v ^= v*v>>7 + 1
	}
	s[it.X()] = v
	runs.Add(1)
}

type account struct {
	name    string
	entries []int32
	total   int32
	next    *account
}

// audit follows a list, which may be a ring, for that many steps.
//
//gokernel:kernel
func audit(_ kernel.Item, a *account, steps int) {
	for ; a != nil && steps > 0; a, steps = a.next, steps-1 {
		for _, e := range a.entries {
			a.total += e
		}
		a.total += int32(1000*cap(a.entries)) + int32(a.name[0])
	}
}

type wide struct {
	table [16384]int32
	rows  [300][]int32
}

//gokernel:kernel
func lookUp(it kernel.Item, w wide, dst []int32) {
	i := it.X()
	dst[i] = w.table[50*i] + w.rows[i][0]
}

var (
	weights [4]int32
	offsets []int32
)

//gokernel:kernel
func weigh(it kernel.Item, s []int32) { s[it.X()] = s[it.X()]*weights[it.X()] + offsets[it.X()] }

//gokernel:kernel
func speak(it kernel.Item, word string) { println(word, it.X(), 0.5, true) }

//gokernel:kernel
func walk(it kernel.Item, steps, next []int32) {
	for at := int32(it.X()); at >= 0; at = next[at] {
		steps[it.X()]++
	}
}

//gokernel:kernel
func paint(it kernel.Item, rows, columns []int32, width, height int) {
	rows[it.Y()*width+it.X()] = 1
	columns[it.X()*height+it.Y()] = 1
}

//gokernel:kernel
func repeat(it kernel.Item, s, turns []int64) {
	for range turns[it.X()] {
		s[it.X()] = s[it.X()]*s[it.X()] + 1
	}
}

//gokernel:kernel
func isHuge(_ kernel.Item, huge *bool, s []struct{}) { *huge = int64(len(s)) > 1<<50 }
