package ir

import (
	"fmt"
	"go/types"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
)

// This file writes the text form that [Parse] describes.

var (
	spaceNames  = []string{"private", "local", "partials", "heap", "constant", "global", "tag", "opaque"}
	atomicNames = []string{"load", "swap", "cas", "add", "and", "or", "xor", "min", "max"}

	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	reserved   = regexp.MustCompile(`^((v|input|computed|globalid|localid|groupid)\d+|true|false|nil|if|goto|return)$`)
)

// A printer labels things by their IDs, except those for which it has labels.
type printer struct {
	values     map[*Value]string
	blocks     map[*Block]string
	objects    map[*Object]string
	inputs     map[int64]string
	inputTypes map[int64]Type // i64 if absent
	unit       *Unit          // nil for a value on its own
}

// String returns the value as an operand.
func (v *Value) String() string { return new(printer).operand(v, I64) }

// Definition returns the value as a line of a listing.
func (v *Value) Definition() string { return new(printer).definition(v) }

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// String returns the function's text, with the labels that error messages use.
func (f *Func) String() string { return new(printer).function(f) }

func (p *printer) block(b *Block) string {
	if label, ok := p.blocks[b]; ok {
		return label
	}
	return b.String()
}

func (p *printer) object(o *Object) string {
	if label, ok := p.objects[o]; ok {
		return label
	}
	return fmt.Sprintf("%s.%d", stem(o.Name, "o"), o.ID)
}

func (p *printer) input(n int64) string {
	if label, ok := p.inputs[n]; ok {
		return label
	}
	return fmt.Sprintf("input%d", n)
}

// stem returns name if a label may start with it.
func stem(name, otherwise string) string {
	if identifier.MatchString(name) {
		return name
	}
	return otherwise
}

// impliedType returns the type that a bare number has as v's argument number i.
func impliedType(v *Value, i int) Type {
	letters := strings.TrimSuffix(ops[v.Op].args, "*")
	if letters != "" {
		switch letters[min(i, len(letters)-1)] {
		case 'T':
			return v.Type
		case '=':
			return v.Args[i-1].Type
		}
	}
	return I64
}

// operand writes a constant's type unless it is the implied one.
func (p *printer) operand(v *Value, implied Type) string {
	var text string
	switch {
	case v.Op == Static:
		return "&" + p.object(v.Obj)
	case v.Op == Const && v.Type == Bool:
		return strconv.FormatBool(v.Int != 0)
	case v.Op == Const && v.Type == Ref:
		return "nil"
	case v.Op == Const:
		text = number(v)
	case v.Op == Input:
		text, implied = p.input(v.Int), I64
		if t, ok := p.inputTypes[v.Int]; ok {
			implied = t
		}
	case v.Op.IsLeaf():
		text, implied = fmt.Sprintf("%s%d", v.Op, v.Int), I64
	case p.values[v] != "":
		return p.values[v]
	case identifier.MatchString(v.Name):
		return fmt.Sprintf("%s.%d", v.Name, v.ID)
	default:
		return fmt.Sprintf("v%d", v.ID)
	}
	if v.Type != implied {
		text += ":" + v.Type.String()
	}
	return text
}

func number(v *Value) string {
	switch {
	case v.Type.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return fmt.Sprintf("%#x", uint64(v.Int))
	case v.Type.IsFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, int(v.Type.Bits()))
	case v.Type.IsSigned():
		return strconv.FormatInt(v.Int, 10)
	}
	return strconv.FormatUint(uint64(v.Int), 10)
}

func (p *printer) definition(v *Value) string {
	var words []string
	if v.Type != Void || v.Op == Pending || v.Op == Call || v.Op == Enter {
		words = append(words, p.operand(v, I64), v.Type.String(), "=")
	}
	words = append(words, v.Op.String())
	for i, a := range v.Args {
		word := p.operand(a, impliedType(v, i))
		if v.Op == Phi && v.Block != nil && i < len(v.Block.Preds) {
			word = p.block(v.Block.Preds[i]) + ":" + word
		}
		words = append(words, word)
	}
	switch {
	case v.Obj != nil:
		words = append(words, "["+p.object(v.Obj)+"]")
	case v.Op == Atomic:
		words = append(words, "["+atomicNames[v.Int]+"]")
	case v.Int != 0 || v.Op == Lane || v.Op == Elem:
		words = append(words, fmt.Sprintf("[%d]", v.Int))
	}
	if v.Aux != nil {
		words = append(words, "{"+strings.Join(p.aux(v.Aux), " ")+"}")
	}
	if v.NoWrap {
		words = append(words, "nowrap")
	}
	if v.Targets != nil {
		words = append(words, "->")
		for _, o := range v.Targets {
			words = append(words, p.object(o))
		}
	}
	return strings.Join(words, " ")
}

// word quotes text unless it is an identifier.
func word(text string) string { return stem(text, strconv.Quote(text)) }

func (p *printer) aux(aux Aux) []string {
	words := []string{word(aux.String())}
	switch aux := aux.(type) {
	case *Site:
		if aux != Unreachable {
			words = append(words, partWords(aux.Parts)...)
		}
		if aux.Negative != nil {
			words = append(append(words, "negative"), partWords(aux.Negative)...)
		}
	case *Function:
		words = append(words, strconv.Quote(aux.C))
		if aux.Single != nil {
			words = append(words, "single="+strconv.Quote(aux.Single.C))
		}
		if aux.Bounds != [2]int64{} {
			words = append(words, fmt.Sprintf("min=%d max=%d", aux.Bounds[0], aux.Bounds[1]))
		}
	case *Header:
		return []string{word(types.TypeString(aux.Go, nil)), fmt.Sprint(aux.Word)}
	case *Filter:
		if p.unit == nil {
			break
		}
		words = nil
		for _, o := range p.unit.Objects {
			if aux.Accepts(o) {
				words = append(words, p.object(o))
			}
		}
	case Reason:
		words = append(words, word(aux.Does))
	}
	return words
}

func partWords(parts []format.Part) (words []string) {
	for _, part := range parts {
		if words = append(words, strconv.Quote(part.Text)); part.Kind != "" {
			words = append(words, string(part.Kind)+strings.ReplaceAll(part.Verb, " ", "_"))
		}
	}
	return words
}

// attributes collects the optional words of a declaration.
type attributes []string

func (a *attributes) add(present bool, layout string, args ...any) {
	if present {
		*a = append(*a, fmt.Sprintf(layout, args...))
	}
}

func defaultCount(s Space) int64 {
	if s == Global {
		return -1
	}
	return 1
}

func (p *printer) declareObject(o *Object) string {
	label := p.object(o)
	a := attributes{spaceNames[o.Space], label}
	a.add(nameOf(label) != o.Name, "name=%q", o.Name)
	a.add(o.Go != nil, "go=%s", word(types.TypeString(o.Go, nil)))
	a.add(o.Elem != 0, "elem=%d", o.Elem)
	a.add(o.Count != defaultCount(o.Space), "count=%d", o.Count)
	a.add(o.Data != nil, "data=%q", o.Data)
	for _, at := range slices.Sorted(maps.Keys(o.Refs)) {
		if o.Refs[at] != nil {
			a.add(true, "ref=%d:%s", at, p.object(o.Refs[at]))
		}
	}
	a.add(o.Scratch, "scratch")
	a.add(o.HasOriginal, "hasoriginal")
	a.add(o.Host != nil && o.Host.Fixed(), "fixed")
	a.add(o.Host != nil && !o.Host.Direct(), "indirect")
	a.add(o.ReadOnly.Why != "", "readonly=%q", o.ReadOnly.Why)
	a.add(o.ReadOnly.Does != "", "does=%q", o.ReadOnly.Does)
	return strings.Join(a, " ")
}

func (p *printer) declareInput(n int64, in format.Input) string {
	t, ok := p.inputTypes[n]
	if !ok {
		t = I64
	}
	a := attributes{"input", p.input(n), t.String(), string(in.Kind)}
	a.add(in.Node != 0, "node=%d", in.Node)
	a.add(in.Offset != 0, "offset=%d", in.Offset)
	a.add(in.Size != 0, "size=%d", in.Size)
	a.add(in.Signed, "signed")
	a.add(in.Dim != 0, "dim=%d", in.Dim)
	return strings.Join(a, " ")
}

func (p *printer) function(f *Func) string {
	p.unit = f.Unit
	var s strings.Builder
	fmt.Fprintln(&s, "stage", f.Stage)
	for _, o := range f.Objects {
		fmt.Fprintln(&s, p.declareObject(o))
	}
	for n, in := range f.Inputs {
		fmt.Fprintln(&s, p.declareInput(int64(n), in))
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&s, "%s:\n", p.block(b))
		for _, v := range b.Values {
			fmt.Fprintf(&s, "\t%s\n", p.definition(v))
		}
		switch {
		case len(b.Succs) == 0:
			s.WriteString("\treturn\n")
		case len(b.Succs) == 1 || b.Cond == nil:
			fmt.Fprintf(&s, "\tgoto %s\n", p.block(b.Succs[0]))
		default:
			fmt.Fprintf(&s, "\tif %s goto %s else %s\n", p.operand(b.Cond, Bool), p.block(b.Succs[0]), p.block(b.Succs[1]))
		}
	}
	return s.String()
}
