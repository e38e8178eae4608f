package clc

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A failed check notes its site and at most this many words, and the end of the kernel writes the record. That
// keeps each check small. A longer message is written where it arises.
const notedWords = 2

// site returns the number, from 1, of a check's or a print's site.
func (p *printer) site(v *ir.Value) string {
	message, _ := v.Aux.(*ir.Site)
	return p.siteAt(v.Pos, message)
}

func (p *printer) siteAt(pos *ir.Pos, message *ir.Site) string {
	site := format.Site{Parts: message.Parts, Negative: message.Negative, Exhausts: message.Exhausts}
	if pos != nil && pos.User.IsValid() {
		site.File, site.Line = p.Place(pos.User)
	}
	i := slices.IndexFunc(p.Sites, func(s format.Site) bool { return s.Line == site.Line && reflect.DeepEqual(s, site) })
	if i < 0 {
		i, p.Sites = len(p.Sites), append(p.Sites, site)
	}
	return fmt.Sprint(i + 1)
}

var lost = &ir.Site{Parts: []format.Part{{Text: "gokernel lost track of a pointer, which is a bug to report"}}}

func (p *printer) lostPointer(pos *ir.Pos) string { return p.noteFault(pos, lost) }

// noteFault returns an expression that is 0, and notes a fault. The item goes on, since a barrier may lie ahead.
func (p *printer) noteFault(pos *ir.Pos, site *ir.Site) string {
	p.faults = true
	return "(" + p.stateName("fault_site") + " = " + p.siteAt(pos, site) + ", 0)"
}

func (p *printer) word(v *ir.Value) string {
	if v.Type.IsFloat() {
		return fmt.Sprintf("as_%s(%s)", ctypes[v.Type.Unsigned()], p.expression(v))
	}
	return p.expression(v)
}

func isRef(v *ir.Value) bool { return v.Type == ir.Ref }

func (p *printer) check(v *ir.Value) {
	p.faults = true
	values := v.Args[1:]
	var steps []string
	for dim := range v.Int { // a thread with several items says which
		steps = append(steps, fmt.Sprintf("fault_%s = %s;", axes[dim], p.expression(values[int64(len(values))-v.Int+dim])))
		p.places["fault_"+axes[dim]] = true
	}
	values = values[:int64(len(values))-v.Int]
	// An item that waits for this one must learn of the fault, even if this one then stops at a barrier.
	if site, _ := v.Aux.(*ir.Site); len(values) <= notedWords && (site.Exhausts == "" || !p.watches) {
		steps = append(steps, p.stateName("fault_site")+" = "+p.site(v)+";")
		for i, x := range values {
			steps = append(steps, fmt.Sprintf("%s%c = %s;", p.stateName("fault_"), 'a'+i, p.word(x)))
		}
	} else {
		item := p.item()
		for dim := range v.Int {
			item[dim] = "fault_" + axes[dim]
		}
		steps = append(steps, fmt.Sprintf("if (%s) { global ulong* w = faults + %d; %s }",
			p.noteClaim(p.claim(p.site(v), item)), format.RecordValues, p.writeValues(v.Pos, values, format.FaultWords-format.RecordValues)))
	}
	if v.Op == ir.Check {
		steps = append(steps, "goto done;")
	}
	if v.Args[0].Is(0) {
		p.printf("$0", strings.Join(steps, " "))
	} else {
		p.printf("if ($0) { $1 }", p.negation(v.Args[0]), strings.Join(steps, " "))
	}
}

// item returns the item's coordinates, as they are once the kernel's dimensions are known.
func (p *printer) item() []string {
	p.v.Func.MapLeaves(func(v *ir.Value) *ir.Value {
		if v.Op == ir.GlobalID {
			p.v.Dims[v.Int] = true
		}
		return v
	})
	return []string{p.coordinate(0), p.coordinate(1), p.coordinate(2)}
}

func (p *printer) launch() string {
	return p.param(format.Param{Kind: format.Launch, Size: 4}, "uint", "launch")
}

func (p *printer) claim(site string, item []string) string {
	p.use("go_claim", expand(`// The first item to fault takes the record.
bool go_claim(global ulong* record, uint site, uint launch, long x, long y, long z)
{
	if (atomic_cmpxchg((volatile global uint*)record, 0, site) != 0) return false;
	record[$0] = launch;
	record[$1] = x, record[$2] = y, record[$3] = z;
	return true;
}
`, fmt.Sprint(format.RecordLaunch), fmt.Sprint(format.RecordItem), fmt.Sprint(format.RecordItem+1), fmt.Sprint(format.RecordItem+2)))
	return fmt.Sprintf("go_claim(%s, %s, %s, %s)", p.faultRecord(), site, p.launch(), strings.Join(item, ", "))
}

func (p *printer) faultRecord() string {
	return p.param(format.Param{Kind: format.Faults}, "global ulong* restrict", "faults")
}

// noteClaim remembers whether a claim succeeds, if the line of a call is yet to be added to the record.
func (p *printer) noteClaim(claim string) string {
	if p.functions == nil {
		return claim
	}
	return "(" + p.state("bool", "fault_claimed", "false") + " = " + claim + ")"
}

// stringLimit returns how many bytes each string may have, for the values to fit in that many words.
func stringLimit(values []*ir.Value, words int) int {
	strings := 0
	for _, v := range values {
		if isRef(v) {
			strings++
		}
	}
	return min(format.MaxString, (words-len(values))/max(strings, 1)*8)
}

// writeValues returns statements that write values at w, and move it on.
func (p *printer) writeValues(pos *ir.Pos, values []*ir.Value, words int) string {
	var steps []string
	limit := stringLimit(values, words)
	for i := 0; i < len(values); i++ {
		if !isRef(values[i]) {
			steps = append(steps, "*w++ = "+p.word(values[i])+";")
			continue
		}
		counter := &ir.Value{Op: ir.Phi, Type: ir.I64}
		p.names[counter] = "i"
		offset := &ir.Value{Op: ir.Elem, Args: []*ir.Value{values[i+1], counter}, Int: 1}
		p.inlined[offset] = true
		letter := p.among(values[i], pos, func(o *ir.Object) string { return p.element(values[i], o, offset, ir.U8, false) })
		steps = append(steps, expand("{ long n = min((long)$0, $1L); *w++ = n; for (long i = 0; i < n; i++) ((global uchar*)w)[i] = $2; w += (n + 7) / 8; }",
			p.operand(values[i+2]), fmt.Sprint(limit), letter))
		i += 2
	}
	return strings.Join(steps, " ")
}

func (p *printer) print(v *ir.Value) {
	size, limit := fmt.Sprint(format.RecordValues), stringLimit(v.Args, format.PrintWords)
	for i := 0; i < len(v.Args); i++ {
		if size += " + 1"; isRef(v.Args[i]) {
			size += fmt.Sprintf(" + (min((long)%s, %dL) + 7) / 8", p.operand(v.Args[i+2]), limit)
			i += 2
		}
	}
	p.use("go_log", expand(`// go_log takes room for a record in the print log, or returns null.
global ulong* go_log(global ulong* prints, uint words)
{
	volatile global uint* used = (volatile global uint*)prints;
	if (atomic_add(used, 0) >= $0) return 0;
	uint at = 1 + atomic_add(used, words);
	return at + words <= $0 ? prints + at : 0;
}
`, fmt.Sprint(format.PrintWords)))
	prints := p.param(format.Param{Kind: format.Prints}, "global ulong* restrict", "prints")
	p.printf("{ global ulong* w = go_log($0, $1); if (w) { *w++ = $2; *w++ = $3; *w++ = $4; $5 } }",
		prints, size, p.site(v), p.launch(), strings.Join(p.item(), "; *w++ = "), p.writeValues(v.Pos, v.Args, format.PrintWords))
}

func (p *printer) epilogue() {
	if p.faults || strings.Contains(p.body.String(), "goto done;") {
		p.body.WriteString("done:;\n")
	}
	if !p.faults {
		return
	}
	item := p.item()
	for dim, axis := range axes {
		if name := "fault_" + axis; p.places[name] {
			p.prologue, item[dim] = append(p.prologue, "long "+name+" = 0;"), name
		}
	}
	if p.functions == nil {
		p.prologue = append(p.prologue, p.ownCopy()+"uint fault_site = 0;", p.ownCopy()+"ulong fault_a = 0, fault_b = 0;")
	} else {
		p.state("uint", "fault_site", "0")
		p.state("ulong", "fault_a", "0")
		p.state("ulong", "fault_b", "0")
	}
	p.printf("if ($3site != 0 && $0) faults[$1] = $3a, faults[$2] = $3b;",
		p.noteClaim(p.claim(p.stateName("fault_site"), item)), fmt.Sprint(format.RecordValues), fmt.Sprint(format.RecordValues+1), p.stateName("fault_"))
	if p.functions != nil {
		p.printf("if ($0) faults[$1] |= (ulong)$2 << $3;",
			p.stateName("fault_claimed"), fmt.Sprint(format.RecordLaunch), p.state("uint", "fault_caller", "0"), fmt.Sprint(format.CallerShift))
	}
}
