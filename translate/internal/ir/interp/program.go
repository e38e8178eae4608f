package interp

import (
	"encoding/binary"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Program is a function in the form that a [Machine] runs.
type Program struct {
	stage     ir.Stage
	code      []instruction
	leaves    []leaf
	registers int
	objects   []object // by number; the first stands for nil
	barriers  bool
	exposed   bool // an access need not be aligned yet
	routines  map[*ir.Routine]*routine
}

// The instructions that are no operation of the IR.
const (
	jump   ir.Op = 255 - iota // to instruction n, after the copies in args, which are pairs of a phi and its value
	branch                    // to the next instruction if x holds, or else to the one after
	leave
)

// An instruction is a value whose arguments are registers.
type instruction struct {
	op      ir.Op
	typ     ir.Type
	operand ir.Type // of the first argument; for an access, of what is in memory
	noWrap  bool
	header  bool // it loads or stores a word of one
	to      int32
	x, y, z int32
	id      int32
	n       int64
	pos     *ir.Pos
	targets []*ir.Object // nil if nothing is said
	*extra
}

// An extra is what only some instructions need.
type extra struct {
	args     []int32
	types    []ir.Type
	aux      ir.Aux
	function builtin
}

type leaf struct {
	op  ir.Op
	typ ir.Type
	to  int32
	n   int64 // for a Static, the object's number
}

// An object is an [ir.Object] as it was when the function was loaded.
type object struct {
	*ir.Object
	size        int64 // -1 while not known
	hasOriginal bool
	claimed     bool   // it is in the Heap space, where a Snapshot's object goes only once that is copied
	data        []byte // of a constant, with its pointers filled in
	named       bool   // some load names it directly, so its instances are all in one place
	spacious    bool   // an instance has room beyond what its Alloc asks for
}

type loader struct {
	*Program
	register []int32 // by value's ID
	numbers  map[*ir.Object]int64
	lanes    map[*ir.Value]int // of an Enter or a Call
}

// Load returns the program for f, which must be well formed.
func Load(f *ir.Func) *Program {
	l := loader{
		Program:  &Program{stage: f.Stage, exposed: f.Has(ir.Expose), registers: 1, objects: []object{{}}, code: make([]instruction, 0, f.Size())},
		register: make([]int32, f.NumValues()), numbers: map[*ir.Object]int64{nil: 0},
	}
	l.findRoutines(f)
	starts := make([]int64, f.NumBlocks())
	for _, b := range f.Blocks {
		starts[b.ID] = int64(len(l.code))
		for _, v := range b.Values[len(b.Phis()):] {
			l.code = append(l.code, l.value(v))
		}
		l.exit(b)
	}
	for i := range l.code {
		if in := &l.code[i]; in.op == jump {
			in.n = starts[in.n]
		}
	}
	return l.Program
}

func (l *loader) exit(b *ir.Block) {
	if len(b.Succs) == 0 {
		l.code = append(l.code, instruction{op: leave})
	} else if c := b.Cond; c != nil {
		l.code = append(l.code, instruction{op: branch, x: l.of(c), id: int32(c.ID), pos: c.Pos})
	}
	for _, s := range b.Succs {
		in := instruction{op: jump, n: int64(s.ID)}
		if phis, edge := s.Phis(), s.PredIndex(b); len(phis) > 0 {
			in.extra = new(extra)
			for _, phi := range phis {
				in.args = append(in.args, l.of(phi), l.of(phi.Args[edge]))
			}
		}
		l.code = append(l.code, in)
	}
}

// of returns v's register. A wide load has one for each lane.
func (l *loader) of(v *ir.Value) int32 {
	if l.register[v.ID] != 0 {
		return l.register[v.ID]
	}
	r := int32(l.registers)
	l.register[v.ID] = r
	if l.registers++; v.Op.HasLanes() {
		l.registers += int(v.Int) - 1
	}
	l.registers += max(l.lanes[v]-1, 0)
	if v.Op == ir.Static {
		l.leaves = append(l.leaves, leaf{v.Op, v.Type, r, l.number(v.Obj)})
	} else if v.Op.IsLeaf() {
		l.leaves = append(l.leaves, leaf{v.Op, v.Type, r, v.Int})
	}
	return r
}

func (l *loader) number(o *ir.Object) int64 {
	if n, ok := l.numbers[o]; ok {
		return n
	}
	n := int64(len(l.objects))
	l.numbers[o] = n
	l.objects = append(l.objects, object{Object: o, size: -1, hasOriginal: o.HasOriginal, claimed: o.Space == ir.Heap, data: o.Data})
	if o.Count >= 0 {
		l.objects[n].size = o.Size()
	}
	if len(o.Refs) > 0 {
		data := slices.Clone(o.Data)
		for at, target := range o.Refs {
			binary.LittleEndian.PutUint64(data[at:], uint64(pack(l.number(target), read(data[at:], 8))))
		}
		l.objects[n].data = data
	}
	return n
}

func (l *loader) value(v *ir.Value) instruction {
	in := instruction{op: v.Op, typ: v.Type, operand: v.Type, noWrap: v.NoWrap, to: l.of(v), id: int32(v.ID), n: v.Int, pos: v.Pos}
	in.header = v.Header() != nil
	for i, r := range []*int32{&in.x, &in.y, &in.z} {
		if i < len(v.Args) {
			*r = l.of(v.Args[i])
		}
	}
	if v.Obj != nil {
		in.n = l.number(v.Obj)
	}
	switch {
	case v.Op.Accesses():
		in.operand = v.Moved()
	case len(v.Args) > 0:
		in.operand = v.Args[0].Type
	}
	switch v.Op {
	case ir.Check, ir.Report, ir.Print, ir.Builtin, ir.Only, ir.WideStore, ir.PartialStore, ir.WideAdd, ir.TileProduct, ir.Atomic, ir.Call, ir.Exit:
		in.extra = &extra{aux: v.Aux}
		for _, a := range v.Args {
			in.args, in.types = append(in.args, l.of(a)), append(in.types, a.Type)
		}
		l.barriers = l.barriers || v.Op == ir.TileProduct
		if f, ok := v.Aux.(*ir.Function); ok {
			in.function = findBuiltin(f.Name, v.Type)
		}
	case ir.Load, ir.LoadHeader:
		if ref := v.Args[0]; ref.Op == ir.Static {
			l.objects[l.numbers[ref.Obj]].named = true
		}
	case ir.Enter:
		l.routines[v.Routine()].enter = len(l.code)
	case ir.Capacity:
		number := l.number(v.Args[0].Obj)
		l.objects[number].spacious = true
	case ir.Barrier, ir.Rejoin:
		l.barriers, in.n = true, v.Int
	default:
	}
	l.noteTargets(&in, v)
	return in
}

// noteTargets keeps the objects that the Refs which v follows are said to name. The final stage must say.
func (l *loader) noteTargets(in *instruction, v *ir.Value) {
	refs := v.Args
	if v.Op.Accesses() || v.Op == ir.Address {
		refs = refs[:1]
	} else if _, message := v.Aux.(*ir.Site); !message {
		return
	}
	for _, a := range refs {
		if a.Type == ir.Ref && a.Targets == nil && l.stage < ir.Final {
			in.targets = nil
			return
		}
		if a.Type == ir.Ref {
			in.targets = append(slices.Grow(in.targets, 1), a.Targets...)
		}
	}
}
