package lower

import (
	"go/types"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/translate/internal/layout"
	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// table makes p, a map of the evaluator's, into a [hashmap.Table].
func (l *Lowering) table(p *piece) {
	m, entries := p.from.Type.Underlying().(*types.Map), p.from.Entries()
	var hashes []uint32
	var keys, values []eval.Value
	for _, e := range entries {
		hashes = append(hashes, hashmap.Finish(l.hashConstant(hashmap.Seed, m.Key(), e.Key, 0), 0))
		keys, values = append(keys, e.Key), append(values, e.Value)
	}
	heads, links := hashmap.Index(hashes)
	n := eval.Word{N: uint64(len(entries))}
	p.words = eval.Value{hashmap.CountField: n, hashmap.UsedField: n, hashmap.MaskField: {}}
	p.words = append(p.words, l.constantSlice(types.Typ[types.Uint32], numbers(heads))...)
	p.words = append(p.words, l.constantSlice(types.Typ[types.Uint64], numbers(links))...)
	p.words = append(p.words, l.constantSlice(m.Key(), keys)...)
	p.words = append(p.words, l.constantSlice(m.Elem(), values)...)
	p.t, p.size = layout.Table(m), 8*int64(len(p.words))
}

func numbers[T uint32 | uint64](list []T) (values []eval.Value) {
	for _, n := range list {
		values = append(values, eval.Value{{N: uint64(n)}})
	}
	return values
}

func (l *Lowering) constantSlice(t types.Type, elements []eval.Value) eval.Value {
	if elements == nil {
		return make(eval.Value, 3)
	}
	n := eval.Word{N: uint64(len(elements))}
	return eval.Value{{To: eval.Array(t, l.layout(t).Size, elements)}, n, n}
}

// hashConstant adds the key at an offset in v to a hash.
func (l *Lowering) hashConstant(h uint32, t types.Type, v eval.Value, at int64) uint32 {
	y := l.layout(t)
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, offset := range y.Fields {
			if f := u.Field(i); f.Name() != "_" {
				h = l.hashConstant(h, f.Type(), v, at+offset)
			}
		}
	case *types.Array:
		for i := range u.Len() {
			h = l.hashConstant(h, u.Elem(), v, at+i*l.layout(u.Elem()).Size)
		}
	case *types.Interface:
		if tag := v[at/8].To; tag != nil && l.layouts.InWord(tag.Type) == nil {
			return l.hashConstant(h, tag.Type, v[at/8+1].To.Words, 0)
		}
	case *types.Basic:
		if is(u, types.IsString) {
			return hashmap.String(h, eval.String(v[at/8:]))
		}
		for _, s := range y.Scalars {
			switch n := s.Type.Wrap(int64(v[(at+s.Offset)/8].N >> ((at + s.Offset) % 8 * 8))); {
			case y.Pointers:
			case !s.Type.IsFloat():
				h = hashmap.Word(h, uint64(n))
			case s.Type.Size() == 4:
				h = hashmap.Float32(h, uint32(n))
			default:
				h = hashmap.Float64(h, uint64(n))
			}
		}
	}
	return h
}
