package crosscheck

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/front/load"
	"github.com/gokernel/gokernel/translate/internal/front/source"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/ir/interp"
)

// kernels are a package's kernels by symbol. Each is compiled when it is first asked for.
type kernels map[string]func() (*trace, error)

func loadKernels(dir string) (kernels, error) {
	folders, err := load.Folders(context.Background(), load.Config{Dir: dir}, ".")
	if err != nil {
		return nil, err
	}
	if problems := folders[0].Problems; len(problems) > 0 {
		return nil, fmt.Errorf("%s: %s", problems[0].Pos, problems[0].Message)
	}
	found := kernels{}
	for _, u := range folders[0].Units {
		for _, k := range u.Kernels {
			for _, spec := range k.Specs {
				found[spec.Symbol] = sync.OnceValues(func() (*trace, error) { return newTrace(u.Program(), spec) })
			}
		}
	}
	return found, nil
}

// A trace is a kernel's way through the pipeline.
type trace struct {
	name   string
	fset   *token.FileSet
	passes []*pass // the kernel's own, and then each variant's
	pilots []*form // they choose the samples: see [launch.sample]
	prints bool
	tile   [3]int // holds whole threads of every variant

	objects   []*ir.Object // all that stand for the host's memory at some stage; the first is the arguments
	described []*ir.Object // of each node of the description
	memory    *hostmem.Memory
	marks     map[*ir.Object]format.Node
	tags      []format.Tag
	variables []*types.Var
	args      *types.Struct
	passed    map[*ir.Object]bool // the arguments lead to it
	shapes    shapes

	launches int
	spent    map[string]int64 // the steps that each variant's teams have taken
	noted    map[string]bool  // the counts that this kernel is among
}

// A pass is what one pass made, and then each part of the tidying that followed it.
type pass struct {
	name  string
	forms []*form
	final bool // it is the last of its variant
}

func (p *pass) result() *form { return p.forms[len(p.forms)-1] }

// A form is the function at one moment.
type form struct {
	part     string
	stage    ir.Stage
	program  *interp.Program
	variant  format.Variant
	inputs   []input
	sized    map[*ir.Object]int
	onePlace bool
	lockstep bool
	flat     bool
	copies   bool // it has snapshots, which may yet be forwarded
}

// An input has the object of its node, since nodes are numbered anew when memory is described.
type input struct {
	format.Input
	object *ir.Object
}

func newTrace(prog *source.Program, spec *source.Spec) (t *trace, err error) {
	t = &trace{
		name: spec.Name, fset: prog.SSA.Fset, tile: [3]int{1, 1, 1},
		marks: map[*ir.Object]format.Node{}, spent: map[string]int64{}, noted: map[string]bool{},
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("kernel %s: the compiler failed %v", spec.Name, p)
		}
	}()
	result, refusals := compile.Kernel(prog, spec, t.observe)
	if result == nil {
		return nil, fmt.Errorf("it is refused: %s: %s", refusals[0].Pos, refusals[0].Message)
	}
	for i, o := range t.described {
		t.marks[o] = result.Kernel.Nodes[i]
	}
	t.tags = result.Kernel.Tags
	params, _ := t.objects[0].Go.(*types.Struct)
	fields := slices.Collect(params.Fields())
	for _, v := range result.Variables {
		fields = append(fields, types.NewField(v.Pos(), v.Pkg(), "_", types.NewPointer(v.Type()), false))
	}
	t.args, t.variables, t.passed = types.NewStruct(fields, nil), result.Variables, map[*ir.Object]bool{}
	for _, o := range t.objects {
		if o == t.objects[0] || slices.Contains(t.variables, node(o).Variable()) {
			t.pass(o)
		}
	}
	t.keepVariants(result.Kernel.Variants)
	return t, nil
}

func (t *trace) observe(p compile.Progress) {
	if p.Pass == "lowering" && p.Part == "" {
		t.passes = nil
	}
	if p.Func.Stage == ir.Placed && t.last().result().stage < ir.Placed {
		// That analysis changes nothing, but says that each allocation can do with one place.
		whole := t.passes[slices.IndexFunc(t.passes, func(p *pass) bool { return p.result().stage == ir.Whole })]
		t.pilots = []*form{t.last().result(), whole.forms[0], t.passes[0].forms[0]}
		promised := *t.last().result()
		promised.part, promised.onePlace = "", true
		t.passes = append(t.passes, &pass{name: "checking lifetimes", forms: []*form{&promised}})
	}
	if p.Part == "" {
		t.passes = append(t.passes, &pass{name: p.Pass})
	}
	t.objects = slices.DeleteFunc(slices.Clone(p.Func.Objects), func(o *ir.Object) bool { return o.Space != ir.Global })
	if t.described = t.objects; p.Memory != nil {
		t.memory, t.described = p.Memory, p.Memory.Objects
	}
	f := &form{part: p.Part, stage: p.Func.Stage, program: interp.Load(p.Func), variant: p.Variant, sized: p.Sized, flat: p.Flat}
	f.copies = p.Func.Has(ir.Snapshot)
	for _, in := range p.Func.Inputs {
		f.inputs = append(f.inputs, input{in, t.described[in.Node]})
	}
	t.last().forms = append(t.last().forms, f)
	t.prints = t.prints || p.Func.Has(ir.Print)
}

func node(o *ir.Object) *hostmem.Node {
	n, _ := o.Host.(*hostmem.Node)
	return n
}

func (t *trace) pass(o *ir.Object) {
	if t.passed[o] {
		return
	}
	t.passed[o] = true
	for _, k := range node(o).Links() {
		if k.Target != nil {
			t.pass(k.Target.Object())
		}
		for _, c := range k.Cases {
			if c.Target != nil {
				t.pass(c.Target.Object())
			}
		}
	}
}

// targets returns the objects that a link of o leads to. A variable can have two, and nil stands for memory that the
// kernel does not follow.
func (t *trace) targets(o *ir.Object, path []int) (objects []*ir.Object) {
	if params := t.args.NumFields() - len(t.variables); o == t.objects[0] && path[0] >= params {
		return slices.DeleteFunc(slices.Clone(t.objects), func(o *ir.Object) bool { return node(o).Variable() != t.variables[path[0]-params] })
	}
	if o != nil {
		for _, k := range node(o).Links() {
			if k.Target != nil && slices.Equal(k.Path, path) {
				return []*ir.Object{k.Target.Object()}
			}
		}
	}
	return []*ir.Object{nil}
}

func (t *trace) last() *pass { return t.passes[len(t.passes)-1] }

// keepVariants drops the variants that the compiler gave up, and marks the end of each of the others. The passes of the
// fused variant stay for the sake of the teams, which are copied from it.
func (t *trace) keepVariants(kept []format.Variant) {
	has := func(entry string) bool {
		return slices.ContainsFunc(kept, func(v format.Variant) bool { return v.Entry == entry })
	}
	teams := slices.ContainsFunc(kept, func(v format.Variant) bool { return v.Team > 0 })
	t.passes = slices.DeleteFunc(t.passes, func(p *pass) bool {
		v := p.result().variant
		return v.Name != "" && !has(v.Entry) && (v.Name != "fused" || !teams)
	})
	for i, p := range t.passes {
		f := p.result()
		if !has(f.variant.Entry) || i+1 < len(t.passes) && t.passes[i+1].result().variant.Entry == f.variant.Entry {
			continue
		}
		p.final, f.lockstep = true, true
		for dim, n := range f.variant.Per {
			t.tile[dim] = max(t.tile[dim], n) // they are powers of two
		}
	}
}

func (t *trace) place(pos *ir.Pos) token.Position {
	if pos == nil {
		return token.Position{}
	}
	return t.fset.Position(pos.User)
}
