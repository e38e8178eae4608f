package schedule

import (
	"math/big"
	"slices"

	"github.com/gokernel/gokernel/internal/format/guard"
	"github.com/gokernel/gokernel/translate/internal/analysis/affine"
	"github.com/gokernel/gokernel/translate/internal/analysis/ranges"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// A record is the bytes of an argument that an item keeps to, where the next item's follow: an element of a slice of
// structs or arrays, or s[3*i : 3*i+3].
type record struct {
	object *ir.Object
	base   affine.Polynomial // where the record of a row's first item starts
	length int64
	unit   ir.Type // the largest that all records are aligned for
	fields []field
}

// A field is one access of a record.
type field struct {
	access *ir.Value
	offset affine.Polynomial // in the record
	span   guard.Interval    // the bytes that it may touch
}

// exact reports whether the access touches all of its span.
func (f field) exact() bool { return f.span.Hi-f.span.Lo+1 == f.access.Moved().Size() }

// byteSet returns an interval as a set of bits.
func byteSet(span guard.Interval) *big.Int {
	one := big.NewInt(1)
	return new(big.Int).Sub(new(big.Int).Lsh(one, uint(span.Hi+1)), new(big.Int).Lsh(one, uint(span.Lo)))
}

func (r *record) whole() *big.Int { return byteSet(guard.Interval{Hi: r.length - 1}) }

func (r *record) count(op ir.Op) (n int) {
	for _, f := range r.fields {
		if f.access.Op == op {
			n++
		}
	}
	return n
}

// records finds the arguments that every item accesses only in its own record.
func (s *scheduler) records() (list []*record) {
	known := ranges.Analyze(s.Func, ranges.NewTerms())
	var objects []*ir.Object
	accesses := map[*ir.Object]values{}
	for v := range s.Values() {
		switch o := v.Accessed(); {
		case !v.Op.Accesses() || v.Op == ir.LoadHeader: // headers lie in a buffer of their own
		case o != nil:
			if accesses[o] = append(accesses[o], v); o.Space == ir.Global && o.Host.Direct() && !slices.Contains(objects, o) {
				objects = append(objects, o)
			}
		case v.Args[0].Targets == nil:
			return nil
		default:
			for _, o := range v.Args[0].Targets {
				accesses[o] = append(accesses[o], v)
			}
		}
	}
	for _, o := range objects {
		if r := s.record(known, o, accesses[o]); r != nil && r.dense() {
			list = append(list, r)
		}
	}
	return list
}

// record describes an argument's accesses, or returns nil.
func (s *scheduler) record(known *ranges.Analysis, o *ir.Object, accesses values) *record {
	r, all := &record{object: o}, guard.Interval{Lo: 1}
	for i, v := range accesses {
		if v.Op != ir.Load && v.Op != ir.Store || v.Accessed() == nil || v.Moved() == ir.Ptr {
			return nil
		}
		rest, slope, ok := known.Polynomial(v.Args[1]).Linear(s.Leaf(ir.GlobalID, ir.I32, 0))
		size, constant := slope.Constant()
		base := slices.DeleteFunc(slices.Clone(rest), func(t affine.Term) bool {
			return len(t.Factors) == 0 || t.Times%o.Elem != 0 || slices.ContainsFunc(t.Factors, func(v *ir.Value) bool { return !ofTeam(v) })
		})
		if !ok || !constant || size < tuning.LeastRecord || size%o.Elem != 0 || i > 0 && (size != r.length || len(base.Minus(r.base)) > 0) {
			return nil
		}
		f := field{access: v, offset: rest.Minus(base)}
		f.span = guard.Apply(guard.Add, known.Evaluate(f.offset, known.Before(v)).Always(), guard.Interval{Hi: v.Moved().Size() - 1})
		if f.span.Empty() {
			return nil
		}
		if r.unit == ir.Void || v.Moved().Size() > r.unit.Size() {
			r.unit = v.Moved()
		}
		r.length, r.base, r.fields, all = size, base, append(r.fields, f), guard.Apply(guard.Union, all, f.span)
	}
	if r.length > tuning.TeamLocalBytes || r.length == r.unit.Size() || o.Elem%r.unit.Size() != 0 {
		return nil
	}
	if r.unit == ir.Bool || slices.ContainsFunc(accesses, func(v *ir.Value) bool { return v.Moved() != r.unit }) {
		r.unit = r.unit.Unsigned()
	}
	for _, multiple := range []int64{r.length, o.Elem} {
		start := all.Lo - (all.Lo%multiple+multiple)%multiple
		if all != guard.Unknown && all.Within(guard.Interval{Lo: start, Hi: start + r.length - 1}) {
			r.startAt(start)
			return r
		}
	}
	return nil
}

func (r *record) startAt(start int64) {
	r.base = r.base.Plus(affine.Number(start))
	for i, f := range r.fields {
		r.fields[i].offset, r.fields[i].span = f.offset.Minus(affine.Number(start)), guard.Apply(guard.Sub, f.span, guard.Point(start))
	}
}

// ofTeam reports whether v is the same for a row of items, and known before they start.
func ofTeam(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Args[0].Op == ir.Input || v.Op.IsLeaf() && (v.Op != ir.GlobalID || v.Int > 0)
}

// dense reports whether the accesses make memory move at least half of the record anyway.
func (r *record) dense() bool {
	sectors := map[int64]bool{}
	for _, f := range r.fields {
		for n := f.span.Lo / tuning.NearBytes; n <= f.span.Hi/tuning.NearBytes; n++ {
			sectors[n] = true
		}
	}
	return 2*int64(len(sectors))*tuning.NearBytes >= r.length
}

// An outcome is what an item may have stored in its record, by some place in the kernel.
type outcome struct {
	clean   bool     // it may have stored nothing
	certain *big.Int // the bytes that it has stored if it has stored any; all, if it cannot have
}

func (a outcome) or(b outcome) outcome {
	return outcome{a.clean || b.clean, new(big.Int).And(a.certain, b.certain)}
}

// stored returns the outcome where an item ends or faults, and all the bytes that it may store.
func (s *scheduler) stored(r *record) (end outcome, possible *big.Int) {
	flow := s.Func.Flow()
	end, possible = outcome{certain: r.whole()}, new(big.Int)
	after, vague := map[*ir.Block]outcome{}, false
	for _, b := range s.Blocks {
		now := outcome{b == s.entry, r.whole()}
		for _, p := range b.Preds {
			if flow.Before(p, b) {
				now = now.or(after[p])
			}
		}
		for _, v := range b.Values {
			i := slices.IndexFunc(r.fields, func(f field) bool { return f.access == v })
			if v.Op == ir.Check {
				end = end.or(now)
			} else if i >= 0 && v.Op == ir.Store {
				set := byteSet(r.fields[i].span)
				possible.Or(possible, set)
				if vague = vague || !r.fields[i].exact() || flow.Loop(b) != nil; !now.clean {
					set.Or(set, now.certain)
				}
				now = outcome{false, set}
			}
		}
		if after[b] = now; len(b.Succs) == 0 {
			end = end.or(now)
		}
	}
	if vague {
		end.certain = new(big.Int)
	}
	return end, possible
}
