package corpus

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/mapping"
	"github.com/gokernel/gokernel/runtime"
)

// Errors, in units in the last place of Go's result: the bound of docs/language.md, and a sanity limit for fastmath.
const (
	bound     = 8
	fastBound = 1 << 13 // x86's estimate of an inverse root, which Intel's driver uses, may be off by 1.5 × 2¹²
)

var (
	exact = strings.Fields("Abs Ceil Copysign Floor FMA FMax FMin Max Min Mod Remainder Round RoundToEven Sqrt Trunc")

	// Near the zeros of these, Go's own float64 result has few correct digits. The unit is then that of 1.
	absolute = strings.Fields("Cos Log2 Mad Sin Tan")
)

type launcher[T kernel.Float] func(*runtime.Queue, runtime.Grid, operation[T], []T)

// rows calls f for the rows of a package that are OpenCL expressions, so that none goes untested. The 16-bit floats have
// a test of their own.
func rows(t *testing.T, pkg string, f func(t *testing.T, r mapping.Row)) {
	for _, r := range mapping.Rows() {
		if strings.HasSuffix("/"+r.Package, pkg) && r.C != "" && !strings.Contains(r.Name, "Float16") {
			t.Run(r.Name, func(t *testing.T) { f(t, r) })
		}
	}
}

func TestStandardMath(t *testing.T) {
	rows(t, "/math", func(t *testing.T, r mapping.Row) { measure(t, r.Name, standardRow, launchStandardMath) })
	for _, name := range []string{"Log10", "Log2", "Pow"} { // Go, over built-ins
		t.Run(name, func(t *testing.T) { measure(t, name, standardRow, launchStandardMath) })
	}
}

func TestNarrowedMath(t *testing.T) {
	rows(t, "/math", func(t *testing.T, r mapping.Row) {
		if r.SingleExact {
			measure(t, r.Name, narrowedRow, launchNarrowedMath)
		}
	})
}

func TestKernelMath32(t *testing.T) {
	rows(t, "/kernel", func(t *testing.T, r mapping.Row) { measure(t, r.Name, kernelRow[float32], launchKernelMath[float32]) })
}

func TestKernelMath64(t *testing.T) {
	rows(t, "/kernel", func(t *testing.T, r mapping.Row) { measure(t, r.Name, kernelRow[float64], launchKernelMath[float64]) })
}

func TestConstantMath(t *testing.T) {
	checkConstants(t, launchConstantMath[float32])
	checkConstants(t, launchConstantMath[float64])
}

func checkConstants[T kernel.Float](t *testing.T, l launcher[T]) {
	rows(t, "/kernel", func(t *testing.T, r mapping.Row) {
		got := launch(t, l, operation[T]{name: r.Name, x: make([]T, 2)})
		if got[0] == got[0] || got[1] != T(3e38)+T(-1e37) {
			t.Errorf("got %v for NaN, and %v for large whole numbers", got[0], got[1])
		}
	})
}

func TestFastMath(t *testing.T) {
	rows(t, "/kernel", func(t *testing.T, r mapping.Row) {
		op := operation[float32]{name: r.Name}
		for i := range scaled(2000) {
			x := 0.01 + float32(i)/2050
			op.x, op.y, op.z = append(op.x, x), append(op.y, 1.7-x), append(op.z, 3*x)
		}
		worst := 0.0
		for i, got := range launch(t, launchFastMath, op) {
			worst = max(worst, units(got, kernelRow(op.name, op.x[i], op.y[i], op.z[i]), 1))
		}
		t.Logf("error %s %.3g", t.Name(), worst)
		if !(worst <= fastBound) {
			t.Errorf("off by %g units", worst)
		}
	})
}

func launch[T kernel.Float](t *testing.T, l launcher[T], op operation[T]) []T {
	q, out := open(t), make([]T, len(op.x))
	l(q, runtime.Range(len(out)), op, out)
	wait(t, q)
	return out
}

// units returns the distance of got from want, in units in the last place of want or of floor.
func units[T kernel.Float](got, want T, floor float64) float64 {
	if got == want || got != got && want != want {
		return 0
	}
	size := max(math.Abs(float64(want)), floor)
	unit := math.Nextafter(size, math.Inf(1)) - size
	if fine := 1 + 0x1p-30; float64(T(fine)) != fine {
		unit = float64(math.Nextafter32(float32(size), float32(math.Inf(1)))) - size
	}
	return math.Abs(float64(got)-float64(want)) / unit
}

var specials = []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), 0.5, -0.5, 2, -2, 3, -3, 1.5, 10}

// operands returns every pair of special values, then random ones.
func operands[T kernel.Float](name string) operation[T] {
	op := operation[T]{name: name}
	add := func(x, y, z float64) { op.x, op.y, op.z = append(op.x, T(x)), append(op.y, T(y)), append(op.z, T(z)) }
	for i, x := range specials {
		for j, y := range specials {
			add(x, y, specials[(i+j)%len(specials)])
		}
	}
	r := rand.New(rand.NewPCG(5, 6))
	random := func() float64 {
		switch r.IntN(4) {
		case 0:
			return 2*r.Float64() - 1
		case 1:
			return math.Ldexp(r.NormFloat64(), r.IntN(200)-100)
		case 2:
			if slices.Contains(exact, name) {
				return math.Float64frombits(r.Uint64()>>(r.IntN(2)*r.IntN(30))) + 0 // never a signalling NaN
			}
			return float64(r.IntN(200)-100) / 4
		}
		return r.NormFloat64() * 10
	}
	for range scaled(20_000) {
		add(random(), random(), random())
	}
	return op
}

func measure[T kernel.Float](t *testing.T, name string, inGo func(name string, x, y, z T) T, l launcher[T]) {
	op := operands[T](name)
	worst := 0.0
	for i, got := range launch(t, l, op) {
		x, y, z := op.x[i], op.y[i], op.z[i]
		want := inGo(name, x, y, z)
		floor, limit, scale := 0.0, float64(bound), 1.0
		switch {
		case slices.Contains(exact, name):
			limit = 0
		case name == "Mad":
			floor = math.Abs(float64(x * y))
		case name == "Pow":
			scale = max(1, math.Abs(float64(y)), math.Abs(math.Log(math.Abs(float64(want))))) // Go multiplies, and takes Exp
		case name == "Tan":
			scale = max(1, math.Abs(float64(want))) // a pole is a zero of Cos
		}
		if slices.Contains(absolute, name) {
			floor = max(floor, 1)
		}
		off := units(got, want, floor)
		if off != 0 && !math.IsInf(scale, 0) {
			off /= scale
		}
		openZero := name == "FMax" || name == "FMin" || name == "Mad" || strings.HasSuffix(name, "Pi")
		if special := i < len(specials)*len(specials); want == 0 && !openZero && (special || limit == 0) {
			if word(float64(got)) != word(float64(want)) {
				off = math.Inf(1)
			}
		}
		if !(off <= limit) {
			t.Fatalf("for %v, %v, %v: got %v, want %v; off by %g units", x, y, z, got, want, off)
		}
		worst = max(worst, off)
	}
	t.Logf("error %s %.3g", t.Name(), worst)
}

// Programs convert these results to integers, where the last place counts.
func TestWholeResults(t *testing.T) {
	for name, operands := range map[string]func(n float64) (x, y float64){
		"Exp2":  func(n float64) (x, y float64) { return 3*n - 20, 0 },
		"Log2":  func(n float64) (x, y float64) { return math.Exp2(3*n - 20), 0 },
		"Cbrt":  func(n float64) (x, y float64) { return n * n * n, 0 },
		"Hypot": func(n float64) (x, y float64) { return 3 * n, 4 * n },
		"Pow":   func(n float64) (x, y float64) { return []float64{2, 10, -3}[int(n)%3], math.Floor(n / 3) },
	} {
		op := operation[float64]{name: name, z: make([]float64, 66)}
		for n := range op.z {
			x, y := operands(float64(n))
			op.x, op.y = append(op.x, x), append(op.y, y)
		}
		for i, got := range launch(t, launchStandardMath, op) {
			if want := standardRow(name, op.x[i], op.y[i], 0); got != want {
				t.Errorf("%s(%v, %v) = %v, want %v", name, op.x[i], op.y[i], got, want)
			}
		}
	}
}

func TestInverseRootMath(t *testing.T) {
	q, step, wrong := open(t), 1<<16, uint32(0)
	if q.Device().Kind() == runtime.GPU {
		step = 1 // every float32
	}
	launchInverseRoots(q, runtime.Range(1<<32/step), step, 1, &wrong)
	if wait(t, q); wrong != 0 {
		t.Errorf("%d results differ", wrong)
	}
}
