package compile

import "github.com/gokernel/gokernel/translate/internal/diag"

// Kernel compiles a kernel, or gives every reason why it is refused.
func Kernel(prog *Program, spec *Spec) (*Result, []diag.Diagnostic) {
	return nil, []diag.Diagnostic{{Pos: prog.SSA.Fset.Position(spec.Pos), Message: "the compiler is being written"}}
}
