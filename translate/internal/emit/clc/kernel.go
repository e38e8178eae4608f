// Package clc prints a finished IR function as an OpenCL C 1.2 kernel, and lists its parameters.
// It decides nothing about what the kernel computes.
package clc

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/emit/quirk"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A Kernel is what the variants of one kernel share as they are printed.
type Kernel struct {
	*format.Kernel
	Symbol   string
	Sections []format.Section

	// Place returns a position's file, as a Site gives it, and line.
	Place func(token.Pos) (string, int)

	// ScalarName returns the Go name of a Scalar input.
	ScalarName func(format.Input) string

	// Numbers are the objects' Refs, from [Kernel.Number]. An argument's is its node's number plus one.
	Numbers map[*ir.Object]int

	firstHeap int // the least number of a Heap object
	banks     map[ir.Space]*bank
	tables    map[*ir.Object]int64 // offsets in Table
}

// A Variant is a function to print.
type Variant struct {
	format.Variant
	Func     *ir.Func
	Narrow   bool               // the grid's coordinates fit in an int
	Restrict bool               // no written argument overlaps another
	Sized    map[*ir.Object]int // for local memory of a launch's own size, the guard's step that gives it

	Halves map[*ir.Value]Halving // of its 64-bit atomics
}

type printer struct {
	*Kernel
	v    *Variant
	body strings.Builder
	line string // the latest source line marked

	names    map[*ir.Value]string
	taken    map[string]int
	inlined  map[*ir.Value]bool
	hidden   map[quirk.Operand]bool // those that need an optimisation barrier
	zeros    map[quirk.Operand]bool // those that NVIDIA must not know to be zero
	clamps   map[quirk.Operand]bool // and those that no driver may
	longSums map[*ir.Value]bool
	uses     []int
	memories map[*ir.Object]*memory
	objects  []*ir.Object
	params   []string
	named    map[format.Param]string
	helpers  []string
	reads    map[string]string // by a macro's name, the parameter that it names
	prologue []string
	places   map[string]bool
	faults   bool
	ordered  bool // items see each other's writes, at barriers or fences
	fenced   bool
	resumes  bool // an item that has faulted may go on to a barrier
	watches  bool // an item that waits looks at the record of faults

	writesHeaders bool
	gaps          map[*ir.Value]bool // barriers that a driver must keep apart from what follows
	countable     map[*ir.Value]bool // conditions that a driver must not count a loop by
	rotations     map[*ir.Value]bool // shifts that a driver must not know the count of
	sinkable      map[*ir.Value]bool // loads that a driver must not move
	endable       map[*ir.Block]bool // branches that a driver must not fold

	library  bool // it prints a function of package software
	carries  bool // some atomic add is Checked
	software []format.Use

	functions map[*ir.Routine]*function // nil if there are no routines
	printed   []*function
	constants []declaration
	variables []declaration
	starts    []string // statements that give the variables their first values
}

func (k *Kernel) newPrinter(v *Variant) *printer {
	p := &printer{
		Kernel: k, v: v, names: map[*ir.Value]string{}, taken: map[string]int{}, inlined: map[*ir.Value]bool{},
		memories: map[*ir.Object]*memory{}, named: map[format.Param]string{}, places: map[string]bool{},
		reads: map[string]string{},
	}
	p.fenced = v.Func.Has(ir.Fence)
	p.ordered = p.fenced || v.Func.Has(ir.Barrier)
	for x := range v.Func.Values() {
		p.writesHeaders = p.writesHeaders || x.Op == ir.Store && x.Header() != nil &&
			slices.ContainsFunc(x.Args[0].Targets, func(o *ir.Object) bool { return o.Space == ir.Global })
	}
	p.plan()
	p.findViews()
	return p
}

// Print adds a variant to the kernel.
func (k *Kernel) Print(v *Variant) {
	v.Entry = cmp.Or(v.Entry, k.Symbol+"_"+v.Name)
	v.Dims = [3]bool{true, k.Grouped, k.Grouped}
	p := k.newPrinter(v)
	p.blocks(p.routines())
	p.finishNeeds()
	p.epilogue()
	p.declareMemory()
	limits := p.limits()

	var text strings.Builder
	contract := "OFF"
	if k.FastMath {
		contract = "ON"
	}
	routines, starts := p.context()
	fmt.Fprintf(&text, "#pragma OPENCL FP_CONTRACT %s\n\n%s// The %s variant of %s.\n", contract, routines, v.Name, comment(k.Name))
	if p.params == nil {
		p.param(format.Param{Kind: format.Launch, Size: 4}, "uint", "launch")
	}
	if v.Team > 0 {
		fmt.Fprintf(&text, "__attribute__((reqd_work_group_size(%d, 1, 1)))\n", v.Team)
	}
	fmt.Fprintf(&text, "kernel void %s(\n\t%s)\n{\n", v.Entry, strings.Join(p.params, ",\n\t"))
	for _, line := range slices.Concat(p.prologue, starts, limits) {
		fmt.Fprintf(&text, "\t%s\n", line)
	}
	fmt.Fprintf(&text, "%s}\n", p.body.String())
	k.Sections = append(k.Sections, format.Section{Name: v.Entry, Uses: p.helpers, Code: text.String()})
	k.Variants = append(k.Variants, v.Variant)
}

func (p *printer) printf(text string, args ...string) {
	p.body.WriteString("\t" + expand(text, args...) + "\n")
}

// expand replaces $0, $1 and so on.
func expand(text string, args ...string) string {
	var pairs []string
	for i, a := range args {
		pairs = append(pairs, fmt.Sprint("$", i), a)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// comment makes text harmless in a line comment: no line break, and no backslash or trigraph to join the next line.
func comment(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || r == '\\' || r == '?' {
			return '_'
		}
		return r
	}, text)
}

// identifier returns a new C name like a Go one. It ends in a number after an underscore and starts with a small
// letter, as none of OpenCL's keywords, functions and macros does.
func (p *printer) identifier(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name), "_")
	name = name[:min(len(name), 32)]
	if name == "" || name[0] < 'a' || strings.HasPrefix(name, "cl_") || strings.HasPrefix(name, "k_") || strings.HasPrefix(name, "go_") {
		name = "v" + name
	}
	p.taken[name]++
	return fmt.Sprintf("%s_%d", name, p.taken[name])
}

// param declares a parameter the first time that it is asked for, and returns its name.
func (p *printer) param(param format.Param, ctype, name string) string {
	if p.named[param] == "" {
		p.named[param] = name
		p.v.Params, p.params = append(p.v.Params, param), append(p.params, ctype+" "+name)
		p.constants = append(p.constants, declaration{strings.TrimSuffix(ctype, " restrict"), name})
	}
	return p.named[param]
}

// use makes the variant depend on a section that all kernels of the file share, and returns its name.
func (p *printer) use(name, code string, uses ...string) string {
	if !slices.Contains(p.helpers, name) {
		p.helpers = append(p.helpers, name)
		p.Sections = append(p.Sections, format.Section{Name: name, Uses: uses, Code: code})
	}
	return name
}
