package startup

import "go/types"

// A path says where a value holds pointers to watched memory. The nil path says that any pointer in the value may be
// one. Arrays add nothing to a path, and a path that does not fit a struct, a tuple or an interface holds for all its parts.
type path struct {
	step  step
	index int        // of a field, or of a tuple's part
	held  types.Type // in an interface
	rest  *path

	wasError bool // the interface was converted from one of errors
}

type step uint8

const (
	behind  step = iota // a pointer, a slice or a map, which is not watched itself
	inField             // of a struct
	inPart              // of a tuple
	inBox               // an interface
)

// A longer path counts as lost, so that a linked list ends.
const maxPath = 8

// maxThrough leaves room in a path for what code adds to it.
const maxThrough = maxPath / 2

type paths map[path]*path

func (all paths) of(p path) *path {
	if all[p] == nil {
		all[p] = &p
	}
	return all[p]
}

func (all paths) behind(rest *path) *path { return all.of(path{step: behind, rest: rest}) }

// through returns the path of a pointer that is n pointers away from watched memory.
func (all paths) through(n int) (p *path) {
	for range min(n, maxThrough) {
		p = all.behind(p)
	}
	return p
}

func (p *path) starts(s step) bool { return p != nil && p.step == s }

func (p *path) length() int {
	if p == nil {
		return 0
	}
	return 1 + p.rest.length()
}

// part returns the path in one field of a struct or one part of a tuple, and whether that is watched at all.
func (p *path) part(s step, i int) (*path, bool) {
	if p.starts(s) {
		return p.rest, p.index == i
	}
	return p, true
}

// loaded returns the path in what a pointer with that path points to.
func (p *path) loaded() *path {
	if p.starts(behind) {
		return p.rest
	}
	return nil
}
