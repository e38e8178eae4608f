package clc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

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
		base = fmt.Sprintf("(%s%s*)%s", m.space, p.accessAs(m, t), m.name)
	}
	var steps []string
	for _, x := range terms {
		switch {
		case x.index.Is(0):
		case x.index.Op == ir.Const:
			steps = append(steps, parenthesised(fmt.Sprint(x.index.Int*x.scale/unit)))
		case x.scale == unit:
			steps = append(steps, p.operand(x.index))
		default:
			steps = append(steps, fmt.Sprintf("(long)%s * %d", p.operand(x.index), x.scale/unit))
		}
	}
	// Only the whole offset is sure to lie in m, and C leaves a step outside an array undefined, as in a + i + 1 where i
	// is -1. A driver that sees where the array starts acts on that. It cannot see where an argument does.
	if len(steps) > 1 && !strings.HasPrefix(m.space, "global") {
		steps = []string{"((long)" + strings.TrimPrefix(strings.Join(steps, " + "), "(long)") + ")"}
	}
	base = strings.Join(append([]string{base}, steps...), " + ")
	if unit != t.Size() {
		return fmt.Sprintf("(%s%s*)(%s)", m.space, p.accessAs(m, t), base)
	}
	return base
}

// dereference returns the t that a pointer into m points to.
func (p *printer) dereference(m *memory, pointer string, t ir.Type, volatile bool) string {
	if volatile {
		return expand("*(volatile $0$1*)($2)", m.space, p.accessAs(m, t), pointer)
	}
	if parts := indexed.FindStringSubmatch(pointer); parts != nil {
		return parts[1] + "[" + cmp.Or(parts[2], "0") + "]"
	}
	return "*(" + pointer + ")"
}

// indexed matches a pointer that reads better as a subscript. A sum of indexes is not one, since it may overflow an int.
var indexed = regexp.MustCompile(`^(\w+)(?: \+ (\w+))?$`)

// mayChange reports whether o is an argument that some item may write, under this name or another.
func (p *printer) mayChange(o *ir.Object) bool {
	if o.Space != ir.Global || o.Host.Fixed() {
		return false
	}
	_, node := p.node(o)
	return node.Written || !p.v.Restrict
}

// volatile reports whether accesses to o must pass by the cache of a compute unit. OpenCL 1.2 does not promise that a
// fence empties it of what other groups have since written.
func (p *printer) volatile(o *ir.Object) bool {
	return p.fenced && (p.mayChange(o) || o.Space == ir.Heap && p.Results != nil)
}

// element returns the t at an offset in o, which ref names. A pinned access stays where it is.
func (p *printer) element(ref *ir.Value, o *ir.Object, offset *ir.Value, t ir.Type, pinned bool) string {
	m := p.memoryAt(ref, o)
	return p.dereference(m, p.pointer(m, offset, t), t, pinned || p.volatile(o))
}

// among returns the expression for whichever object ref names. OpenCL C 1.2 has no pointer to any address space.
//
// A number that the analysis did not expect is a fault, and not an access to some other object. That takes no test
// where there is one target, or where the C shows every number that ref can be. Between two targets in a bank, such a
// number reaches its own object.
func (p *printer) among(ref *ir.Value, pos *ir.Pos, each func(*ir.Object) string) (text string) {
	targets := p.distinct(ref)
	switch {
	case slices.ContainsFunc(targets, func(o *ir.Object) bool { _, _, several := p.bankRange(ref, o); return several }):
		text = p.lostPointer(pos) // any other number would make a wild address
	case len(targets) == 1:
		return each(targets[0])
	case len(targets) > 1 && evident(ref, ref.Targets, map[*ir.Value]bool{}):
		text, targets = parenthesised(each(targets[0])), targets[1:]
	default:
		text = p.lostPointer(pos)
	}
	for _, o := range targets {
		text = fmt.Sprintf("%s ? %s : %s", p.namesObject(ref, o), parenthesised(each(o)), text)
	}
	return text
}

// evident reports whether ref is chosen among the targets themselves and nil, which a check has ruled out.
func evident(ref *ir.Value, targets []*ir.Object, seen map[*ir.Value]bool) bool {
	choices := ref.Args
	switch {
	case seen[ref] || ref.Is(0):
		return true
	case ref.Op == ir.Select:
		choices = choices[1:]
	case ref.Op != ir.Phi:
		return ref.Op == ir.Static && slices.Contains(targets, ref.Obj)
	}
	seen[ref] = true
	return !slices.ContainsFunc(choices, func(c *ir.Value) bool { return !evident(c, targets, seen) })
}

func (p *printer) load(v *ir.Value) string {
	return p.among(v.Args[0], v.Pos, func(o *ir.Object) string { return p.accessed(v, o) })
}

// accessed returns what a load or a store touches, if that is in o.
func (p *printer) accessed(v *ir.Value, o *ir.Object) string {
	if v.Header() == nil || o.Space != ir.Global {
		pinned := p.sinkable[v] && (o.Space < ir.Constant || p.mayChange(o))
		return p.element(v.Args[0], o, v.Args[1], v.Moved(), pinned)
	}
	m := p.headers(o)
	pointer := p.pointer(m, v.Args[1], v.Moved())
	if (p.fenced || p.sinkable[v]) && p.writesHeaders {
		return p.dereference(m, pointer, v.Moved(), true)
	}
	return "*(" + pointer + ")"
}

// headers returns the mirror of an argument in which its pointers have the device's form.
func (p *printer) headers(o *ir.Object) *memory {
	written := p.writesHeaders
	m := &memory{name: p.buffer(format.Param{Kind: format.Headers}, "headers", written, !written || !p.ordered), space: "global const ", elem: ir.U8}
	if written {
		m.space = "global "
	}
	if number, node := p.node(o); node.Direct {
		offset := p.param(format.Param{Kind: format.HeadersOffset, Index: number, Size: 8}, "ulong", fmt.Sprint("headers", number))
		m.name = "(" + m.name + " + " + offset + ")"
	}
	return m
}

func (p *printer) store(v *ir.Value) {
	text := p.among(v.Args[0], v.Pos, func(o *ir.Object) string {
		if o.Space == ir.Constant {
			return p.noteFault(v.Pos, ir.WritesVariable)
		}
		return p.accessed(v, o) + " = " + p.expression(v.Args[2])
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
	if v.Args[1].Is(0) {
		return text
	}
	return fmt.Sprintf("(%s) + (ulong)%s", text, p.operand(v.Args[1]))
}
