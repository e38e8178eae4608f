package lower

import (
	"encoding/binary"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/startup"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// MaxTable is the most bytes in a piece of a variable whose value is built into a kernel.
const MaxTable = 16 << 20

// An access through a pointer is a test among the objects that it may name. So where a variable leads to more than this
// many pieces of one type, they share an object.
const maxApart = 3

// A place is where a piece of the evaluator's memory lies among the kernel's objects.
type place struct {
	object *ir.Object
	offset int64
}

// A piece is memory on its way to a constant.
type piece struct {
	from    *eval.Object
	t       types.Type
	size    int64
	words   eval.Value
	closure closure
	group   *group
}

// A group is the pieces that may share an object.
type group struct {
	pieces int
	object *ir.Object
}

// A collector gathers the pieces that a variable leads to, each after those that it points to.
type collector struct {
	l      *Lowering
	pieces []*piece
	seen   map[*eval.Object]bool
	groups typeutil.Map
	calls  map[*ssa.Function]*group
	text   group
}

// buildIn makes constants of a variable and all that it leads to. It returns nil if they are too large.
func (l *Lowering) buildIn(g *ssa.Global, value *startup.Value) *ir.Object {
	c := &collector{l: l, seen: map[*eval.Object]bool{}, calls: map[*ssa.Function]*group{}}
	c.collect(value.Object)
	if slices.ContainsFunc(c.pieces, func(p *piece) bool { return p.size > MaxTable }) {
		return nil
	}
	c.text.object = l.newConstant(g.Name(), byteType, nil)
	for _, p := range c.pieces {
		o := c.objectFor(p, g.Name())
		l.constants.places[p.from] = place{o, o.Count}
		if p.from.Interned {
			l.interned[o] = true
		}
		o.Data, o.Count = append(o.Data, make([]byte, p.size)...), o.Count+p.size
	}
	for _, p := range c.pieces {
		l.fill(p)
	}
	for _, o := range value.Objects {
		if at := l.constants.places[o].object; l.knownToHost(g, value, o) && !at.HasOriginal {
			host := original{typ: at.Go, name: startup.Name(g), holder: value.Holders[o]}
			if o.Global != nil {
				host.name, host.variable = startup.Name(o.Global), l.named(o.Global)
			}
			l.standsFor(at, host)
		}
	}
	return l.constants.places[value.Object].object
}

func (c *collector) collect(o *eval.Object) {
	l := c.l
	if _, placed := l.constants.places[o]; o == nil || placed || c.seen[o] {
		return
	}
	c.seen[o] = true
	p := &piece{from: o, t: o.Type, size: o.Size, words: o.Words}
	switch {
	case o.Kind == eval.Tag:
		l.constants.places[o] = place{object: l.typeTag(o.Type)}
		return
	case o.Kind == eval.Closure && o.Size == 0:
		l.constants.places[o] = place{object: l.funcTag(o.Func)}
		return
	case o.Kind == eval.Channel:
		l.constants.places[o] = place{object: l.NewObject(ir.Object{Space: ir.Opaque, Name: "channel", ReadOnly: ir.Reason{Why: "a channel " + noChannels, Does: "uses one"}})}
		return
	case o.Kind == eval.Closure:
		p.closure = closure{fn: o.Func}
		p.t = p.closure.captured()
	case o.Kind == eval.Memo:
		l.results(p)
	case o.Kind == eval.Map:
		l.table(p)
	}
	for _, w := range p.words {
		c.collect(w.To)
	}
	c.pieces = append(c.pieces, p)
	if p.group = c.groupOf(p); p.group != nil {
		p.group.pieces++
	}
}

// groupOf returns nil for a piece that keeps an object of its own: a variable, or an error, whose identity counts.
func (c *collector) groupOf(p *piece) *group {
	switch o := p.from; {
	case o.Kind == eval.Text:
		return &c.text
	case o.Kind == eval.Closure:
		if c.calls[o.Func] == nil {
			c.calls[o.Func] = new(group)
		}
		return c.calls[o.Func]
	case o.Global != nil, o.Kind == eval.Memo, o.Kind == eval.Memory && types.AssignableTo(types.NewPointer(p.t), errorType):
		return nil
	}
	t := p.shared()
	if c.groups.At(t) == nil {
		c.groups.Set(t, new(group))
	}
	return c.groups.At(t).(*group)
}

var errorType = types.Universe.Lookup("error").Type()

// shared returns the type of an object in which p lies with others. A box is found by its whole type.
func (p *piece) shared() types.Type {
	if a, ok := types.Unalias(p.t).(*types.Array); ok && p.from.Kind == eval.Memory {
		return a.Elem()
	}
	return p.t
}

func (c *collector) objectFor(p *piece, name string) *ir.Object {
	merged := p.group != nil && p.group.pieces > maxApart
	if p.group != nil && p.group.object != nil {
		return p.group.object
	}
	if p.from.Global != nil {
		name = p.from.Global.Name()
	}
	o := c.l.newConstant(name, p.t, nil)
	if o.Refs = (map[int64]*ir.Object{}); merged {
		o.Go, p.group.object = p.shared(), o
	}
	if p.closure.fn != nil {
		c.l.closures[o] = p.closure
	}
	return o
}

func (l *Lowering) fill(p *piece) {
	at := l.constants.places[p.from]
	data := at.object.Data[at.offset:][:p.size]
	var word [8]byte
	for i, w := range p.words {
		if to := l.constants.places[w.To]; w.To != nil {
			at.object.Refs[at.offset+8*int64(i)], w.N = to.object, w.N+uint64(to.offset)
		}
		binary.LittleEndian.PutUint64(word[:], w.N)
		copy(data[8*i:], word[:])
	}
}

// results makes p, a function from sync.OnceFunc or its kin that has run, into a closure that returns its results.
func (l *Lowering) results(p *piece) {
	results := p.from.Type.Underlying().(*types.Signature).Results()
	maker := l.standIns().Func([]string{"ReturnNothing", "ReturnValue", "ReturnValues"}[results.Len()])
	maker.Pkg.Build()
	var args []types.Type
	rest := p.words
	p.words = nil
	for v := range results.Variables() {
		size := l.layout(v.Type()).Size
		n := (size + 7) / 8
		p.words = append(p.words, eval.Word{To: &eval.Object{Type: v.Type(), Size: size, Words: rest[:n]}})
		args, rest = append(args, v.Type()), rest[n:]
	}
	p.closure = closure{maker.AnonFuncs[0], bind(maker, args).typeArgs}
	p.t, p.size = p.closure.captured(), 8*int64(len(args))
}
