// Package beside runs the kernels of the walk over the standard library beside Go.
package beside

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime"

	"library/host"
)

// Go launches each call with random arguments, on the device and on the Go device.
func Go(t *testing.T, launchers map[string]any) {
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
	f, out := reflect.ValueOf(launcher), &host.Results{Seed: r.Uint64()}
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
			s += " " + describe(a, map[address]int{})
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

type address struct {
	at  uintptr
	typ reflect.Type
}

// describe prints all that v reaches, with a number for each pointer.
func describe(v reflect.Value, seen map[address]int) string {
	var parts []string
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return "nil"
		}
		if v.Type() == reflect.TypeFor[*time.Location]() { // the rest of it is a cache
			return (*time.Location)(v.UnsafePointer()).String()
		}
		a := address{v.Pointer(), v.Type()}
		if n, ok := seen[a]; ok {
			return fmt.Sprint("#", n)
		}
		seen[a] = len(seen)
		return "&" + describe(v.Elem(), seen)
	case reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return v.Elem().Type().String() + ":" + describe(v.Elem(), seen)
	case reflect.Func:
		return fmt.Sprint(!v.IsNil())
	case reflect.Struct:
		for _, field := range v.Fields() {
			parts = append(parts, describe(field, seen))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i), seen))
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}
