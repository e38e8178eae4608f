package pass

import (
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// Routines share no values, so each is tidied by itself, and only if it has changed. One that takes many rounds then
// costs the others nothing.

// tidyRoutines does what needs no more than one routine, in each that is not as it was left.
func (t *Tidier) tidyRoutines(f *ir.Func) (changed bool) {
	isStale := func(c *ir.Code) bool { return t.left[c.Routine] != checksum(c) }
	for _, c := range f.EditApart(isStale, func(code *ir.Func) (finished bool) {
		run := func(_ string, part func(*ir.Func) bool) bool { return part(code) }
		for range tuning.TidyRounds {
			t.work += code.Size()
			if !fold(run) && !promoteOwn(code) && !threadJumps(code) {
				return true
			}
			changed = true
		}
		return false
	}) {
		t.left[c.Routine] = checksum(c)
	}
	return changed
}

// checksum changes if c gains or loses a value, as it does whenever inlining, lifting or promoting changes it.
func checksum(c *ir.Code) uint64 {
	sum := uint64(1)
	for _, b := range c.Blocks {
		for _, v := range b.Values {
			sum = sum*1099511628211 + uint64(v.ID) + 1
		}
	}
	return sum
}

// promoteIfDue is [promote], which analyses the whole kernel. While calls are being inlined, a large kernel waits
// until it has grown.
func (t *Tidier) promoteIfDue(f *ir.Func) bool {
	size := f.Size()
	if f.Stage == ir.Inlining && size > tuning.PromotedSize && f.NumValues()-t.promoted < size/tuning.PromotedGrowth {
		return false
	}
	t.promoted = f.NumValues()
	return promote(f)
}
