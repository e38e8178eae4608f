package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Hints are what earlier lowerings of a kernel have shown, and the next must do differently.
type Hints struct {
	repeated map[string]bool      // the allocations, by site, that need new memory each time that they run
	rounds   int                  // of additions to repeated
	needed   map[*ssa.Global]bool // the variables whose functions or interfaces the kernel uses
	atLaunch map[*ssa.Global]bool // those of them that cannot be built in
	filled   map[*ssa.Global]bool // those that a sync.Once fills, which the kernel calls
	read     map[*ssa.Call]bool   // the calls of fmt whose text the kernel needs
	carry    bool                 // big values are copied from each iteration of a loop to the next
}

// NewHints returns the hints for a first lowering.
func NewHints() *Hints {
	return &Hints{
		repeated: map[string]bool{}, needed: map[*ssa.Global]bool{}, atLaunch: map[*ssa.Global]bool{}, filled: map[*ssa.Global]bool{},
		read: map[*ssa.Call]bool{},
	}
}

// Repeat gives these allocations new memory each time that they run, in the next lowering. It returns how often it has
// been called for the hints.
func (l *Lowering) Repeat(objects []*ir.Object) int {
	h := l.config.Hints
	for _, o := range objects {
		h.repeated[l.sites[o]] = true
	}
	h.rounds++
	return h.rounds
}

// CopyInLoops is the last resort for a kernel that was refused: copies may do in place of new memory for every
// iteration. It starts the hints afresh, and reports whether another lowering could fare better.
func (h *Hints) CopyInLoops() bool {
	if h.carry || len(h.repeated) == 0 {
		return false
	}
	*h = *NewHints()
	h.carry = true
	return true
}
