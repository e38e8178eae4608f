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
		}
	}
	switch {
	case v.Op == ir.LoadHeader && !slices.ContainsFunc(v.Args[0].Targets, func(o *ir.Object) bool { return o.Host == nil }):
	case v.Op.Accesses():
		note(v.Args[0], accessType(v))
	}
}

func accessType(v *ir.Value) ir.Type {
	if len(v.Args) > 2 {
		return v.Args[2].Type
	}
	return v.Type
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

// distinct returns one of ref's targets for each number. In the arena, one that is written can stand for the others.
func (p *printer) distinct(ref *ir.Value) (targets []*ir.Object) {
	for _, o := range ref.Targets {
		if o.Space > ir.Global {
			continue
		}
		i := slices.IndexFunc(targets, func(other *ir.Object) bool { return o.Space == ir.Global && p.number(other) == p.number(o) })
		if i < 0 {
			targets = append(targets, o)
		} else if _, node := p.node(o); node.Written {
			targets[i] = o
		}
	}
	return targets
}

func (p *printer) memory(o *ir.Object) *memory {
	if p.memories[o] == nil {
		p.memories[o] = &memory{elem: ir.U8}
	}
	m := p.memories[o]
	if m.name != "" {
		return m
	}
	m.name = p.identifier(o.Name)
	switch o.Space {
	case ir.Global:
		p.declareArgument(o, m)
	case ir.Constant:
		p.declareConstant(o, m)
	case ir.Local:
		m.space = "local "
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
		base = p.buffer(format.Param{Kind: format.Buffer, Index: number}, m.name+"buffer", node.Written, p.v.Restrict) + " + " +
			p.param(format.Param{Kind: format.Offset, Index: number, Size: 8}, "ulong", m.name+"offset")
	} else {
		base = p.buffer(format.Param{Kind: format.Arena}, "arena", true, false)
	}
	p.pointTo(m, base)
}

func (p *printer) pointTo(m *memory, bytes string) {
	p.prologue = append(p.prologue, expand("$0$1* $2 = ($0$1*)($3);", m.space, p.storedType(m.elem), m.name, bytes))
}

// data returns a constant's bytes, with the numbers of the objects in its pointers.
func (p *printer) data(o *ir.Object) []byte {
	data := slices.Clone(o.Data)
	for at, target := range o.Refs {
		binary.LittleEndian.PutUint16(data[at+format.OffsetBits/8:], uint16(p.Numbers[target]))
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
		if p.tables == nil {
			p.tables = map[*ir.Object]int64{}
		}
		if _, ok := p.tables[o]; !ok {
			p.tables[o], p.Table = int64(len(p.Table)), append(p.Table, p.data(o)...)
		}
		m.space = "global const "
		p.pointTo(m, fmt.Sprint(p.buffer(format.Param{Kind: format.Table}, "table", false, true), " + ", p.tables[o]))
		return
	}
	var list strings.Builder
	data, size := p.data(o), int(m.elem.Size())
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
	m.space, m.name = "constant ", p.v.Entry+"_"+m.name
	p.use(m.name, expand("constant $0 $1[] __attribute__((aligned(8))) = {$2\n};\n", p.storedType(m.elem), m.name, list.String()))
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
			p.prologue = append(p.prologue, fmt.Sprintf("%s%s %s[%d] __attribute__((aligned(16)));", m.space, t, m.name, bytes/m.elem.Size()))
		}
		if o.Space == ir.Private {
			p.v.Private += bytes
			continue
		}
		p.v.Local += bytes
		zeroing = append(zeroing, expand("for (uint i = rank; i < $0; i += threads) ((local uint*)$1)[i] = 0;", words, m.name))
	}
	if zeroing != nil {
		p.define("rank", "(get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0)")
		p.define("threads", "get_local_size(0) * get_local_size(1) * get_local_size(2)")
		p.prologue = append(append(p.prologue, zeroing...), "barrier(CLK_LOCAL_MEM_FENCE);")
	}
}

// pointer returns a C pointer to a t at an offset in m.
func (p *printer) pointer(m *memory, offset *ir.Value, t ir.Type) string {
	type term struct {
		index *ir.Value
		scale int64
	}
	var terms []term
	for ; offset.Op == ir.Elem && p.inlined[offset]; offset = offset.Args[0] {
		terms = append(terms, term{offset.Args[1], offset.Int})
	}
	terms = append(terms, term{offset, 1})
	slices.Reverse(terms)
	unit, base := t.Size(), m.name
	if slices.ContainsFunc(terms, func(x term) bool {
		return x.scale%unit != 0 && (x.index.Op != ir.Const || x.index.Int*x.scale%unit != 0)
	}) {
		unit, base = 1, fmt.Sprintf("(%suchar*)%s", m.space, m.name)
	} else if m.elem != t {
		base = fmt.Sprintf("(%s%s*)%s", m.space, p.storedType(t), m.name)
	}
	for _, x := range terms {
		switch {
		case x.index.Is(0):
		case x.index.Op == ir.Const:
			base += fmt.Sprint(" + ", parenthesised(fmt.Sprint(x.index.Int*x.scale/unit)))
		case x.scale == unit:
			base += " + " + p.operand(x.index)
		default:
			base += fmt.Sprintf(" + (long)%s * %d", p.operand(x.index), x.scale/unit)
		}
	}
	if unit != t.Size() {
		return fmt.Sprintf("(%s%s*)(%s)", m.space, p.storedType(t), base)
	}
	return base
}

// among returns the expression for whichever object ref names. OpenCL C 1.2 has no pointer to any address space.
func (p *printer) among(ref *ir.Value, none string, each func(*ir.Object) string) string {
	targets := p.distinct(ref)
	if len(targets) == 0 {
		return none
	}
	text := each(targets[0])
	if len(targets) > 1 {
		text = parenthesised(text)
	}
	for _, o := range targets[1:] {
		text = fmt.Sprintf("%s == %d ? %s : %s", p.operand(ref), p.number(o), parenthesised(each(o)), text)
	}
	return text
}

func (p *printer) read(ref, offset *ir.Value, t ir.Type, header bool) string {
	return p.among(ref, "0", func(o *ir.Object) string {
		if header && o.Space == ir.Global {
			return "*(" + p.pointer(p.headers(o), offset, t) + ")"
		}
		return "*(" + p.pointer(p.memory(o), offset, t) + ")"
	})
}

func (p *printer) load(v *ir.Value) string { return p.read(v.Args[0], v.Args[1], v.Type, v.Op == ir.LoadHeader) }

// headers returns the mirror of an argument in which its pointers have the device's form.
func (p *printer) headers(o *ir.Object) *memory {
	m := &memory{name: p.buffer(format.Param{Kind: format.Headers}, "headers", false, true), space: "global const ", elem: ir.U8}
	if number, node := p.node(o); node.Direct {
		offset := p.param(format.Param{Kind: format.HeadersOffset, Index: number, Size: 8}, "ulong", fmt.Sprint("headers", number))
		m.name = "(" + m.name + " + " + offset + ")"
	}
	return m
}

func (p *printer) store(v *ir.Value) {
	if v.Op == ir.WideStore {
		p.wideStore(v)
		return
	}
	text := p.among(v.Args[0], "(void)0", func(o *ir.Object) string {
		return "*(" + p.pointer(p.memory(o), v.Args[1], v.Args[2].Type) + ") = " + p.expression(v.Args[2])
	})
	p.printf("$0;", text)
}

// address is a real address for an argument, since two may be the same memory. Other objects come after all those.
func (p *printer) address(v *ir.Value) string {
	ref := v.Args[0]
	text := fmt.Sprintf("%s == 0 ? 0 : 1UL << 63 | (ulong)%[1]s << %d", p.operand(ref), format.OffsetBits-1)
	for _, o := range p.distinct(ref) {
		if o.Space != ir.Global {
			continue
		}
		if base := "(ulong)" + p.memory(o).name; ref.Op == ir.Static {
			text = base
		} else {
			text = fmt.Sprintf("%s == %d ? %s : %s", p.operand(ref), p.number(o), base, text)
		}
	}
	return fmt.Sprintf("(%s) + (ulong)%s", text, p.operand(v.Args[1]))
}
