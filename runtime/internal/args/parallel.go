package args

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel calls do for each number below n, on all cores, and returns the first error, after which it starts no more.
func InParallel(n int, do func(i int) error) error {
	return inParallel(runtime.GOMAXPROCS(0), n, func(_, i int) error { return do(i) })
}

// inParallel is InParallel on that many workers, which it numbers.
func inParallel(cores, n int, do func(worker, i int) error) error {
	var (
		next    atomic.Int64
		failure atomic.Pointer[error]
		others  sync.WaitGroup
	)
	work := func(worker int) {
		for i := next.Add(1) - 1; i < int64(n) && failure.Load() == nil; i = next.Add(1) - 1 {
			if err := do(worker, int(i)); err != nil {
				first := err // only a failure allocates
				failure.CompareAndSwap(nil, &first)
			}
		}
	}
	for worker := 1; worker < min(cores, n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
