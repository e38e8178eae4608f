package args

import (
	"reflect"
	"unsafe"
)

// A graph's storage on an OpenCL device ends with a template of its mirror, from which the device makes the mirror
// for any kernel. So the links go up once, with the data. A word of the template is a length, or zero, or else has
// these bits.
const (
	// TemplatePointer marks a pointer, which needs the number of the kernel's arena.
	TemplatePointer uint64 = 1 << 63
	// TemplateOffset marks one whose low bits are an offset in the graph, which needs the graph's own in the arena.
	TemplateOffset uint64 = 1 << 62
)

// Template returns where the graph's data ends in its storage, and the template starts.
func (g *Graph) Template() int { return g.room }

// AddTemplate gives a new graph's storage room for the template.
func (g *Graph) AddTemplate() { g.template = len(g.image) }

func (g *Graph) writeTemplate(storage []byte) {
	if g.template == 0 {
		return
	}
	image, template := g.words(g.image), unsafe.Slice((*uint64)(unsafe.Pointer(&storage[g.room])), len(g.roles))
	eachWord(0, len(g.roles), func(i int) {
		switch g.roles[i] {
		case pointer, constantPointer:
			template[i] = TemplatePointer | TemplateOffset | uint64(g.Offset(image[i]))
		case emptyPointer:
			template[i] = TemplatePointer
		case length:
			template[i] = uint64(image[i])
		case capacity:
			template[i] = uint64(image[i-1])
		case plain, opaque:
		}
	})
	for _, m := range g.maps {
		template[uintptr(g.Offset(m.at))/wordSize] = TemplatePointer | TemplateOffset | uint64(g.Offset(m.table))
	}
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
