package hostmem

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Changes are what earlier lowerings have shown that a kernel does to the host's pointers. The zero value has none.
//
// Any two arguments may be the same memory, and a pointer there has one type. So the pointers that may change are known
// by type. Their nodes lie in the arena, where aliases share a mirror.
type Changes struct {
	stored []types.Type // the pointers of any kind that it stores

	// The slices that have Go's capacity: direct ones by name, and those that may share a mirror by type.
	roomy      []string
	roomyTypes []types.Type

	trying, tried []string // direct slices that have it for one lowering: see [Node.TryRoomy]
}

func hasType(list []types.Type, t types.Type) bool {
	return slices.ContainsFunc(list, func(u types.Type) bool { return types.IdenticalIgnoreTags(t.Underlying(), u.Underlying()) })
}

// Any reports whether the kernel stores a pointer of any kind in the host's memory.
func (c *Changes) Any() bool { return c.stored != nil }

// Store notes that it stores one of type t, and reports whether that is new.
func (c *Changes) Store(t types.Type) bool {
	if hasType(c.stored, t) {
		return false
	}
	c.stored = append(c.stored, t)
	return true
}

// Changes implements [ir.Host].
func (n *Node) Changes(word *ir.Header) bool {
	return !n.fixed && hasType(n.graph.changes.stored, word.Go)
}

// relinked reports whether any of n's links may change.
func (n *Node) relinked() bool {
	return slices.ContainsFunc(n.links, func(k *Link) bool { return hasType(n.graph.changes.stored, k.Type) })
}

func (n *Node) isSlice() bool {
	if n.via == nil {
		return false
	}
	_, ok := n.via.Underlying().(*types.Slice)
	return ok
}

// Roomy reports whether the slices that refer to n have Go's capacity. Any other's is its length.
func (n *Node) Roomy() bool {
	c := n.graph.changes
	return n.isSlice() && (slices.Contains(c.roomy, n.obj.Name) || slices.Contains(c.trying, n.obj.Name) || !n.direct && hasType(c.roomyTypes, n.via))
}

// MakeRoomy gives n Go's capacity, if slices refer to it. It reports whether the kernel has taken a length for that,
// and must be lowered again.
func (n *Node) MakeRoomy() (again bool) {
	c := n.graph.changes
	if !n.isSlice() {
		return false
	}
	if !n.direct && !hasType(c.roomyTypes, n.via) {
		c.roomyTypes = append(c.roomyTypes, n.via)
	}
	if slices.Contains(c.roomy, n.obj.Name) {
		return false
	}
	c.roomy = append(c.roomy, n.obj.Name)
	return slices.ContainsFunc(n.graph.nodes, func(m *Node) bool { return m.capacity && m.obj.Name == n.obj.Name })
}

// TryRoomy gives n Go's capacity for the next lowering, and reports true, unless that has been tried. Code such as
// strconv.AppendQuote appends to a slice only if it has room, so a capacity that is the length can hide the append.
func (n *Node) TryRoomy() bool {
	c := n.graph.changes
	if !n.capacity || n.Roomy() || slices.Contains(c.tried, n.obj.Name) {
		return false
	}
	c.trying, c.tried = append(c.trying, n.obj.Name), append(c.tried, n.obj.Name)
	return true
}

// EndTries reports whether a slice has had Go's capacity to no purpose, so that the kernel must be lowered again.
func (c *Changes) EndTries() (again bool) {
	again = slices.ContainsFunc(c.trying, func(name string) bool { return !slices.Contains(c.roomy, name) })
	c.trying = nil
	return again
}
