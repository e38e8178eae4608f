package use

import (
	"context"
	"fmt"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/translate/analyzer/testdata/kernels"
)

func dropped(ctx context.Context, q *runtime.Queue) {
	q.Wait(ctx)       // want `error of Wait is dropped`
	defer q.Wait(ctx) // want `error of Wait is dropped`
	go q.Wait(ctx)    // want `error of Wait is dropped`
}

func touched(ctx context.Context, q *runtime.Queue, dst, src []int) error {
	kernels.LaunchCopy(q, dst, src)
	fmt.Println(dst[0])     // want `dst is read while LaunchCopy, queued on line 19, may be writing it; call Wait first`
	src[0]++                // want `src is written while LaunchCopy, queued on line 19, may be reading it`
	copy(src, dst)          // want `src is written` `dst is read`
	fmt.Println(dst)        // want `dst is read`
	for _, x := range dst { // want `dst is read`
		_ = x
	}
	return q.Wait(ctx)
}

func nextTurn(ctx context.Context, q *runtime.Queue, dst, src []struct{ x [2]int }) error {
	for i := range 3 {
		src[0].x[1] = i // want `src is written`
		kernels.LaunchCopy(q, dst, src)
	}
	return q.Wait(ctx)
}

func early(q *runtime.Queue, src []int) int {
	var sum int
	kernels.LaunchSum(q, &sum, src)
	return sum // want `sum is read`
}

type state struct {
	q    *runtime.Queue
	a, b []int
}

func (s *state) field() int {
	kernels.LaunchCopy(s.q, s.a, s.b)
	return s.a[0] + s.b[0] // want `s.a is read`
}

func download(q *runtime.Queue, s []int) int {
	runtime.Get(q, s)
	return s[0] // want `s is read while Get`
}

func primitives(q *runtime.Queue, x, y []int) (dot int) {
	parallel.Dot(q, &dot, x, y)
	y[0] = dot // want `dot is read while Dot` `y is written while Dot`
	parallel.Sort(q, x)
	return x[0] // want `x is read while Sort`
}
