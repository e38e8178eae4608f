// Library scales numbers to percentages of their range, with the kernels of package vec and one of its own.
package main

import (
	"context"
	"fmt"
	"math"

	"github.com/gokernel/gokernel/examples/internal/example"
	"github.com/gokernel/gokernel/examples/library/vec"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

//gokernel:foreach
func fraction(x float32, of *vec.Range) float32 { return of.Fraction(x) }

func percentages(ctx context.Context, q *runtime.Queue, s []float32) error {
	points := make([]vec.Range, len(s))
	var all vec.Range
	vec.LaunchPoint(q, points, s)
	vec.LaunchJoin(q, &all, points, vec.Range{Low: math.MaxFloat32, High: -math.MaxFloat32})
	launchFraction(q, s, s, &all) // through a pointer, so it sees the result without a Wait between
	vec.LaunchScale(q, runtime.Range(len(s)), s, 100)
	return q.Wait(ctx)
}

func main() {
	example.Main(func(ctx context.Context, q *runtime.Queue) error {
		s := []float32{-10, 0, 10, 30}
		if err := percentages(ctx, q, s); err != nil {
			return err
		}
		fmt.Println(s)
		return nil
	})
}
