package pass

import (
	"math"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// KeepSingle computes in float32 what the code computes in float64, wherever a comparison or a conversion gets the same
// result. If rough, it also narrows any expression that starts and ends in float32, whatever that does to its bits.
//
//	wide f64 = convert x
//	down f64 = builtin wide Floor     =>     down f32 = builtin x Floor
//	ok bool = lt down 0.1                    ok bool = le down 0.099999994
func KeepSingle(f *ir.Func, rough bool) (changed bool) {
	s := &singles{Func: f, rough: rough, uses: f.Uses(), twins: map[*ir.Value]*ir.Value{}}
	s.exact = s.greatest(s.isExact)
	s.near = s.greatest(s.isNear)
	for _, v := range slices.Collect(f.Values()) {
		if len(v.Args) == 0 || v.Args[0].Type != ir.F64 {
			continue
		}
		if w := s.narrow(v); w != nil {
			v.Replace(w)
			changed = true
		}
	}
	for v, twin := range s.twins { // so that nothing is computed twice
		if s.exact[v] && v.Op != ir.Phi && v.Op != ir.Convert {
			v.Op, v.Aux, v.Args = ir.Convert, nil, []*ir.Value{twin}
		}
	}
	f.Resolve()
	return changed
}

type singles struct {
	*ir.Func
	rough bool
	uses  []int

	exact map[*ir.Value]bool      // float64s that a float32 holds
	near  map[*ir.Value]bool      // those that have a twin; unless rough, that is the float64, rounded
	twins map[*ir.Value]*ir.Value // in float32
}

// greatest returns the largest set of float64s for which a rule holds. A phi may be in it on the strength of itself.
func (s *singles) greatest(rule func(v *ir.Value, in map[*ir.Value]bool) bool) map[*ir.Value]bool {
	set := map[*ir.Value]bool{}
	for v := range s.Values() {
		if v.Type == ir.F64 {
			set[v] = true
		}
	}
	for before := 0; before != len(set); {
		before = len(set)
		for v := range s.Values() {
			if set[v] && !rule(v, set) {
				delete(set, v)
			}
		}
	}
	return set
}

// closed are the functions whose result a float32 holds if it holds their operands.
var closed = []string{"Abs", "Ceil", "Copysign", "Floor", "Max", "Min", "Mod", "Round", "RoundToEven", "Trunc"}

// singleName returns the name of a built-in that has a float32 form, or else "".
func singleName(v *ir.Value) string {
	if f, ok := v.Aux.(*ir.Function); ok && f.Single != nil {
		return f.Name
	}
	return ""
}

// chooses reports whether v is one of its operands, but for the sign. Rounding may then come before it or after.
func chooses(v *ir.Value) bool {
	name := singleName(v)
	return v.Op == ir.Neg || v.Op == ir.Min || v.Op == ir.Max || v.Op == ir.Select || v.Op == ir.Phi || name == "Abs" || name == "Copysign"
}

// operandsIn reports whether each float64 operand of v is in the set, or is a constant that passes the test.
func operandsIn(v *ir.Value, set map[*ir.Value]bool, constant func(float64) bool) bool {
	return !slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
		return a.Type == ir.F64 && !set[a] && (a.Op != ir.Const || !constant(a.Float()))
	})
}

// inRange reports whether x becomes a float32 with all its precision. Some devices flush subnormals.
func inRange(x float64) bool {
	size := math.Abs(x)
	return size == 0 || size >= 0x1p-126 && size <= math.MaxFloat32 || math.IsInf(x, 0) || math.IsNaN(x)
}

func isSingle(x float64) bool { return inRange(x) && (float64(float32(x)) == x || math.IsNaN(x)) }

// digits bounds the bits that an integer's magnitude needs.
func digits(v *ir.Value) int64 {
	switch {
	case v.Op == ir.Convert && v.Type.Holds(v.Args[0].Type):
		return digits(v.Args[0])
	case v.Op == ir.Shr && v.Args[1].Op == ir.Const:
		return max(digits(v.Args[0])-v.Args[1].Int, 1)
	case (v.Op == ir.And || v.Op == ir.Rem) && v.Args[1].Op == ir.Const && v.Args[1].Int >= 0 && v.Args[1].Int < 1<<24:
		return 24
	}
	return v.Type.Bits()
}

func (s *singles) isExact(v *ir.Value, exact map[*ir.Value]bool) bool {
	if v.Op == ir.Convert {
		return v.Args[0].Type == ir.F32 || digits(v.Args[0]) <= 24
	}
	return (chooses(v) || slices.Contains(closed, singleName(v))) && operandsIn(v, exact, isSingle)
}

// roundsOnce reports whether v is an integer that a float64 holds, or one that is scaled by a modest power of two.
func roundsOnce(v *ir.Value) bool {
	if v.Op == ir.Mul && v.Args[1].Op == ir.Const {
		fraction, exponent := math.Frexp(v.Args[1].Float())
		return fraction == 0.5 && max(exponent, -exponent) < 70 && v.Args[0].Op == ir.Convert && roundsOnce(v.Args[0])
	}
	return v.Op == ir.Convert && v.Args[0].Type.IsInt() && digits(v.Args[0]) <= 53
}

func (s *singles) isNear(v *ir.Value, near map[*ir.Value]bool) bool {
	switch {
	case s.exact[v] || v.Op == ir.Convert && s.rough || roundsOnce(v):
		return true
	case chooses(v):
		// A sum that a loop keeps in float64 is there for its precision.
		return operandsIn(v, near, inRange) && (v.Op != ir.Phi || !s.rough || !reaches(v, func(a *ir.Value) bool { return a == v }, map[*ir.Value]bool{}))
	case singleName(v) == "" && (v.Op < ir.Add || v.Op > ir.Div):
		return false
	case !s.rough:
		// A float64 has more than twice the digits, so for one of these operations, rounding twice is rounding once.
		return operandsIn(v, s.exact, isSingle)
	}
	// A difference or a remainder of large integers, such as times, lies in the digits that would be lost.
	cancels := v.Op == ir.Add || v.Op == ir.Sub || singleName(v) == "Mod"
	return operandsIn(v, near, inRange) &&
		(!cancels || !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Op == ir.Convert && !s.exact[a] }))
}

// reaches reports whether the test holds for some float64 that v is computed from.
func reaches(v *ir.Value, test func(*ir.Value) bool, seen map[*ir.Value]bool) bool {
	return slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
		if a.Type != ir.F64 || seen[a] {
			return false
		}
		seen[a] = true
		return test(a) || reaches(a, test, seen)
	})
}

func isWidened(v *ir.Value) bool { return v.Op == ir.Convert && v.Args[0].Type == ir.F32 }

// narrow returns what v is in terms of float32s, or nil.
func (s *singles) narrow(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch {
	case v.Op == ir.Convert && v.Type == ir.F32:
		if x.Op == ir.Const || s.exact[x] || s.near[x] && (s.rough || s.uses[x.ID] == 1) { // folding leaves a NaN
			return s.twin(x)
		}
	case v.Op == ir.Convert && s.exact[x]:
		return s.before(v, ir.Value{Op: ir.Convert, Type: v.Type, Args: []*ir.Value{s.twin(x)}})
	case v.Op.IsCompare():
		return s.compare(v)
	case v.Op == ir.Bitcast && s.exact[x] && s.onlySignUsed(v):
		bits := s.before(v, ir.Value{Op: ir.Bitcast, Type: ir.I32, Args: []*ir.Value{s.twin(x)}})
		return s.before(v, ir.Value{Op: ir.Convert, Type: v.Type, Args: []*ir.Value{bits}})
	}
	return nil
}

// onlySignUsed reports whether v serves only to be tested for a top bit, as in math.Signbit.
func (s *singles) onlySignUsed(v *ir.Value) bool {
	for w := range s.Values() {
		switch {
		case !slices.Contains(w.Args, v):
		case w.Op == ir.Convert && w.Type == ir.I64 && s.onlySignUsed(w):
		case w.Op == ir.And && w.Args[1].Is(math.MinInt64):
		case v.Type == ir.I64 && (w.Op == ir.Lt && w.Args[1].Is(0) || w.Op == ir.Le && w.Args[0].Is(0)):
		default:
			return false
		}
	}
	return true
}

func (s *singles) compare(v *ir.Value) *ir.Value {
	op, x, y := v.Op, v.Args[0], v.Args[1]
	switch {
	case x.Op == ir.Const && y.Op == ir.Const:
		return nil
	case operandsIn(v, s.exact, isSingle):
	case operandsIn(v, s.exact, func(float64) bool { return true }):
		// The constant lies between two float32s. It gives way to the one that is nearer to zero.
		if op == ir.Eq || op == ir.Ne {
			if c := constantOf(v).Float(); float64(float32(c)) != c {
				return s.Bool(op == ir.Ne)
			}
			return nil
		}
		c := constantOf(v)
		inner := float32(min(max(c.Float(), -math.MaxFloat32), math.MaxFloat32))
		if math.Abs(float64(inner)) > math.Abs(c.Float()) {
			inner = math.Nextafter32(inner, 0)
		}
		if !inRange(float64(inner)) {
			return nil
		}
		if op = ir.Lt; (c == y) == (c.Float() > 0) {
			op = ir.Le
		}
		if c == y {
			y = s.Float(ir.F64, float64(inner))
		} else {
			x = s.Float(ir.F64, float64(inner))
		}
	case !s.rough || !operandsIn(v, s.near, inRange) || !reaches(v, isWidened, map[*ir.Value]bool{}):
		return nil
	}
	return s.before(v, ir.Value{Op: op, Type: ir.Bool, Args: []*ir.Value{s.twin(x), s.twin(y)}})
}

func constantOf(v *ir.Value) *ir.Value {
	return v.Args[slices.IndexFunc(v.Args, func(a *ir.Value) bool { return a.Op == ir.Const })]
}

// before puts a new value just ahead of at.
func (s *singles) before(at *ir.Value, v ir.Value) *ir.Value {
	v.Block, v.Pos, v.Name = at.Block, at.Pos, at.Name
	w := s.NewValue(v)
	at.Block.Values = slices.Insert(at.Block.Values, place(at), w)
	return w
}

// twin returns the float32 for a constant, or for a value that is near.
func (s *singles) twin(v *ir.Value) *ir.Value {
	switch {
	case v.Type != ir.F64:
		return v
	case v.Op == ir.Const:
		return s.Float(ir.F32, v.Float())
	case isWidened(v):
		return v.Args[0]
	case s.twins[v] != nil:
		return s.twins[v]
	}
	w := s.before(v, ir.Value{Op: v.Op, Type: ir.F32})
	if f, ok := v.Aux.(*ir.Function); ok {
		w.Aux = f.Single
	}
	s.twins[v] = w
	for _, a := range v.Args {
		w.Args = append(w.Args, s.twin(a))
	}
	return w
}
