package format2

import (
	"errors"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestFieldsAndAnotherPackage(t *testing.T) {
	check(t, []int32{10, 20, 0, 30, 10, 0}, func(q *runtime.Queue) []int32 {
		p := &picture{make([]int32, 6), 10, 3}
		launchPaint(q, runtime.Range(4), p, 2)
		return p.pixels
	})
}

func TestMessage(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	launchComplain(q, runtime.Range(1), 1.5, true)
	err = q.Close()
	if f, ok := errors.AsType[*runtime.Fault](err); !ok || f.Message != `a {brace} and a "quote"` {
		t.Errorf("got %v", err)
	}
}
