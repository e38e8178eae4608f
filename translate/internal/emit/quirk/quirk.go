// Package quirk holds what steers OpenCL drivers clear of their own faults: pieces of C, and the tests for where each
// is needed. To the other drivers, each piece is plain OpenCL C or nothing.
//
// Two workarounds change the control flow, and so are passes: Untangle, and the Rejoins that Barriers adds.
package quirk

import "strings"

// A Helper is a function or macro that kernels share.
type Helper struct {
	Name, Code string
	Uses       []Helper
	Reads      string // a parameter of the kernel that a macro names, and so needs in scope
}

// helper makes a Helper whose code has $name for its name, and the other placeholders as pairs.
func helper(name, code string, pairs ...string) Helper {
	return Helper{Name: name, Code: strings.NewReplacer(append(pairs, "$name", name)...).Replace(code)}
}

func (h Helper) using(others ...Helper) Helper {
	h.Uses = others
	return h
}

// launchMacro is helper for a macro whose code has $launch for the kernel's parameter of that name. Its top bit is zero,
// which no driver can know.
func launchMacro(launch, name, code string, pairs ...string) Helper {
	h := helper(name, code, append(pairs, "$launch", launch)...)
	h.Reads = launch
	return h
}
