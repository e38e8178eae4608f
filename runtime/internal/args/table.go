package args

import (
	"reflect"
	"unsafe"
)

// A mapForm is a map, for which a device has a pointer to a table.
type mapForm struct {
	typ   reflect.Type
	table *Node
}

// Nodes implements [Form].
func (f mapForm) Nodes() []*Node { return []*Node{f.table} }

// Follow implements [Form].
func (f mapForm) Follow(at unsafe.Pointer, made *Made) (Target, error) {
	return one(f.table, made.Table(f.typ, at)), nil
}

// Mirror implements [Form].
func (mapForm) Mirror(_ Target, pointer uint64) Words { return Words{First: pointer} }

// one returns the target of a pointer, which may be nil.
func one(n *Node, p unsafe.Pointer) Target {
	if p == nil {
		return Target{Node: n}
	}
	return Target{Node: n, Data: p, Len: 1}
}
