package affine

import "github.com/gokernel/gokernel/translate/internal/ir"

// Step returns by how much v grows from one item to the next in a dimension, as far as its polynomial shows. It reports
// false if that depends on the item's place in that dimension, or if v has a variable for which varies is true.
func (a Analysis) Step(v *ir.Value, dim int, varies func(*ir.Value) bool) (step Polynomial, ok bool) {
	var place *ir.Value
	if a.Of(v).Has(func(x *ir.Value) bool {
		if x.Op == ir.GlobalID && x.Int == int64(dim) {
			place = x
			return false
		}
		return varies(x)
	}) {
		return nil, false
	}
	_, step, ok = a.Of(v).Linear(place)
	return step, ok
}
