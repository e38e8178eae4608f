package format

import (
	"fmt"
	"slices"
	"strings"
)

// A Need is something that not every OpenCL device has.
type Need string

// The needs.
const (
	Float64       Need = "float64"
	Atomics64     Need = "64-bit atomics"
	ExactDivision Need = "exact float32 division"
)

// A Use is the lines of one file that have a need, and the same way to do without it.
type Use struct {
	Need    Need   `wire:",first"`
	File    string `wire:"file"` // as a Site's
	Lines   []int  `wire:"lines"`
	What    string `wire:"what"`    // they do, if software cannot: "a 64-bit atomic swap"
	Instead string `wire:"instead"` // what to write: "kernel.Exp on float32"

	// Checked says that software does it after all, but faults in the cases that it cannot get right.
	Checked bool `wire:"checked"`
}

// Describe returns the use as one line of text, with that name for its file.
func (u Use) Describe(file string) string {
	lines, what := strings.ReplaceAll(strings.Trim(fmt.Sprint(u.Lines), "[]"), " ", ","), string(u.Need)
	if u.What != "" {
		what = u.What
	}
	return fmt.Sprintf("%s:%s: %s; use %s", file, lines, what, u.Instead)
}

// InSoftware reports whether the kernel's C reaches a need through sections that package software can replace. That of
// an older tool does not.
func (k *Kernel) InSoftware(n Need) bool {
	return slices.ContainsFunc(k.Software, func(u Use) bool { return u.Need == n })
}
