package eval

import (
	"go/types"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/translate/internal/layout"
)

// A native stands for a function that has no body, or that works on Go's run time.
type native func(m *Machine, fn *ssa.Function, args []Value) Value

// declared returns the function of the source that fn is, or is an instance of. A wrapper or a literal has none.
func declared(fn *ssa.Function) *types.Func {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	if f, ok := fn.Object().(*types.Func); ok && f.Pkg() != nil && fn.Prog.FuncValue(f.Origin()) == fn {
		return f.Origin()
	}
	return nil
}

// FullName returns "import/path.F" or "import/path.T.M" for a declared function, and otherwise "".
func FullName(fn *ssa.Function) string {
	if f := declared(fn); f != nil {
		return f.Pkg().Path() + "." + memberName(f)
	}
	return ""
}

// StandIn returns the function that the mapping table puts in fn's place, unless there is none or it is generic.
func StandIn(fn *ssa.Function) *ssa.Function {
	if f := declared(fn); f != nil {
		row, _ := mapping.Find(f)
		if dot := strings.LastIndex(row.Go, "."); dot > 0 && fn.Prog.ImportedPackage(row.Go[:dot]) != nil {
			if by := fn.Prog.ImportedPackage(row.Go[:dot]).Func(row.Go[dot+1:]); by != nil && by.TypeParams().Len() == 0 {
				return by
			}
		}
	}
	return nil
}

// Linked returns the function of fn's package to which the linker leads calls of fn, or nil. LinkedTo may be nil.
func Linked(fn *ssa.Function, linkedTo func(*types.Func) string) *ssa.Function {
	if declared(fn) == nil || fn.Pkg == nil || fn.Blocks != nil || linkedTo == nil {
		return nil
	}
	name, _ := strings.CutPrefix(linkedTo(declared(fn)), fn.Pkg.Pkg.Path()+".")
	if target := fn.Pkg.Func(name); target != nil && target != fn && types.Identical(target.Signature, fn.Signature) {
		return target
	}
	return nil
}

func nothing(m *Machine, fn *ssa.Function, _ []Value) Value {
	return make(Value, m.words(fn.Signature.Results()))
}

func instead(by *ssa.Function) native {
	return func(m *Machine, _ *ssa.Function, args []Value) Value { return m.call(m.routine(by), nil, args) }
}

// The mapped functions of these packages have bodies, but those use reflection, or leave the work to Go's compiler.
var unrunnable = []string{"errors", "crypto/internal/constanttime"}

func (m *Machine) findNative(fn *ssa.Function) native {
	f := declared(fn)
	if f == nil {
		return nil
	}
	switch path := f.Pkg().Path(); path {
	case "math":
		return mathNative(fn)
	case "sync", "sync/atomic", "unique":
		return syncNative(FullName(fn))
	}
	if n := libraryNative(FullName(fn)); n != nil {
		return n
	}
	Build(fn)
	if by := StandIn(fn); by != nil && (len(fn.Blocks) == 0 || slices.Contains(unrunnable, f.Pkg().Path())) {
		return instead(by)
	}
	if target := Linked(fn, m.config.LinkedTo); target != nil {
		return instead(target)
	}
	switch row, _ := mapping.Find(f); {
	case row.Primitive == mapping.Nothing && row.Package != mapping.StandInPath:
		return nothing
	case row.Primitive == mapping.Identity:
		return func(_ *Machine, _ *ssa.Function, args []Value) Value { return args[0] }
	case row.Primitive == mapping.Comparable:
		return func(_ *Machine, _ *ssa.Function, args []Value) Value {
			return Value{boolean(types.Comparable(args[0][0].To.Type))}
		}
	case row.Primitive != "" && row.Package == mapping.StandInPath:
		return func(m *Machine, _ *ssa.Function, _ []Value) Value { m.fail("uses reflection"); return nil }
	case len(fn.Blocks) == 0 && m.config.Opaque(f) == "" && asksProcessor(f.Name()):
		return nothing
	}
	return nil
}

// asksProcessor reports whether a function in assembly is named for an instruction that lists the processor's
// features. A device has none of them.
func asksProcessor(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "cpuid") || strings.Contains(name, "xgetbv")
}

func libraryNative(name string) native {
	switch name {
	case "runtime.KeepAlive":
		return nothing
	case "math/bits.Mul64": // for speed, since big numbers and curves do little else
		return pair(func(a []Value) (uint64, uint64) { return bits.Mul64(a[0][0].N, a[1][0].N) })
	case "math/bits.Add64":
		return pair(func(a []Value) (uint64, uint64) { return bits.Add64(a[0][0].N, a[1][0].N, a[2][0].N) })
	case "math/bits.Sub64":
		return pair(func(a []Value) (uint64, uint64) { return bits.Sub64(a[0][0].N, a[1][0].N, a[2][0].N) })
	case "fmt.Sprintf", "fmt.Errorf":
		return format
	case "reflect.TypeOf", "reflect.TypeFor", "reflect.rtype.Elem", "reflect.rtype.Size":
		return reflectType
	case "sort.Slice", "sort.SliceStable":
		return sortSlice
	case "internal/godebug.New":
		return func(m *Machine, fn *ssa.Function, args []Value) Value {
			p := m.allocate(layout.Element(fn.Signature.Results().At(0).Type()), 1)
			m.write(p, args[0], 16) // its name comes first
			return Value{p}
		}
	case "internal/godebug.Setting.Value":
		return func(m *Machine, _ *ssa.Function, args []Value) Value {
			if name := strings.TrimPrefix(m.text(m.load(args[0][0], 16)), "#"); name != "fips140" {
				m.fail("reads %s from GODEBUG", name)
			}
			return m.newString("") // a device is no certified module
		}
	}
	return nil
}

func pair(f func([]Value) (uint64, uint64)) native {
	result := make(Value, 2)
	return func(_ *Machine, _ *ssa.Function, args []Value) Value {
		result[0].N, result[1].N = f(args)
		return result
	}
}

var exact = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "archSqrt": math.Sqrt, "archFloor": math.Floor, "archCeil": math.Ceil, "archTrunc": math.Trunc,
}

// mathNative gives the portable function for one in assembly, so that every host generates the same.
func mathNative(fn *ssa.Function) native {
	if f := exact[fn.Name()]; f != nil {
		return func(_ *Machine, _ *ssa.Function, args []Value) Value {
			return Value{number{bits: 64}.fromFloat(f(math.Float64frombits(args[0][0].N)))}
		}
	}
	if name, ok := strings.CutPrefix(fn.Name(), "arch"); ok && fn.Pkg.Func(strings.ToLower(name)) != nil {
		return instead(fn.Pkg.Func(strings.ToLower(name)))
	}
	return nil
}

// A sorter sorts a slice with the algorithms of sort.Slice and sort.SliceStable, and so leaves equal elements as they do.
type sorter struct {
	m     *Machine
	slice Value
	size  int64
	less  Word
}

func sortSlice(m *Machine, fn *ssa.Function, args []Value) Value {
	t, slice := m.unbox(args[0])
	if _, ok := t.Underlying().(*types.Slice); !ok {
		m.fail("panics")
	}
	if s := (sorter{m, slice, m.size(layout.Element(t)), args[1][0]}); fn.Name() == "Slice" {
		sort.Sort(s)
	} else {
		sort.Stable(s)
	}
	return nil
}

func (s sorter) Len() int { return int(s.slice[1].N) }

func (s sorter) Less(i, j int) bool {
	return s.m.callValue(s.less, Value{{N: uint64(i)}}, Value{{N: uint64(j)}})[0].N != 0
}

func (s sorter) Swap(i, j int) {
	p, q := s.slice[0].plus(int64(i)*s.size), s.slice[0].plus(int64(j)*s.size)
	held := s.m.load(p, s.size)
	s.m.copy(p, q, s.size)
	s.m.write(q, held, s.size)
}
