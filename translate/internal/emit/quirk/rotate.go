package quirk

import (
	"math/bits"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// NVIDIA's assembler takes x<<k + x>>(64-k) for a rotation. So it does if the second shift is signed, or if one of the two is
// subtracted. The driver's optimiser decides which shifts come to share an operand and a sum, so only the counts are compared.

// unknownCount stands for a count that the driver may find to be any.
const unknownCount = -1

// NearRotations returns the 64-bit shifts to the right whose count must be an [UnknownCount].
func NearRotations(f *ir.Func) map[*ir.Value]bool {
	lefts, near := map[int64]bool{}, map[*ir.Value]bool{}
	for v := range f.Values() {
		if n, ok := leftCount(v); ok {
			lefts[n] = true
		}
	}
	consider := func(v *ir.Value) {
		if v.Op == ir.Shr && v.Type.Size() == 8 && len(lefts) > 0 {
			n := count(v.Args[0], v.Args[1], func(x *ir.Value) bool { return x.Op == ir.Shr })
			near[v] = n == unknownCount || lefts[64-n] || lefts[unknownCount]
		}
	}
	for v := range f.Values() {
		if v.Op != ir.Or && v.Op != ir.Xor { // those it gets right, and true rotations keep their speed
			for _, a := range v.Args {
				consider(a)
			}
		}
	}
	return near
}

// leftCount returns how far v shifts a 64-bit variable to the left, if it does.
func leftCount(v *ir.Value) (int64, bool) {
	if !v.Type.IsInt() || v.Type.Size() != 8 || len(v.Args) != 2 || v.Args[0].Op == ir.Const && v.Op == ir.Shl {
		return 0, false
	}
	x, y := v.Args[0], v.Args[1]
	if x.Op == ir.Const {
		x, y = y, x
	}
	switch factor := uint64(max(y.Int, -y.Int)); {
	case v.Op == ir.Add && x == y:
		y = &ir.Value{Op: ir.Const, Int: 1}
	case v.Op == ir.Mul && y.Op == ir.Const && bits.OnesCount64(factor) == 1:
		y = &ir.Value{Op: ir.Const, Int: int64(bits.TrailingZeros64(factor))}
	case v.Op != ir.Shl:
		return 0, false
	}
	return count(x, y, func(x *ir.Value) bool { _, ok := leftCount(x); return ok }), true
}

// count returns n, unless it is no constant or x is a shift the same way, which the driver would merge with this one.
func count(x, n *ir.Value, sameWay func(*ir.Value) bool) int64 {
	for x.Op == ir.Convert {
		x = x.Args[0]
	}
	if n.Op != ir.Const || sameWay(x) {
		return unknownCount
	}
	return n.Int
}
