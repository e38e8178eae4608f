package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// IfConvert turns short ifs that only choose between values into selects.
//
//		if c goto then else join
//	then:                                       y i64 = add x 1
//		y i64 = add x 1 nowrap           =>     z i64 = select c y x
//		goto join
//	join:
//		z i64 = phi entry:x then:y
func IfConvert(f *ir.Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			changed = b.Cond != nil && convertIf(f, b) || changed
		}
		f.Order()
		f.Resolve()
		straighten(f)
	}
}

func convertIf(f *ir.Func, b *ir.Block) bool {
	var from, to [2]*ir.Block
	for i, s := range b.Succs {
		from[i], to[i] = b, s
		if len(s.Preds) == 1 && len(s.Succs) == 1 && len(s.Values) <= tuning.ConvertedArm && !slices.ContainsFunc(s.Values, costly) {
			from[i], to[i] = s, s.Succs[0]
		}
	}
	join := to[0]
	if join != to[1] || join == b {
		return false
	}
	for _, arm := range from {
		if arm != b {
			for _, v := range arm.Values {
				v.NoWrap = false // what made it so may have been the condition
			}
			b.Append(arm.Values...)
			arm.Values = nil
		}
	}
	builder := &ir.Builder{Func: f, Block: b}
	yes, no := join.PredIndex(from[0]), join.PredIndex(from[1])
	for _, phi := range join.Phis() {
		builder.Pos = b.Cond.Pos
		phi.Args[yes] = builder.Select(b.Cond, phi.Args[yes], phi.Args[no])
	}
	if b.Take(0); from[1] != b {
		from[1].End()
	}
	return true
}

// costly reports whether v must not, or should not, run when its arm is not taken.
func costly(v *ir.Value) bool {
	return !v.CanSpeculate() || v.Op == ir.Builtin || v.Op == ir.Unknown || v.Op == ir.Question || v.Op == ir.Div && v.Type.IsFloat()
}
