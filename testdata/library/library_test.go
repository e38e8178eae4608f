package library

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// TestBesideGo launches each call with random arguments, on the device and on the Go device.
func TestBesideGo(t *testing.T) {
	os.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0")
	devices, err := runtime.Devices()
	if err != nil {
		t.Fatal(err)
	}
	for name, launcher := range launchers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, inGo := open(t), open(t, runtime.On(devices[len(devices)-1]))
			for seed := range uint64(100) {
				want, wantFloats, input := call(t, inGo, launcher, seed)
				got, gotFloats, _ := call(t, q, launcher, seed)
				for i, w := range wantFloats {
					if g := gotFloats[i]; g != w && !(g != g && w != w) && !(math.Abs(g-w) <= 1e-11*max(1, math.Abs(w))) {
						t.Fatalf("for %s: got %v, want %v", input, gotFloats, wantFloats)
					}
				}
				if got != want {
					t.Fatalf("for %.600s:\n got %.600s\nwant %.600s", input, got, want)
				}
			}
		})
	}
}

func open(t *testing.T, options ...runtime.Option) *runtime.Queue {
	q, err := runtime.Open(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { q.Close() })
	return q
}

// call returns the fault, or else the results and what became of the arguments.
func call(t *testing.T, q *runtime.Queue, launcher any, seed uint64) (outcome string, floats [4]float64, input string) {
	r := rand.New(rand.NewPCG(seed, 3))
	f, out := reflect.ValueOf(launcher), &Results{Seed: r.Uint64()}
	var arguments []reflect.Value
	for i := 3; i < f.Type().NumIn(); i++ {
		arguments = append(arguments, reflect.New(f.Type().In(i)).Elem())
		fill(r, arguments[i-3])
	}
	if name := t.Name(); strings.Contains(name, "/bits.Add") || strings.Contains(name, "/bits.Sub") {
		arguments[2].SetUint(arguments[2].Uint() & 1) // any other carry is undefined
	}
	show := func() (s string) {
		for _, a := range arguments {
			s += fmt.Sprintf(" %#v", a)
		}
		return s
	}
	input = show()
	f.Call(append([]reflect.Value{reflect.ValueOf(q), reflect.ValueOf(runtime.Range(1)), reflect.ValueOf(out)}, arguments...))
	err := q.Wait(t.Context())
	if fault, ok := errors.AsType[*runtime.Fault](err); ok {
		return fmt.Sprint("line ", fault.Line, ": ", fault.Message), floats, input
	} else if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(out.Seed, out.Sum, show()), out.Floats, input
}

var pieces = []string{"a", "a", "B", "0", "f", " ", "\n", "é", "É", "世", "\xff", "\x00"}

// fill makes values that are mostly small, so that they often fit together.
func fill(r *rand.Rand, v reflect.Value) {
	text := func() (s string) {
		for range r.IntN(1 + r.IntN(4)*r.IntN(9)) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	real := func() float64 {
		specials := []float64{0, math.Copysign(0, -1), 1, -1, 2, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}
		return []float64{specials[r.IntN(len(specials))], r.Float64(), r.NormFloat64() * 10}[r.IntN(3)]
	}
	switch {
	case v.Type() == reflect.TypeFor[image.Rectangle]():
		v.Set(reflect.ValueOf(image.Rect(r.IntN(3)-1, r.IntN(3)-1, r.IntN(5), r.IntN(5))))
	case v.Kind() == reflect.Int: // counts of iterations, among others
		v.SetInt([]int64{r.Int64N(3), r.Int64N(8) - 1, r.Int64N(200) - 60}[r.IntN(3)])
	case v.CanInt():
		v.SetInt([]int64{int64([]rune(text() + "a")[0]), r.Int64N(0x3000), int64(r.Uint64()) >> r.IntN(64)}[r.IntN(3)])
	case v.CanUint():
		v.SetUint(r.Uint64() >> r.IntN(64))
	case v.CanFloat():
		v.SetFloat(real())
	case v.CanComplex():
		v.SetComplex(complex(real(), real()))
	case v.Kind() == reflect.String:
		v.SetString(text())
	case v.Type() == reflect.TypeFor[[]byte]():
		b := []byte(text())
		v.SetBytes(b[:len(b):len(b)])
	case v.Kind() == reflect.Slice:
		n := r.IntN(1 + r.IntN(30))
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(r, v.Index(i))
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(r, v.Elem())
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(r, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
		}
	}
}
