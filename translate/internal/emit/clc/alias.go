package clc

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// C lets a compiler assume that accesses of different types touch different bytes, and Go does not. So an access has a
// may_alias type where its bytes may also have another: in an argument that may overlap one of another type, in an
// array that is declared with another, and in a vector. All others keep their plain types, and what drivers gain by them.

// aliased returns a name for ctype whose accesses may alias any other.
func (p *printer) aliased(ctype string) string {
	name := "go_aliased_" + ctype
	return p.use(name, expand("typedef $0 __attribute__((may_alias)) $1;\n", ctype, name))
}

// accessAs returns the C type with which to access a t in m.
func (p *printer) accessAs(m *memory, t ir.Type) string {
	if t.Size() > 1 && (m.view || m.declared && !sameInC(m.elem, t)) {
		return p.aliased(p.storedType(t))
	}
	return p.storedType(t)
}

// sameInC reports whether two types differ at most in their sign, which C's rule ignores.
func sameInC(a, b ir.Type) bool { return a.Size() == b.Size() && a.IsFloat() == b.IsFloat() }

// findViews marks the arguments that may share written bytes with one of another type.
func (p *printer) findViews() {
	if p.v.Restrict {
		return
	}
	for a, m := range p.memories {
		if a.Space != ir.Global {
			continue
		}
		_, node := p.node(a)
		if !node.Written {
			continue
		}
		for b, n := range p.memories {
			// A node in the arena is many slices, of which one may start within another's element.
			if (a != b || !node.Direct) && p.mayChange(b) && takenApart(m.types, n.types) {
				m.view, n.view = true, true
			}
		}
	}
}

// takenApart reports whether C assumes that an access of one of these types misses an access of one of those. It
// assumes nothing about bytes.
func takenApart(these, those []ir.Type) bool {
	return slices.ContainsFunc(these, func(a ir.Type) bool {
		return slices.ContainsFunc(those, func(b ir.Type) bool { return a.Size() > 1 && b.Size() > 1 && !sameInC(a, b) })
	})
}
