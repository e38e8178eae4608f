// Package gen1 is what generated code calls. Programs have no need of it.
//
// Generated files are checked in and must work with every later runtime, so nothing exported here ever changes.
// A launcher looks like this:
//
//	//go:embed gokernel_gen.cl
//	var source string
//
//	var file = gen1.NewFile(source)
//
//	type saxpyArgs struct {
//		a    float32
//		x, y []float32
//	}
//
//	var saxpyKernel = gen1.NewKernel(file, "saxpy@0123456789abcdef", func(args *saxpyArgs, s *gen1.Span) {
//		a, x, y := args.a, args.x, args.y
//		for it := range s.Items {
//			saxpy(it, a, x, y)
//		}
//	})
//
//	func launchSaxpy(q *runtime.Queue, grid runtime.Grid, a float32, x, y []float32) {
//		saxpyKernel.Launch(q, grid, saxpyArgs{a, x, y})
//	}
package gen1

import (
	"reflect"
	goruntime "runtime"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// A File is a generated .cl file.
type File struct{ file *engine.File }

// NewFile returns the file with that text, which belongs to the caller's package. It parses nothing yet, and loads
// no driver.
func NewFile(source string) *File {
	_, caller, _, _ := goruntime.Caller(1)
	return &File{engine.NewFile(source, caller)}
}

// A Span is items for the Go device to run.
type Span struct{ span item.Span }

// Items yields the span's items. It is small enough for Go to inline, and with it the loop's body and the kernel.
func (s *Span) Items(yield func(kernel.Item) bool) {
	first, end := s.span.Bounds()
	for x := first.X(); x < end; x++ {
		if !yield(kernel.Item(s.span.At(first, x))) {
			return
		}
	}
}

// An Assumption is a package-level variable whose initial value a kernel has built in.
type Assumption struct {
	assumption  *engine.Assumption
	expectation *engine.Expectation // in its place
}

// Assume notes the variable's value. A launch fails if that, or anything that it points to, has changed since.
func Assume[T any](name string, variable *T) Assumption {
	return Assumption{assumption: engine.Assume(name, reflect.ValueOf(variable))}
}

// Expect says that a variable's bytes have that SHA-256 sum. A launch on an OpenCL device fails if they do not. The name
// has the variable's import path.
func Expect[T any](name string, variable *T, sum string) Assumption {
	return Assumption{expectation: &engine.Expectation{Name: name, Variable: reflect.ValueOf(variable).Elem(), Sum: sum}}
}

// Behind makes the sum of a call of [Expect] that of the size bytes to which its pointer or slice leads. With lazy, nil
// passes too, since a sync.Once has yet to assign it.
func (a Assumption) Behind(size uintptr, lazy bool) Assumption {
	e := *a.expectation
	e.Behind, e.Size, e.Lazy = true, size, lazy
	return Assumption{expectation: &e}
}

// Linked returns another package's variable, for which the linker has made symbol a second name. T is laid out as its type
// is in the versions that the kernel's description names, and no launch reads it in others.
//
//go:nocheckptr
func Linked[T any](symbol *byte) *T {
	if unsafe.Sizeof(symbol) != 8 { // it may be laid out otherwise, and the Go device reads the variable itself
		return new(T)
	}
	return (*T)(unsafe.Pointer(symbol))
}

// A Kernel is a kernel whose arguments are the fields of A: the receiver, the parameters after the Item, and a pointer
// to each package-level variable that it reads.
type Kernel[A any] struct {
	kernel engine.Kernel
	spare  sync.Pool // of *A
}

// NewKernel returns the kernel that f holds under key. From format 2 on, the key ends in the pair's generation.
// Run serves the Go device; it must not change its arguments.
func NewKernel[A any](f *File, key string, run func(args *A, s *Span), assumptions ...Assumption) *Kernel[A] {
	k := &Kernel[A]{kernel: engine.Kernel{File: f.file, Key: key, Args: reflect.TypeFor[A]()}}
	k.kernel.Run = func(args unsafe.Pointer, s *item.Span) { run((*A)(args), (*Span)(unsafe.Pointer(s))) }
	k.kernel.Recycle = func(args unsafe.Pointer) {
		clear(unsafe.Slice((*A)(args), 1))
		k.spare.Put((*A)(args))
	}
	for _, a := range assumptions {
		if a.expectation != nil {
			k.kernel.Expectations = append(k.kernel.Expectations, a.expectation)
		} else {
			k.kernel.Assumptions = append(k.kernel.Assumptions, a.assumption)
		}
	}
	return k
}

// A Type is one of the dynamic types that a kernel knows.
type Type struct {
	tag int
	typ reflect.Type
}

// Tag returns T as the type that has that number among the kernel's tags.
func Tag[T any](number int) Type { return Type{number, reflect.TypeFor[T]()} }

// With gives a new kernel those of its dynamic types that the launcher can name, and returns it.
func (k *Kernel[A]) With(types ...Type) *Kernel[A] {
	k.kernel.Types = map[int]reflect.Type{}
	for _, t := range types {
		k.kernel.Types[t.tag] = t.typ
	}
	return k
}

// Launch enqueues the kernel. An error comes from the queue's next Wait.
func (k *Kernel[A]) Launch(q *runtime.Queue, grid runtime.Grid, args A) {
	own, ok := k.spare.Get().(*A)
	if !ok {
		own = new(A)
	}
	*own = args
	(*engine.Queue)(q).Launch(&k.kernel, device.Grid(grid).Box(), unsafe.Pointer(own))
}

// Fail makes err the error of the queue's next Wait, unless earlier work fails. Launches until then are dropped.
func Fail(q *runtime.Queue, err error) { (*engine.Queue)(q).Fail(err) }
