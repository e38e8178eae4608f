package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// The host's interfaces and functions hold tags, as the kernel's own do. Which a launch may bring is settled here.
// Each gets its case in every switch that it can reach. If a case is refused, the kernel is lowered again without
// that tag: see [Brought.LeaveOut].

// A Candidate is a dynamic type or a function.
type Candidate struct {
	Type types.Type
	Func *ssa.Function
}

func (c Candidate) is(d Candidate) bool {
	return c.Func == d.Func && (c.Func != nil || types.Identical(c.Type, d.Type))
}

// An Omission is a candidate that a kernel leaves out.
type Omission struct {
	Candidate
	Why string
}

// Brought is what the launches of one kernel may bring. It lasts from one lowering to the next.
type Brought struct {
	Omitted []Omission

	offer  *source.Offer
	search search

	// These are of the latest lowering.
	tags  map[*ir.Object]Candidate // that the host's memory may hold
	order []*ir.Object
	cases map[*ir.Pos]*ir.Object // the tag for which the code within a call was lowered
	lists []list
	named []types.Type // that the kernel asserts, or compares with

	listOf   map[types.Type]int // in lists, which each alias analysis asks for many times
	literals []*ssa.Function    // that the variables which the launch brings start with
}

// A list is the tags for one interface or function type.
type list struct {
	typ   types.Type
	tags  []*ir.Object
	named int // how many of Brought.named it has taken in
}

// NewBrought returns the state for a kernel's first lowering.
func NewBrought(offer *source.Offer) *Brought { return &Brought{offer: offer} }

func (b *Brought) restart() {
	*b = Brought{
		Omitted: b.Omitted, search: b.search, offer: b.offer,
		tags: map[*ir.Object]Candidate{}, cases: map[*ir.Pos]*ir.Object{}, listOf: map[types.Type]int{},
	}
}

// Of returns what a tag of the host's stands for.
func (b *Brought) Of(tag *ir.Object) Candidate { return b.tags[tag] }

// hostTags is the graph's [hostmem.Tags].
func (l *Lowering) hostTags(t types.Type) []*ir.Object {
	b := l.config.Brought
	i, asked := b.listOf[t]
	if !asked {
		i = slices.IndexFunc(b.lists, func(known list) bool { return types.Identical(known.typ, t.Underlying()) })
	}
	iface, _ := t.Underlying().(*types.Interface)
	if i < 0 {
		i, b.lists = len(b.lists), append(b.lists, list{typ: t.Underlying()})
		if iface != nil {
			l.offerTypes(&b.lists[i], b.offer.Types(iface)...)
		} else {
			for _, fn := range b.offer.Funcs(t) {
				l.offer(&b.lists[i], Candidate{Func: fn})
			}
		}
	}
	b.listOf[t] = i
	known := &b.lists[i]
	for ; iface != nil && known.named < len(b.named); known.named++ {
		named := b.named[known.named]
		if other, ok := named.Underlying().(*types.Interface); !ok && types.Implements(named, iface) {
			l.offerTypes(known, named)
		} else if ok && iface.Empty() {
			l.offerTypes(known, b.offer.Types(other)...)
		}
	}
	for _, fn := range b.literals {
		if types.Identical(fn.Signature, t.Underlying()) {
			l.offer(known, Candidate{Func: fn})
		}
	}
	return known.tags
}

func (l *Lowering) offerTypes(to *list, all ...types.Type) {
	for _, t := range all {
		b, c := l.config.Brought, Candidate{Type: t}
		if word := l.layouts.InWord(t); l.layout(t).Items || word != nil && !travels(word) {
			b.omit("it holds a channel, an unsafe.Pointer or a kernel.Item; pass the data itself", c)
		} else if word != nil && describesType(word) {
			b.omit("it is the host's reflect.Type; pass a value of that type", c)
		}
		l.offer(to, c)
	}
}

// travels reports whether a device has a form for a pointer of any kind.
func travels(word types.Type) bool {
	switch word.Underlying().(type) {
	case *types.Chan, *types.Basic:
		return false
	}
	return true
}

func (l *Lowering) offer(to *list, c Candidate) {
	b := l.config.Brought
	if b.omits(c) {
		return
	}
	var tag *ir.Object
	if c.Func != nil {
		frame := l.frame
		l.frame = &topFrame // the analysis asks between calls
		tag, l.frame = l.funcTag(c.Func), frame
	} else {
		tag = l.typeTag(c.Type)
	}
	if _, known := b.tags[tag]; !known {
		b.tags[tag], b.order = c, append(b.order, tag)
	}
	if !slices.Contains(to.tags, tag) {
		to.tags = append(to.tags, tag)
	}
}

var topFrame frame

func (b *Brought) omits(c Candidate) bool {
	return slices.ContainsFunc(b.Omitted, func(o Omission) bool { return o.is(c) })
}

// mentions notes that the kernel tests an interface for a type, which the host's interfaces may then hold.
func (l *Lowering) mentions(t types.Type) {
	b := l.config.Brought
	if !slices.ContainsFunc(b.named, func(known types.Type) bool { return types.Identical(known, t) }) {
		b.named = append(b.named, t)
	}
}

// mentionsTag is mentions for the type of an interface, if that is known.
func (l *Lowering) mentionsTag(ref *ir.Value) {
	if o := ref.Object(); o != nil && isTypeTag(o) {
		l.mentions(o.Go)
	}
}

// inCase lowers a switch's case for a tag, and marks its code as that tag's.
func (l *Lowering) inCase(tag *ir.Object, lower func() val) val {
	outer, here := l.Pos, *l.Pos
	l.Pos, l.config.Brought.cases[&here] = &here, tag
	defer func() { l.Pos = outer }()
	return lower()
}
