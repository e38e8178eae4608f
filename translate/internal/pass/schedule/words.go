package schedule

import (
	"slices"

	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// loadWords has an item load the whole of a small record that it reads several fields of, in words of one type. The
// records of a thread's adjacent items can then be joined.
//
//	kind u8 = load &all at                   low u32 = load &all at
//	cost i32 = load &all at+4          =>    high u32 = load &all at+4
//	                                         kind u8 = convert low
//	                                         cost i32 = convert high
func loadWords(k Kernel) (changed bool) {
	type element struct {
		object *ir.Object
		start  string
	}
	f, forms := k.Func, affine.Analysis{}
	flow, records, within := f.Flow(), map[element]values{}, map[*ir.Value]int64{}
	for v := range f.Values() {
		if v.Op != ir.Load || !k.readsArgument(v) || !k.unchanging(v) || !isNumber(v.Type) && v.Type != ir.Bool || flow.Loop(v.Block) != nil {
			continue
		}
		o, offset := v.Accessed(), forms.Of(v.Args[1])
		start := slices.DeleteFunc(slices.Clone(offset), func(t affine.Term) bool { return len(t.Factors) == 0 })
		at, _ := offset.Minus(start).Constant()
		step, _ := start.Step(0)
		if n, constant := step.Constant(); o.Host.Direct() && constant && n == o.Elem && n <= wideBytes && n == int64(floorPower(int(n))) &&
			at >= 0 && at < n && at%v.Type.Size() == 0 && !slices.ContainsFunc(start, func(t affine.Term) bool { return t.Times%n != 0 }) {
			e := element{o, start.Key()}
			records[e], within[v] = append(records[e], v), at
		}
	}
	fields := map[*ir.Value]values{} // by the first
	for _, list := range records {
		if slices.ContainsFunc(list, func(v *ir.Value) bool { return within[v] != within[list[0]] }) &&
			!slices.ContainsFunc(list, func(v *ir.Value) bool { return !flow.Dominates(list[0].Block, v.Block) }) {
			fields[list[0]] = list
		}
	}
	b, gone := builder{ir.Builder{Func: f}}, map[*ir.Value]bool{}
	b.Rebuild(func(v *ir.Value) bool { return fields[v] != nil || gone[v] }, func(first *ir.Value) {
		if gone[first] {
			return
		}
		unit := slices.MaxFunc(fields[first], func(v, w *ir.Value) int { return int(v.Type.Size() - w.Type.Size()) }).Type.Unsigned()
		var words values
		for at := int64(0); at < first.Accessed().Elem; at += unit.Size() {
			words = append(words, b.Op(ir.Load, unit, first.Args[0], b.Field(first.Args[1], at-within[first])))
		}
		for _, v := range fields[first] {
			bits := b.Convert(v.Type.Unsigned(), b.Binary(ir.Shr, words[within[v]/unit.Size()], b.Int(8*(within[v]%unit.Size()))))
			switch gone[v] = true; {
			case v.Type == ir.Bool:
				v.Replace(b.Binary(ir.Ne, bits, b.Const(bits.Type, 0)))
			case v.Type.IsFloat():
				v.Replace(b.Op(ir.Bitcast, v.Type, bits))
			default:
				v.Replace(b.Convert(v.Type, bits))
			}
		}
	})
	return len(fields) > 0
}
