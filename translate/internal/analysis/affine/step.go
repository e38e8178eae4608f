package affine

import "github.com/gokernel/gokernel/translate/internal/ir"

// Step returns by how much p grows from one item to the next in a dimension, while its other variables stay as they
// are. It reports false if that depends on the item's place in that dimension.
func (p Polynomial) Step(dim int) (step Polynomial, ok bool) {
	for _, t := range p {
		for _, v := range t.Factors {
			if v.Op == ir.GlobalID && v.Int == int64(dim) {
				_, step, ok = p.Linear(v)
				return step, ok
			}
		}
	}
	return nil, true
}
