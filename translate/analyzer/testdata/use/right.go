package use

import (
	"context"
	"fmt"
	"testing"

	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/translate/analyzer/testdata/kernels"
)

func harmless(ctx context.Context, q *runtime.Queue, dst, src, other []int) {
	kernels.LaunchCopy(q, dst, src)
	other[0] = src[0] + len(dst) + cap(dst)
	for i := range dst {
		other[i] = 0
	}
	kernels.LaunchSum(q, &dst[0], dst[1:])
	defer fmt.Println(dst)
	later := func() int { return dst[0] }
	if err := q.Wait(ctx); err != nil || dst[0] > 0 {
		return
	}
	src[0] = later()
	_ = q.Wait(ctx)
}

func halves(q *runtime.Queue, s []int) {
	kernels.LaunchCopy(q, s[:2], s[2:4])
	s[4] = 1
}

func finish(q *runtime.Queue) {}

func (s *state) finish() {}

func waitedElsewhere(q *runtime.Queue, s *state, dst, src []int, wait func(), done chan int) {
	kernels.LaunchCopy(q, dst, src)
	finish(q)
	dst[0]++
	kernels.LaunchCopy(s.q, dst, src)
	s.finish()
	dst[0]++
	kernels.LaunchCopy(q, dst, src)
	wait()
	dst[0]++
	kernels.LaunchCopy(q, dst, src)
	<-done
	dst[0]++
}

func sameCondition(q *runtime.Queue, gpu bool, dst, src []int) int {
	if gpu {
		kernels.LaunchCopy(q, dst, src)
	}
	if gpu {
		finish(q)
	}
	return dst[0]
}

func otherMemory(q *runtime.Queue, rows [][]int, a, b []int) {
	for _, row := range rows {
		row[0] = 1
		kernels.LaunchCopy(q, row, row)
	}
	for range 3 {
		fresh := make([]int, 1)
		fresh[0] = 1
		kernels.LaunchCopy(q, fresh, fresh)
	}
	kernels.LaunchCopy(q, a, a)
	a, b = b, a
	a[0] = 1
}

func headers(q *runtime.Queue, rows [][]int) int {
	kernels.LaunchCopy(q, rows, rows)
	return len(rows[0])
}

func kept(q *runtime.Queue, src []int) int {
	dst := runtime.Make[int](q, 1).Slice()
	kernels.LaunchCopy(q, dst, src)
	return dst[0]
}

func keptByVar(q *runtime.Queue, src []int) int {
	var dst = runtime.Make[int](q, 1).Slice()
	kernels.LaunchCopy(q, dst, src)
	return dst[0]
}

func array(q *runtime.Queue, total *int, other []int) {
	var bins [4]int
	kernels.LaunchCount(q, &bins)
	kernels.LaunchSum(q, total, bins[:])
	for i := range bins {
		other[i] = 0
	}
}

func waitedInCallback(t *testing.T, q *runtime.Queue, s []int) int {
	kernels.LaunchCopy(q, s, s)
	t.Run("wait", func(*testing.T) { finish(q) })
	return s[0]
}
