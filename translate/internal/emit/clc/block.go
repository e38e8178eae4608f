package clc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/emit/quirk"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A value is written into the expression that uses it only up to this depth.
const maxNesting = 4

// An offset is written into each of its uses, so that the driver sees the indexes. Reslicing makes chains of offsets
// of any length, and a C compiler limits the nesting of brackets, so a variable cuts a chain after this many.
const maxOffsetChain = 16

// plan chooses the values that need no variable, and the type of each object's elements.
func (p *printer) plan() {
	f := p.v.Func
	p.hidden, p.rotations = quirk.OpaqueOperands(f), quirk.NearRotations(f)
	p.zeros, p.clamps = quirk.HiddenZeros(f), quirk.ClampZeros(f)
	p.gaps = quirk.BarriersWithGaps(f)
	p.longSums, p.sinkable = quirk.LongSums(f), quirk.SinkableLoads(f)
	p.countable = quirk.CountableExits(f)
	p.endable = quirk.EndableBranches(f)
	p.uses = make([]int, f.NumValues())
	chain := map[*ir.Value]int{} // an offset's place in its chain, or 0 if it has a variable
	for v := range f.Values() {
		if v.Op == ir.Elem && !p.longSums[v] {
			chain[v] = (chain[v.Args[0]] + 1) % (maxOffsetChain + 1)
		}
	}
	var count func(v *ir.Value, in *ir.Block, nests bool)
	count = func(v *ir.Value, in *ir.Block, nests bool) {
		if chain[v] > 0 {
			count(v.Args[0], in, nests)
			count(v.Args[1], in, nests)
			return
		}
		p.uses[v.ID]++
		p.inlined[v] = p.uses[v.ID] == 1 && nests && v.Block == in && v.Op.IsPure() && v.Op != ir.Elem && v.Name == ""
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for i, a := range v.Args {
				if chain[v] == 0 {
					once := v.Op != ir.Phi && v.Op != ir.Builtin && v.Op != ir.Atomic && v.Op != ir.Print && v.Op != ir.Claim && (v.Op != ir.Check && v.Op != ir.Report || i == 0)
					count(a, b, once && (!v.Op.Accesses() && v.Op != ir.Address || len(v.Args[0].Targets) == 1))
				}
			}
			p.planAccess(v)
			p.resumes, p.watches = p.resumes || v.Op == ir.Report, p.watches || v.Op == ir.Faulted
		}
		if b.Cond != nil {
			count(b.Cond, b, true)
		}
	}
	depth := map[*ir.Value]int{}
	for v := range f.Values() {
		for _, a := range v.Args {
			depth[v] = max(depth[v], depth[a]+1)
		}
		if p.inlined[v] = chain[v] > 0 || p.inlined[v] && depth[v] <= maxNesting && !p.longSums[v]; !p.inlined[v] {
			depth[v] = 0
		}
	}
}

func (p *printer) name(v *ir.Value) string {
	if p.names[v] == "" {
		p.names[v] = p.identifier(v.Name)
	}
	return p.names[v]
}

func (p *printer) blocks(blocks []*ir.Block) {
	labels := map[*ir.Block]string{}
	for i, b := range blocks {
		labels[b] = fmt.Sprint("b", i)
		for _, phi := range b.Phis() {
			p.printf("$0$1 $2;", p.ownCopy(), p.ctype(phi.Type), p.name(phi))
		}
	}
	for i, b := range blocks {
		if i > 0 && (len(b.Preds) > 1 || b.Preds[0] != blocks[i-1]) {
			p.body.WriteString(labels[b] + ":;\n")
		}
		for _, v := range b.Values[len(b.Phis()):] {
			if !p.inlined[v] {
				p.mark(v.Pos)
				p.statement(v)
			}
		}
		var next *ir.Block
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		p.leave(b, next, labels)
	}
}

func (p *printer) mark(pos *ir.Pos) {
	if pos == nil || p.library || !pos.User.IsValid() && p.functions != nil {
		return
	}
	file, line := p.Place(pos.User)
	if text := fmt.Sprintf("// %s:%d", comment(file), line); text != p.line {
		p.line = text
		p.body.WriteString("\t" + text + "\n")
	}
}

func (p *printer) leave(b, next *ir.Block, labels map[*ir.Block]string) {
	if b.Succs == nil {
		if next != nil {
			p.printf("goto done;")
		}
		return
	}
	last := b.Succs[len(b.Succs)-1]
	if b.Cond != nil {
		first, cond := b.Succs[0], p.condition(b.Cond)
		if p.mark(b.Cond.Pos); first == next {
			first, last, cond = last, first, p.negation(b.Cond)
		}
		if p.endable[b] {
			cond = p.include(quirk.Endable) + "(" + cond + ")"
		}
		if copies := p.copies(b, first); copies != nil {
			p.printf("if ($0) { $1 goto $2; }", cond, strings.Join(copies, " "), labels[first])
		} else {
			p.printf("if ($0) goto $1;", cond, labels[first])
		}
	}
	for _, c := range p.copies(b, last) {
		p.printf("$0", c)
	}
	if last != next {
		p.printf("goto $0;", labels[last])
	}
}

// copies returns the assignments to the phis at the end of an edge. They happen all at once, so a phi that another
// reads is saved first.
func (p *printer) copies(from, to *ir.Block) []string {
	var saves, sets []string
	var reads func(v *ir.Value, phis []*ir.Value) bool
	reads = func(v *ir.Value, phis []*ir.Value) bool {
		return slices.Contains(phis, v) || p.inlined[v] && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return reads(a, phis) })
	}
	phis := to.Phis()
	for i, phi := range phis {
		source := phi.Args[to.PredIndex(from)]
		if source == phi {
			continue
		}
		value := p.choice(phi, source, p.expression)
		if (source.Block == to || p.inlined[source]) && reads(source, phis[:i]) {
			saved := p.identifier("old")
			saves, value = append(saves, fmt.Sprintf("%s %s = %s;", p.ctype(phi.Type), saved, value)), saved
		}
		sets = append(sets, fmt.Sprintf("%s = %s;", p.name(phi), value))
	}
	return append(saves, sets...)
}

func (p *printer) statement(v *ir.Value) {
	switch v.Op {
	case ir.Store:
		p.store(v)
	case ir.WideStore, ir.PartialStore:
		p.wideStore(v)
	case ir.TileProduct:
		p.tileProduct(v)
	case ir.WideAdd:
		p.wideAdd(v)
	case ir.WideLoad, ir.PartialLoad:
		p.wideLoad(v)
	case ir.Barrier, ir.Rejoin:
		p.barrier(v)
	case ir.Fence:
		p.fence(v)
	case ir.Check, ir.Report:
		p.check(v)
	case ir.Print:
		p.print(v)
	case ir.Enter:
	case ir.Call:
		p.call(v)
	case ir.Exit:
		p.exit(v)
	case ir.Unwind:
		p.printf("$0 = $1;", p.stackTop(), p.expression(v.Args[0]))
	default:
		checked := p.v.Halves[v] == Checked
		if v.Op == ir.Atomic && p.uses[v.ID] == 0 && !checked {
			p.printf("(void)($0);", p.compute(v))
			return
		}
		p.printf("$0 $1 = $2;", p.ctype(v.Type), p.name(v), p.definition(v))
		if checked {
			p.checkCarry(v)
		}
	}
}
