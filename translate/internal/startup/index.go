package startup

import (
	"cmp"
	"go/types"
	"iter"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A pkg is a package, with an index of its code. The code of a generic function stands for that of its instances.
type pkg struct {
	*ssa.Package
	world *World

	functions []*ssa.Function
	uses      map[*ssa.Global][]ssa.Instruction
	imported  map[*ssa.Global][]ssa.Instruction // see importedUses
	mentions  map[*ssa.Function][]ssa.Instruction
	invokes   map[string][]ssa.Instruction // of unexported methods, by name
	methods   map[string][]*ssa.Function
	fields    map[field][]ssa.Value // that select an unexported one
	asserts   []*ssa.TypeAssert
	linked    map[*ssa.Function]bool // called under another name, which the index does not follow
	hides     bool                   // it has code that the loader has dropped

	units      []*unit
	setters    map[*ssa.Global][]*unit // that store to it as its declaration does
	users      map[*ssa.Global][]*unit
	plain      map[*ssa.Global]bool
	leads      map[*ssa.Function]*leads
	unfinished map[*ssa.Global][]*leads // of failed units, which may have put pointers to it where the heap shows none
	variables  []*ssa.Global            // that the units so far may have used
	heap       *heap                    // nil after a run

	errorUses    func() []ssa.Instruction
	stringWriter func() *ssa.Function
}

// A field is one of a struct. Two structs between which Go converts have the same ones.
type field struct {
	pkg          *types.Package
	name         string
	index, count int
}

func fieldOf(s *types.Struct, i int) field {
	return field{s.Field(i).Pkg(), s.Field(i).Name(), i, s.NumFields()}
}

func (w *World) pkg(sp *ssa.Package) *pkg {
	if w.packages[sp] != nil {
		return w.packages[sp]
	}
	p := &pkg{
		Package: sp, world: w, uses: map[*ssa.Global][]ssa.Instruction{}, mentions: map[*ssa.Function][]ssa.Instruction{},
		invokes: map[string][]ssa.Instruction{}, methods: map[string][]*ssa.Function{}, fields: map[field][]ssa.Value{},
		linked: map[*ssa.Function]bool{}, plain: map[*ssa.Global]bool{}, leads: map[*ssa.Function]*leads{},
		unfinished: map[*ssa.Global][]*leads{}, imported: map[*ssa.Global][]ssa.Instruction{},
	}
	p.errorUses, p.stringWriter = sync.OnceValue(p.findErrorUses), sync.OnceValue(p.findStringWriter)
	w.packages[sp] = p
	sp.Build()
	for _, member := range slices.SortedFunc(maps.Values(sp.Members), func(a, b ssa.Member) int { return cmp.Compare(a.Name(), b.Name()) }) {
		if fn, ok := member.(*ssa.Function); ok {
			p.index(fn)
		} else if named, ok := member.Type().(*types.Named); ok && member.Object() == named.Obj() {
			for m := range named.Methods() {
				p.methods[m.Name()] = append(p.methods[m.Name()], sp.Prog.FuncValue(m))
				p.index(sp.Prog.FuncValue(m))
			}
		}
	}
	return p
}

func (p *pkg) index(fn *ssa.Function) {
	if f, ok := fn.Object().(*types.Func); ok && len(fn.Blocks) == 0 && p.world.config.Opaque(f) != "" {
		p.hides = true
	}
	p.linked[eval.Linked(fn, p.world.config.LinkedTo)] = true
	p.functions = append(p.functions, fn)
	var operands []*ssa.Value
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			operands = instr.Operands(operands[:0])
			for _, o := range operands {
				switch v := (*o).(type) {
				case *ssa.Global:
					p.uses[v] = append(p.uses[v], instr)
				case *ssa.Function:
					p.mentions[source(v)] = append(p.mentions[source(v)], instr)
				}
			}
			switch instr := instr.(type) {
			case *ssa.Field:
				p.selects(instr, instr.X.Type(), instr.Field)
			case *ssa.FieldAddr:
				p.selects(instr, layout.Element(instr.X.Type()), instr.Field)
			case *ssa.TypeAssert:
				p.asserts = append(p.asserts, instr)
			case ssa.CallInstruction:
				if m := instr.Common().Method; m != nil && !m.Exported() {
					p.invokes[m.Name()] = append(p.invokes[m.Name()], instr)
				}
			}
		}
	}
	for _, inner := range fn.AnonFuncs {
		p.index(inner)
	}
}

func (p *pkg) selects(v ssa.Value, t types.Type, i int) {
	if s, ok := t.Underlying().(*types.Struct); ok && !s.Field(i).Exported() {
		p.fields[fieldOf(s, i)] = append(p.fields[fieldOf(s, i)], v)
	} else if !ok { // a pointer that is a type parameter, so this may be any struct's
		p.fields[field{}] = append(p.fields[field{}], v)
	}
}

// findErrorUses returns the instructions that store through a pointer which is an error, or select a part of what it
// points to. The pointer is their first operand, and no variable's own address.
func (p *pkg) findErrorUses() (uses []ssa.Instruction) {
	for _, fn := range p.functions {
		for instr := range instructions(fn) {
			switch instr.(type) {
			case *ssa.Store, *ssa.FieldAddr, *ssa.IndexAddr:
				pointer := *instr.Operands(nil)[0]
				if _, variable := pointer.(*ssa.Global); !variable && types.AssignableTo(pointer.Type(), errorType) {
					uses = append(uses, instr)
				}
			}
		}
	}
	return uses
}

func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// source returns the function of the source that fn is, wraps or is an instance of.
func source(fn *ssa.Function) *ssa.Function {
	if fn.Origin() != nil {
		return fn.Origin()
	}
	if f, ok := fn.Object().(*types.Func); ok && fn.Prog.FuncValue(f.Origin()) != nil {
		return fn.Prog.FuncValue(f.Origin())
	}
	return fn
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// callee returns the full name of the declared function that instr calls, or "".
func callee(instr ssa.Instruction) string {
	if call, ok := instr.(ssa.CallInstruction); ok && call.Common().StaticCallee() != nil {
		return eval.FullName(call.Common().StaticCallee())
	}
	return ""
}

// refers reports whether memory can be written through a value of type t.
func refers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	case *types.Array:
		return refers(u.Elem())
	case *types.Struct:
		for f := range u.Fields() {
			if refers(f.Type()) {
				return true
			}
		}
		return false
	}
	return true
}

var errorType = types.Universe.Lookup("error").Type()
