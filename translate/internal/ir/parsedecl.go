package ir

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/format"
)

// This file reads what stands around the operations in the text form: objects, inputs and Aux.

// A listedHost stands in for the Go memory behind a Global object in a listing. The object's Refs say where its
// pointers lead.
type listedHost struct{ fixed, indirect bool }

func (*listedHost) Follow(*Header, Offsets) []*Object { return nil }
func (*listedHost) Lift(*Builder, *Value) *Value      { return nil }
func (h *listedHost) Fixed() bool                     { return h.fixed }
func (h *listedHost) Changes(*Header) bool            { return false }
func (h *listedHost) Direct() bool                    { return !h.indirect }

// A listedAux stands in for an Aux of the lowering's.
type listedAux string

func (a listedAux) String() string { return string(a) }

func (p *parser) attribute() (key, value string) {
	key, value, _ = strings.Cut(p.next(), "=")
	return key, p.text(value)
}

func (p *parser) declareObject(space Space) {
	label, host := p.next(), new(listedHost)
	o := p.NewObject(Object{Space: space, Count: defaultCount(space), Name: nameOf(label)})
	if space == Global {
		o.Host = host
	}
	define(p, p.objects, label, o)
	p.later(&p.edges, func() {
		for len(p.words) > 0 {
			switch key, value := p.attribute(); key {
			case "name":
				o.Name = value
			case "go":
				o.Go = goType(value)
			case "elem":
				o.Elem = p.integer(value)
			case "count":
				o.Count = p.integer(value)
			case "data":
				o.Data = []byte(value)
			case "ref":
				at, target, _ := strings.Cut(value, ":")
				if o.Refs == nil {
					o.Refs = map[int64]*Object{}
				}
				o.Refs[p.integer(at)] = find(p, "object", p.objects, target)
			case "scratch":
				o.Scratch = true
			case "hasoriginal":
				o.HasOriginal = true
			case "fixed":
				host.fixed = true
			case "indirect":
				host.indirect = true
			case "readonly":
				o.ReadOnly.Why = value
			case "does":
				o.ReadOnly.Does = value
			default:
				p.fail("an object has no attribute %s", key)
			}
		}
	})
}

// goType evaluates a type. A listing has no packages, so a type that mentions one is only a name.
func goType(text string) types.Type {
	if t, err := types.Eval(token.NewFileSet(), nil, token.NoPos, text); err == nil && t.IsType() && t.Type.String() == text {
		return t.Type
	}
	return types.NewNamed(types.NewTypeName(token.NoPos, nil, text, nil), types.NewStruct(nil, nil), nil)
}

func (p *parser) declareInput() {
	label, t := p.next(), named(p, "type", p.next(), Ptr)
	in := format.Input{Kind: format.Scalar, Offset: 8 * int64(len(p.Inputs)), Size: int(t.Size()), Signed: t.IsSigned()}
	if len(p.words) > 0 {
		in = format.Input{Kind: format.InputKind(p.next())}
	}
	if !slices.Contains(format.InputKinds, in.Kind) {
		p.fail("no kind of input is called %s", in.Kind)
	}
	for len(p.words) > 0 {
		switch key, value := p.attribute(); key {
		case "node":
			in.Node = int(p.integer(value))
		case "offset":
			in.Offset = p.integer(value)
		case "size":
			in.Size = int(p.integer(value))
		case "signed":
			in.Signed = true
		case "dim":
			in.Dim = int(p.integer(value))
		default:
			p.fail("an input has no attribute %s", key)
		}
	}
	if slices.Contains(p.Inputs, in) {
		p.fail("%s is the same as an earlier input", label)
	}
	define(p, p.values, label, p.Input(t, in))
}

// aux reads up to the closing brace.
func (p *parser) aux(op Op) Aux {
	n := slices.Index(p.words, "}")
	if n < 0 {
		p.fail("a brace is not closed")
	}
	rest := p.words[n+1:]
	p.words = p.words[:n]
	key := op.String() + " " + strings.Join(p.words, " ")
	if ops[op].aux == routine {
		key = "routine " + strings.Join(p.words, " ")
	}
	if p.auxes[key] == nil {
		p.auxes[key] = p.newAux(op)
		p.end()
	}
	p.words = rest
	return p.auxes[key]
}

func (p *parser) newAux(op Op) Aux {
	switch op {
	case Check, Report, Print:
		if p.accept(Unreachable.What) {
			return Unreachable
		}
		s := &Site{What: p.text(p.next()), Parts: p.parts()}
		if p.accept("negative") {
			s.Negative = p.parts()
		}
		return s
	case Builtin:
		return p.function()
	case TileProduct:
		var factors Factors
		first, second, _ := strings.Cut(p.text(p.next()), "_by_")
		for i, word := range []string{first, second} {
			word, factors[i].Across = strings.CutSuffix(word, "_across")
			factors[i].Encoding = Encoding(word)
		}
		return factors
	case Starts, Enter, Call, Exit:
		if name := p.text(p.next()); name != Main.Name {
			return &Routine{Name: name}
		}
		return Main
	case LoadHeader, Store:
		return &Header{Go: goType(p.text(p.next())), Word: p.integer(p.next())}
	case Only:
		var accepted []*Object
		for len(p.words) > 0 {
			accepted = append(accepted, find(p, "object", p.objects, p.next()))
		}
		return &Filter{Accepts: func(o *Object) bool { return slices.Contains(accepted, o) }}
	case Refuse:
		r := Reason{Why: p.text(p.next())}
		if len(p.words) > 0 {
			r.Does = p.text(p.next())
		}
		return r
	default:
		return listedAux(p.text(p.next()))
	}
}

func (p *parser) parts() (parts []format.Part) {
	for len(p.words) > 0 && p.words[0] != "negative" {
		switch w := p.next(); {
		case strings.HasPrefix(w, `"`):
			parts = append(parts, format.Part{Text: p.text(w)})
		default:
			if len(parts) == 0 || parts[len(parts)-1].Kind != "" {
				parts = append(parts, format.Part{})
			}
			kind, _, _ := strings.Cut(w, "%")
			last := &parts[len(parts)-1]
			last.Kind, last.Verb = format.PartKind(kind), strings.ReplaceAll(w[len(kind):], "_", " ")
		}
	}
	return parts
}

func (p *parser) function() *Function {
	f := &Function{Name: p.text(p.next())}
	if len(p.words) > 0 && strings.HasPrefix(p.words[0], `"`) {
		f.C = p.text(p.next())
	}
	for len(p.words) > 0 {
		switch key, value := p.attribute(); key {
		case "single":
			f.Single = &Function{Name: f.Name, C: value}
		case "min":
			f.Bounds[0] = p.integer(value)
		case "max":
			f.Bounds[1] = p.integer(value)
		default:
			p.fail("a builtin has no attribute %s", key)
		}
	}
	return f
}
