package corpus

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestEmptyIsNotNil(t *testing.T) {
	beside(t, func(q *runtime.Queue) []bool {
		out := make([]bool, 2)
		launchEmptyIsNotNil(q, runtime.Range(2), out, []byte{1})
		return out
	})
}

func TestUnsignedLoopTest(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 2)
		launchUnsignedTest(q, runtime.Range(2), out, []int32{-10, 0}, []int32{3, 9}, []int{1, 2, 3, 4})
		return out
	})
}

func TestNilPointersAreEqual(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 4)
		launchBothNil(q, runtime.Range(4).Group(4), out, true)
		return out
	})
}

func TestConstantFloatsThatAreNaN(t *testing.T) {
	beside(t, func(q *runtime.Queue) []uint64 {
		out := make([]uint64, 2)
		launchCompareNaNs(q, runtime.Range(2), out)
		return out
	})
}

func TestCopiesWithoutABound(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 2)
		launchTrimmedCopies(q, runtime.Range(2), out, []byte(" a  b"))
		return out
	})
}

func TestLargeValuesGoRoundALoop(t *testing.T) {
	beside(t, func(q *runtime.Queue) []uint64 {
		out := make([]uint64, 2)
		launchCarryLarge(q, runtime.Range(2), out, []uint64{5, 4, 3, 2, 2, 1, 69})
		return out
	})
}

func TestCopyBeforeBarrier(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int32 {
		out := make([]int32, 4)
		launchCopyBeforeBarrier(q, runtime.Range(4).Group(4), out)
		return out
	})
}

func TestBadIndexThatDecidesTheStep(t *testing.T) {
	q := open(t)
	launchDecode(q, runtime.Range(1), new(int), []int32{1, 7, 1}, []int32{-5, 1})
	if fault := outcome(q); !strings.HasSuffix(fault, "index out of range [7] with length 2") {
		t.Errorf("got %q", fault)
	}
}
