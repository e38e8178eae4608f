package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//gokernel:kernel
func scale(it kernel.Item, s []float32, by float32) { s[it.X()] *= by }

//gokernel:foreach
func square(x int32) int32 { return x * x }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// The launcher comes from go generate, for this kernel:
//
//	//gokernel:kernel
//	func scale(it kernel.Item, s []float32, by float32) { s[it.X()] *= by }
func ExampleOpen() {
	q, err := runtime.Open()
	check(err)
	defer func() { check(q.Close()) }()

	s := []float32{1, 2, 3}
	launchScale(q, runtime.Range(len(s)), s, 10)
	check(q.Wait(context.Background()))
	fmt.Println(s)
	// Output: [10 20 30]
}

func ExampleWhere() {
	d, err := runtime.Pick(runtime.Where(func(d *runtime.Device) bool { return d.Info().Float64 }))
	check(err)
	fmt.Println(d.Info().Float64)
	// Output: true
}

func ExampleFallback() {
	q, err := runtime.Open(runtime.Fallback(func(from, to *runtime.Device, why error) {
		log.Printf("using %v in place of %v: %v", to, from, why)
	}))
	check(err)
	s := []float32{1}
	launchScale(q, runtime.Range(1), s, 2)
	check(q.Close())
	fmt.Println(s)
	// Output: [2]
}

func ExampleKeep() {
	ctx := context.Background()
	q, err := runtime.Open()
	check(err)
	s := []float32{1, 2, 3}
	b := runtime.Keep(q, s)
	defer func() { check(runtime.Release(b, q)) }()

	for range 3 {
		launchScale(q, runtime.Range(len(s)), s, 2)
		check(q.Wait(ctx)) // nothing is copied
	}
	fmt.Println(s)

	runtime.Get(q, s[1:])
	check(q.Wait(ctx))
	fmt.Println(s)
	// Output:
	// [1 2 3]
	// [1 16 24]
}

func ExampleFault() {
	q, err := runtime.Open()
	check(err)
	defer func() { check(q.Close()) }()

	launchScale(q, runtime.Range(4), make([]float32, 3), 2)
	if f, ok := errors.AsType[*runtime.Fault](q.Wait(context.Background())); ok {
		fmt.Println(f.Kernel, f.Item.X, f.Message)
	}
	// Output: scale 3 index out of range [3] with length 3
}

func ExampleDevice_Compile() {
	d, err := runtime.Pick()
	check(err)
	kernels, err := d.Compile(context.Background(), func(q *runtime.Queue) {
		launchScale(q, runtime.Range(0), nil, 0)
	})
	check(err)
	fmt.Println(kernels[0].Name, "is ready")
	// Output: scale is ready
}

func ExampleObserve() {
	q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			fmt.Println(e.Kernel, e.Duration > 0)
		}
	}))
	check(err)
	launchScale(q, runtime.Range(1000), make([]float32, 1000), 2)
	check(q.Close())
	// Output: scale true
}

// The launcher comes from go generate, for this function:
//
//	//gokernel:foreach
//	func square(x int32) int32 { return x * x }
func ExampleMap() {
	devices, err := runtime.Devices()
	check(err)
	pool, err := runtime.NewPool(devices)
	check(err)
	defer func() { check(pool.Close()) }()

	s := make([]int32, 40000)
	for i := range s {
		s[i] = int32(i)
	}
	batch := runtime.Batch{Memory: 64 << 10}
	check(runtime.Map(context.Background(), pool, batch, s, s, launchSquare))
	fmt.Println(s[:4], s[39999])
	// Output: [0 1 4 9] 1599920001
}

func ExampleDevice_Build() {
	devices, err := runtime.Devices()
	check(err)
	q, err := runtime.Open(runtime.On(devices[0]))
	check(err)
	program, err := q.Device().Build(`
		kernel void shift(global float *s, float by) { s[get_global_id(0)] += by; }`)
	check(err)
	defer func() { check(runtime.Release(program, q)) }()

	s := []float32{1, 2}
	launchScale(q, runtime.Range(len(s)), s, 10)
	program.Launch(q, "shift", runtime.Range(len(s)), s, float32(0.5))
	check(q.Wait(context.Background()))
	fmt.Println(s)
	// Output: [10.5 20.5]
}
