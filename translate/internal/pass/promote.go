package pass

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/alias"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A slot is a scalar of a private object. A pointer is two slots: its ref, and its offset.
type slot struct {
	obj    *ir.Object
	at     int64
	typ    ir.Type
	offset bool
}

// kinds has a set of scalar types for each object, by ID. Void stands for all types.
type kinds []uint32

func (k kinds) add(o *ir.Object, t ir.Type) { k[o.ID] |= 1 << t }

func (k kinds) has(o *ir.Object, t ir.Type) bool { return k[o.ID]&(1<<t|1<<ir.Void) != 0 }

// A usage is how a function uses its private memory.
type usage struct {
	sets     *alias.Sets
	indirect kinds // accessed other than by name at a constant offset
	read     kinds
	set      kinds               // something other than zero may be written
	fresh    map[*ir.Object]bool // it has an Alloc
	passed   map[*ir.Object]bool // from one routine to another
}

func accessType(v *ir.Value) ir.Type {
	switch v.Op {
	case ir.Load, ir.LoadHeader:
		return v.Type
	case ir.Store:
		return v.Args[2].Type
	default:
		return ir.Void
	}
}

func atConstantOffset(v *ir.Value) bool {
	return (v.Op.IsLoad() || v.Op == ir.Store) && v.Args[1].Op == ir.Const
}

// direct reports whether v loads or stores one known scalar of an object's latest instance.
func (u *usage) direct(v *ir.Value) bool {
	if !atConstantOffset(v) {
		return false
	}
	ref := v.Args[0]
	return ref.Op == ir.Alloc || ref.Op == ir.Static && ref.Obj.Space == ir.Private && !u.fresh[ref.Obj] && !u.passed[ref.Obj]
}

func findUsage(f *ir.Func) *usage {
	sets := alias.Analyze(f) // it may find objects
	n := len(f.Objects) + 1
	u := &usage{sets, make(kinds, n), make(kinds, n), make(kinds, n), map[*ir.Object]bool{}, map[*ir.Object]bool{}}
	for v := range f.Values() {
		switch v.Op {
		case ir.Alloc:
			u.fresh[v.Obj] = true
		case ir.Snapshot:
			u.set.add(v.Obj, ir.Void)
		case ir.Call, ir.Exit:
			for _, a := range v.Args {
				u.sets.Reach(u.passed, u.sets.Of(a))
			}
		default:
		}
	}
	for v := range f.Values() {
		for i, a := range v.Args {
			if v.Op.Accesses() && i == 0 || v.Op == ir.Check || v.Op == ir.Print || v.Op == ir.Expose {
				t, direct := accessType(v), u.direct(v)
				for _, o := range u.sets.Of(a) {
					if !direct {
						u.indirect.add(o, t)
					}
					if v.Op != ir.Store {
						u.read.add(o, t)
					}
					if v.Op == ir.Expose || v.Writes() && (v.Op != ir.Store || !v.Args[2].Is(0)) {
						u.set.add(o, t)
					}
				}
			}
		}
	}
	return u
}

func (u *usage) among(in kinds, o *ir.Object, t ir.Type) bool {
	return in.has(o, t) || o.Untyped || u.sets.Escapes(o)
}

// promote turns private scalars into SSA values, and removes the stores that nothing reads and the loads that can only
// find zero. Memory keeps Go's types, so a computed address of one type leaves an object's scalars of other types free to go.
//
//	store &p 0 x
//	store &p 8 y          =>     store &out 0 y
//	z i64 = load &p 8
//	store &out 0 z
func promote(f *ir.Func) (changed bool) {
	if !usesPrivateMemory(f) {
		return false
	}
	u := findUsage(f)
	return replaceAccesses(f, func(p *promoter, v *ir.Value) bool {
		switch {
		case u.direct(v) && !u.among(u.indirect, v.Args[0].Obj, accessType(v)):
			p.access(v)
		case v.Op == ir.Store && u.never(u.read, v):
		case v.Op.IsLoad() && v.Type != ir.Ptr && u.never(u.set, v):
			v.Replace(f.Const(v.Type, 0))
		default:
			return false
		}
		return true
	})
}

// promoteOwn does what [promote] can without the rest of the kernel. It takes the objects that f allocates, and whose
// names serve only to load and store at constant offsets. Before [Settle], no routine names another's object.
func promoteOwn(f *ir.Func) bool {
	shared := map[*ir.Object]bool{}
	for v := range f.Values() {
		for i, a := range v.Args {
			if o := a.Object(); o != nil && o.Space == ir.Private && (i > 0 || a.Op != ir.Alloc || !atConstantOffset(v)) {
				shared[o] = true
			}
		}
	}
	return replaceAccesses(f, func(p *promoter, v *ir.Value) bool {
		o := v.Accessed()
		own := o != nil && v.Args[0].Op == ir.Alloc && o.Space == ir.Private && !o.Untyped && !shared[o]
		if own {
			p.access(v)
		}
		return own
	})
}

// replaceAccesses drops each value for which replace reports true.
func replaceAccesses(f *ir.Func, replace func(*promoter, *ir.Value) bool) (changed bool) {
	p := &promoter{Builder: ir.Builder{Func: f}, variables: map[slot]*variable{}}
	for _, b := range f.Blocks {
		values := b.Values
		if !slices.ContainsFunc(values, mayBePrivate) {
			continue
		}
		b.Values, p.Block = make([]*ir.Value, 0, len(values)), b
		for _, v := range values {
			if p.Pos = v.Pos; replace(p, v) {
				changed = true
			} else {
				b.Append(v)
			}
		}
	}
	for _, load := range p.loads {
		load.stand.Replace(load.from.atStart(load.block))
	}
	if changed {
		f.Resolve()
	}
	return changed
}

// mayBePrivate reports whether v may load or store private memory, as far as its own operands tell.
func mayBePrivate(v *ir.Value) bool {
	return (v.Op.IsLoad() || v.Op == ir.Store) && (v.Accessed() == nil || v.Accessed().Space == ir.Private)
}

func usesPrivateMemory(f *ir.Func) bool {
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, mayBePrivate) })
}

// never reports whether an access reaches only private scalars that are not among the kinds.
func (u *usage) never(in kinds, access *ir.Value) bool {
	targets := u.sets.Of(access.Args[0])
	return len(targets) > 0 && !slices.ContainsFunc(targets, func(o *ir.Object) bool {
		return o.Space != ir.Private || u.among(in, o, accessType(access))
	})
}

type promoter struct {
	ir.Builder
	variables map[slot]*variable
	loads     []openLoad
}

// An openLoad stands for a slot's value at the start of a block, until all the stores are known.
type openLoad struct {
	stand *ir.Value
	from  *variable
	block *ir.Block
}

func (p *promoter) variable(s slot) *variable {
	if p.variables[s] == nil {
		p.variables[s] = newVariable(p.Func, ir.Value{Type: s.typ, Name: s.obj.Name})
	}
	return p.variables[s]
}

func (p *promoter) read(s slot) *ir.Value {
	x := p.variable(s)
	if v := x.ends[p.Block]; v != nil {
		return v
	}
	stand := p.NewValue(ir.Value{Op: ir.Phi, Type: s.typ})
	p.loads = append(p.loads, openLoad{stand, x, p.Block})
	return stand
}

func (p *promoter) access(v *ir.Value) {
	s := slot{obj: v.Args[0].Obj, at: v.Args[1].Int, typ: accessType(v)}
	ref, offset := slot{s.obj, s.at, ir.Ref, false}, slot{s.obj, s.at, ir.I64, true}
	switch {
	case v.Op.IsLoad() && s.typ == ir.Ptr:
		v.Replace(p.Op(ir.Pack, ir.Ptr, p.read(ref), p.read(offset)))
	case v.Op.IsLoad():
		v.Replace(p.read(s))
	case s.typ == ir.Ptr:
		p.variable(ref).ends[p.Block] = p.Op(ir.RefOf, ir.Ref, v.Args[2].Current())
		p.variable(offset).ends[p.Block] = p.Op(ir.OffsetOf, ir.I64, v.Args[2].Current())
	default:
		p.variable(s).ends[p.Block] = v.Args[2]
	}
}
