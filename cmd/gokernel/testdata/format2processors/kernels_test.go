package format2processors

import (
	goruntime "runtime"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestKernels(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer q.Close()
	defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(5))
	got := make([]int, 1)
	launchWorkers(q, got, []int{1000})
	if err := q.Wait(t.Context()); err != nil || got[0] != 5000+goruntime.NumCPU() {
		t.Errorf("got %v and %v", got, err)
	}
}
