package schedule

import (
	"math"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Rows of an odd length start anywhere. Wide accesses then fall apart, and memory is slow to take stores that fill
// only a part of a transaction. So a loop's first few iterations are run apart, until its main access is aligned.

// leading returns the access that it matters most to align, or nil. Memory copes with loads of whole words.
func (l *loop) leading(bundles []bundle) (best *ir.Value) {
	rank := func(v *ir.Value) int {
		if v.Writes() {
			return math.MaxInt
		}
		return len(l.forms.Of(v.Args[1])) // what all items share has fewer terms than an item's own row
	}
	for _, b := range bundles {
		v, n := b[0], max(l.pace(b[0]), -l.pace(b[0]))
		if n < wideBytes && n == floorPower(n) && (v.Writes() || v.Moved().Size() < 4) && (best == nil || rank(v) > rank(best)) {
			best = v
		}
	}
	return best
}

// pace returns an access's stride if that is constant, or else zero.
func (l *loop) pace(access *ir.Value) int {
	stride, ok := l.stride(access)
	if n, constant := stride.Constant(); ok && constant && max(n, -n) <= maxTrips {
		return int(n)
	}
	return 0
}

// skew returns after how many iterations, of a loop that has some, an access is aligned. The copier is for the item,
// and is used up.
func (c *copier) skew(l *loop, access *ir.Value) *ir.Value {
	bytes := wideBytes
	if access.Writes() {
		bytes = tuning.NearBytes
	}
	c.iterations[l] = c.number(0)
	offset, pace := c.Convert(ir.I32, c.of(access.Args[1])), l.pace(access)
	way := c.Binary(ir.Sub, c.number(0), offset)
	if pace < 0 {
		way, pace = c.Binary(ir.Add, offset, c.number(-pace)), -pace
	}
	iterations, _ := c.divide(c.Binary(ir.And, way, c.number(bytes-1)), pace)
	return c.Binary(ir.Min, iterations, l.trips)
}
