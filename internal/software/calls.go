package software

import (
	"regexp"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
)

// A GPU's compiler inlines all that it may, and Intel's then takes minutes over the functions of package math. So
// long code calls one copy of each.

const (
	noinline   = "__attribute__((noinline))"
	maxInlined = 100 // operations in a kernel's own code
)

var arithmetic = regexp.MustCompile(`\bd_(add|sub|mul|div)\b`)

// outOfLine returns s with calls of those copies.
func outOfLine(s format.Section) format.Section {
	s.Code, s.Uses = arithmetic.ReplaceAllString(s.Code, "soft_$1"), slices.Clone(s.Uses)
	for _, name := range s.Uses {
		if arithmetic.MatchString(name) {
			s.Uses = append(s.Uses, arithmetic.ReplaceAllString(name, "soft_$1"))
		}
	}
	return s
}

// called returns the copies.
func called() []format.Section {
	list := []format.Section{{Name: "soft_sub", Uses: []string{"soft_add", "d_neg"}, Code: "#define soft_sub(a, b) soft_add(a, d_neg(b))\n"}}
	for _, op := range []string{"add", "mul", "div"} {
		code := noinline + " f64 soft_" + op + "(f64 a, f64 b) { return d_" + op + "(a, b); }\n"
		list = append(list, format.Section{Name: "soft_" + op, Uses: []string{"d_" + op}, Code: code})
	}
	return list
}
