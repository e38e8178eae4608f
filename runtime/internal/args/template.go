package args

import (
	"encoding/binary"
	"reflect"
)

// The host's links are of no use to an OpenCL device. In their place, a graph's storage there has a template, from which
// the device makes the mirror for any kernel. So the links go up once, with the data. A word of the template is a length,
// or zero, or else has these bits.
const (
	// TemplatePointer marks a pointer, which needs the number of the kernel's arena.
	TemplatePointer uint64 = 1 << 63
	// TemplateOffset marks one whose low bits are an offset in the graph, which needs the graph's own in the arena.
	TemplateOffset uint64 = 1 << 62
)

// WriteTemplate gives that form to the links in some bytes of the storage, which start at an offset.
func (g *Graph) WriteTemplate(part []byte, offset int) {
	if offset >= len(g.image) {
		return
	}
	image := g.words(g.image)
	eachWord((offset+7)/8, min(offset+len(part), len(g.image))/8, func(i int) {
		var word uint64
		switch g.role(i) {
		case plain:
			return
		case pointer, constantPointer:
			word = TemplatePointer | TemplateOffset | uint64(g.Offset(image[i]))
		case mapPointer:
			word = TemplatePointer | TemplateOffset | uint64(g.Offset(uintptr(g.made.find(pointerTo(image[i])))))
		case emptyPointer:
			word = TemplatePointer
		case length:
			word = uint64(image[i])
		case capacity:
			word = uint64(image[i-1])
		case opaque:
		}
		binary.LittleEndian.PutUint64(part[8*i-offset:], word)
	})
}

// Templated reports whether the walk's mirror comes from its graph's template. It then has no pieces.
func (w *Walk) Templated() bool { return w.graph != nil && w.nodes == nil }

// numbered reports whether n holds links whose form differs from kernel to kernel, as the number of a type does.
func (n *Node) numbered() bool {
	for i := range n.Pointers {
		if n.Pointers[i].Form != nil && n.Pointers[i].Kind != reflect.Map {
			return true
		}
	}
	return false
}
