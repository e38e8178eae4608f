package pass

import "github.com/gokernel/gokernel/translate/internal/ir"

// JoinRoots makes one operation of the reciprocal of a float32 square root that has no other use. It still rounds
// twice, but a device need test the operand's range only once.
//
//	root f32 = builtin x Sqrt
//	y f32 = div 1 root           =>    y f32 = builtin x "inverse root"
func JoinRoots(f *ir.Func) (changed bool) {
	uses, b := f.Uses(), ir.Builder{Func: f}
	b.Rebuild(func(v *ir.Value) bool {
		return v.Op == ir.Div && v.Args[0].Op == ir.Const && v.Args[1].IsSingleRoot() && v.Args[0].Float() == 1 && uses[v.Args[1].ID] == 1
	}, func(v *ir.Value) {
		changed = true
		v.Replace(b.Emit(ir.Value{Op: ir.Builtin, Type: ir.F32, Aux: ir.InverseRoot, Args: v.Args[1].Args[:1:1]}))
	})
	return changed
}
