package bounds

import "github.com/gokernel/gokernel/translate/internal/ir"

// Why says why a check that is left could not be proved.
func Why(check *ir.Value) string {
	why := "no range of the launch's values shows that it holds"
	seen := map[*ir.Value]bool{}
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		switch {
		case seen[v]:
		case v.Op.IsLoad() || v.Op == ir.Lane:
			why = "it depends on a value loaded from memory"
		case v.Op == ir.Atomic:
			why = "it depends on the result of an atomic operation"
		case v.Type.IsFloat():
			why = "it depends on a floating-point value"
		default:
			seen[v] = true
			for _, a := range v.Args {
				visit(a)
			}
		}
	}
	if check.Args[0].Is(0) {
		return "it faults whenever it is reached"
	}
	visit(check.Args[0])
	return why
}
