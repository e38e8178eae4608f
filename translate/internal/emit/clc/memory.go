package clc

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Constant data above these sizes travels in a buffer. OpenCL promises only 64 KiB of constant memory, in 8 pieces.
const (
	maxInlineBytes  = 1024
	maxInlineTables = 6
)

// A memory is an object as C sees it.
type memory struct {
	name  string
	space string // with const, if it is not written
	elem  ir.Type

	types    []ir.Type // of its accesses
	declared bool      // it is an array of elem, and no buffer
	view     bool      // another argument may be the same bytes as another type
}

// planAccess gives an object the type of its accesses, or bytes if they differ.
func (p *printer) planAccess(v *ir.Value) {
	note := func(ref *ir.Value, t ir.Type) {
		for _, o := range ref.Targets {
			if m := p.memories[o]; m == nil {
				p.memories[o] = &memory{elem: t}
			} else if m.elem != t {
				m.elem = ir.U8
			}
			if m := p.memories[o]; !slices.Contains(m.types, t) {
				m.types = append(m.types, t)
			}
		}
	}
	switch {
	case v.Header() != nil && !slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return o.Host == nil }):
	case v.Op.Accesses():
		note(v.Args[0], v.Moved())
	}
}

func (p *printer) node(o *ir.Object) (int, format.Node) {
	return p.Numbers[o] - 1, p.Nodes[p.Numbers[o]-1]
}

// number returns the number by which pointers name o. The nodes in the arena share one.
func (p *printer) number(o *ir.Object) int {
	if n := p.Numbers[o]; n < 1 || n > len(p.Nodes) {
		return n
	}
	return format.Object(p.Nodes, p.Numbers[o]-1) + 1
}

// distinct returns one of ref's targets for each number, and for each bank. In the arena, one that is written can stand for the others.
func (p *printer) distinct(ref *ir.Value) (targets []*ir.Object) {
	for _, o := range ref.Targets {
		if o.Space > ir.Global {
			continue
		}
		i := slices.IndexFunc(targets, func(other *ir.Object) bool {
			return o.Space == ir.Global && p.number(other) == p.number(o) || o.Space == ir.Heap && other.Space == ir.Heap ||
				p.bankOf(o) != nil && p.bankOf(o) == p.bankOf(other)
		})
		if i < 0 {
			targets = append(targets, o)
		} else if o.Space != ir.Global {
			continue
		} else if _, node := p.node(o); node.Written {
			targets[i] = o
		}
	}
	return targets
}

// namesObject returns the test for whether ref names o, or one that [printer.distinct] lets o stand for.
func (p *printer) namesObject(ref *ir.Value, o *ir.Object) string {
	if o.Space == ir.Heap {
		return fmt.Sprintf("%s >= %d", p.operand(ref), p.firstHeap)
	}
	if least, most, several := p.bankRange(ref, o); several {
		return fmt.Sprintf("%s - %du <= %du", p.operand(ref), least, most-least)
	}
	return fmt.Sprintf("%s == %d", p.operand(ref), p.number(o))
}

func (p *printer) memory(o *ir.Object) *memory {
	if o.Space == ir.Heap {
		return p.heapMemory()
	}
	if p.bankOf(o) != nil {
		return p.inBank(o, p.Numbers[o], "")
	}
	if p.memories[o] == nil {
		p.memories[o] = &memory{elem: ir.U8}
	}
	m := p.memories[o]
	if m.name != "" {
		return m
	}
	m.name, m.declared = p.identifier(o.Name), o.Space != ir.Global
	m.view = m.view || o.Untyped
	switch o.Space {
	case ir.Global:
		p.declareArgument(o, m)
	case ir.Constant:
		p.declareConstant(o, m)
	case ir.Local:
		m.space = "local "
	case ir.Partials:
		m.space, m.declared = "global ", false
		p.pointTo(m, p.buffer(format.Param{Kind: format.Partials}, "partials", true, false))
	default:
	}
	p.objects = append(p.objects, o)
	return m
}

func (p *printer) buffer(param format.Param, name string, written, restrict bool) string {
	ctype := "global const uchar*"
	if written {
		ctype = "global uchar*"
	}
	if restrict {
		ctype += " restrict"
	}
	return p.param(param, ctype, name)
}

func (p *printer) declareArgument(o *ir.Object, m *memory) {
	number, node := p.node(o)
	if m.space = "global const "; node.Written {
		m.space = "global "
	}
	var base string
	if node.Direct {
		// Restrict would let the driver keep an element in a register while another item writes it.
		restrict := p.v.Restrict && (!node.Written || !p.ordered)
		base = p.buffer(format.Param{Kind: format.Buffer, Index: number}, m.name+"buffer", node.Written, restrict) + " + " +
			p.param(format.Param{Kind: format.Offset, Index: number, Size: 8}, "ulong", m.name+"offset")
	} else {
		base = p.buffer(format.Param{Kind: format.Arena}, "arena", true, false)
	}
	p.pointTo(m, base)
}

func (p *printer) pointTo(m *memory, bytes string) {
	p.prologue = append(p.prologue, expand("$0$1* $2 = ($0$1*)($3);", m.space, p.accessAs(m, m.elem), m.name, bytes))
	p.constants = append(p.constants, declaration{m.space + p.accessAs(m, m.elem) + "*", m.name})
}

// Data returns a constant's bytes, with the numbers of the objects in its pointers.
func (k *Kernel) Data(o *ir.Object) []byte {
	data := slices.Clone(o.Data)
	for at, target := range o.Refs {
		binary.LittleEndian.PutUint16(data[at+format.OffsetBits/8:], uint16(k.Numbers[target]))
	}
	return append(data, make([]byte, 8-len(data)%8)...)
}

func (p *printer) declareConstant(o *ir.Object, m *memory) {
	inline := 0
	for _, other := range p.objects {
		if p.memories[other].space == "constant " {
			inline++
		}
	}
	if len(o.Data) > maxInlineBytes || inline == maxInlineTables {
		if _, ok := p.tables[o]; !ok {
			p.tables[o], p.Table = int64(len(p.Table)), append(p.Table, p.Data(o)...)
		}
		m.space = "global const "
		p.pointTo(m, fmt.Sprint(p.buffer(format.Param{Kind: format.Table}, "table", false, true), " + ", p.tables[o]))
		return
	}
	var list strings.Builder
	data, size := p.Data(o), int(m.elem.Size())
	for i := 0; i < max(len(o.Data), 1); i += size {
		var word [8]byte
		copy(word[:], data[i:i+size])
		element := ir.Value{Type: m.elem, Int: m.elem.Wrap(int64(binary.LittleEndian.Uint64(word[:])))}
		if i/size%8 == 0 {
			list.WriteString("\n\t")
		}
		if !m.elem.IsFloat() && size < 4 {
			fmt.Fprint(&list, element.Int, ",")
		} else if text := p.literal(&element); strings.HasPrefix(text, "as_") {
			m.elem = ir.U8 // an initialiser cannot call a function
			p.declareConstant(o, m)
			return
		} else {
			list.WriteString(text + ",")
		}
	}
	if p.library { // the kernel may have taken all the pieces of constant memory
		m.space = "const "
		p.prologue = append(p.prologue, expand("const $0 $1[] = {$2};", p.storedType(m.elem), m.name, list.String()))
		return
	}
	m.space, m.name = "constant ", p.v.Entry+"_"+m.name
	p.use(m.name, expand("constant $0 $1[] __attribute__((aligned(8))) = {$2\n};\n", p.storedType(m.elem), m.name, list.String()))
}

func (p *printer) declareArray(space, ctype, name string, length int64) {
	p.prologue = append(p.prologue, fmt.Sprintf("%s%s %s[%d] __attribute__((aligned(16)));", space, ctype, name, length))
	p.constants = append(p.constants, declaration{space + ctype + "*", name})
}

// declareMemory declares the private and local arrays, and zeroes the local ones.
func (p *printer) declareMemory() {
	var zeroing []string
	for _, o := range p.objects {
		m := p.memories[o]
		if o.Space != ir.Private && o.Space != ir.Local {
			continue
		}
		bytes, t := max(8, (o.Size()+7)&^7), p.storedType(m.elem)
		words := fmt.Sprint(bytes / 4)
		if step, ok := p.v.Sized[o]; ok {
			raw := p.param(format.Param{Kind: format.LocalMemory, Index: step}, "local ulong*", m.name+"words")
			p.named[format.Param{Kind: format.LocalMemory, Index: step}] = "" // two slices of one size are two pieces
			p.pointTo(m, raw)
			bytes, words = 0, p.computed(step, ir.U32)+" / 4"
		} else {
			p.declareArray(m.space, t, m.name, bytes/m.elem.Size())
		}
		if o.Space == ir.Private {
			p.v.Private += bytes
			continue
		}
		if p.v.Local += bytes; o.Scratch {
			continue
		}
		zeroing = append(zeroing, expand("for (uint i = rank; i < $0; i += threads) ((local $2*)$1)[i] = 0;", words, m.name, p.accessAs(m, ir.U32)))
	}
	if zeroing != nil {
		p.define("rank", "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)")
		p.define("threads", "get_local_size(0) * get_local_size(1) * get_local_size(2)")
		p.prologue = append(append(p.prologue, zeroing...), "barrier(CLK_LOCAL_MEM_FENCE);")
	}
}
