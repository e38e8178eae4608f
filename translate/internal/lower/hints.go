package lower

import (
	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/hostmem"
)

// Hints are what earlier lowerings of a kernel have shown, and the next must do differently.
type Hints struct {
	places    map[site]placement    // of the allocations for which one piece of private memory does not do
	needed    map[*ssa.Global]bool  // the variables whose functions or interfaces the kernel uses
	atLaunch  map[*ssa.Global]bool  // those of them that cannot be built in
	filled    map[*ssa.Global]bool  // those that a sync.Once fills, which the kernel calls
	unlinked  map[*ssa.Global]bool  // the variables that the kernel would misread if they were linked
	noLinks   bool                  // the kernel does better with none
	opened    map[*ssa.Package]bool // whose own memory a linked variable may lead to
	expected  map[*ssa.Global]bool  // those that are built in although they may change: see expected.go
	read      map[*ssa.Call]bool    // the calls of fmt whose text the kernel needs
	hostCode  bool                  // text that is left out may be of the host's interfaces
	carry     bool                  // big values are copied from each iteration of a loop to the next
	calls     callHints
	evaluated map[evaluationKey]*evaluation
	changes   hostmem.Changes
	results   map[site]bool // the allocations that a pointer in the host's memory may lead to
}

// NewHints returns the hints for a first lowering.
func NewHints() *Hints {
	return &Hints{
		places: map[site]placement{}, needed: map[*ssa.Global]bool{}, atLaunch: map[*ssa.Global]bool{},
		filled: map[*ssa.Global]bool{}, read: map[*ssa.Call]bool{}, calls: newCallHints(), results: map[site]bool{},
		evaluated: map[evaluationKey]*evaluation{}, opened: map[*ssa.Package]bool{}, unlinked: map[*ssa.Global]bool{},
		expected: map[*ssa.Global]bool{},
	}
}
