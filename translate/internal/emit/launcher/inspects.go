package launcher

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// inspectsTypes reports whether generic code below a kernel puts a value in an interface, other than to panic.
// Only then can an instance tell its type argument from another of the same underlying type, by a type switch or a
// method, and so it must not stand in for one.
func inspectsTypes(kernel *ssa.Function) bool {
	queue := []*ssa.Function{kernel}
	for i := 0; i < len(queue); i++ {
		generic := len(queue[i].TypeArgs()) > 0
		for _, block := range queue[i].Blocks {
			for _, instr := range block.Instrs {
				if boxed, ok := instr.(*ssa.MakeInterface); ok && generic && !onlyPanics(boxed) {
					return true
				}
				if _, ok := instr.(*ssa.TypeAssert); ok && generic {
					return true
				}
				for _, operand := range instr.Operands(nil) {
					if fn, ok := (*operand).(*ssa.Function); ok && (len(fn.TypeArgs()) > 0 || fn.Pkg == nil) && !slices.Contains(queue, fn) {
						queue = append(queue, fn)
					}
				}
			}
		}
	}
	return false
}

func onlyPanics(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		_, panics := use.(*ssa.Panic)
		return !panics
	})
}
