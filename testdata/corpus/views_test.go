package corpus

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/runtime"
)

func viewAs[To, From any](s []From) []To {
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(to))
}

func TestViewsOfOtherTypes(t *testing.T) {
	q, out, words := open(t), make([]uint64, 3*5), make([]uint64, 5)
	launchOverwriteViews(q, runtime.Range(5), out, words, viewAs[uint16](words), viewAs[float64](words))
	wait(t, q)
	if want := slices.Repeat([]uint64{math.Float64bits(-2), math.Float64bits(-2) | 7, 3}, 5); !slices.Equal(out, want) {
		t.Errorf("got %#x, want %#x", out, want)
	}
}

func TestViewsInNestedArguments(t *testing.T) {
	q, records, out := open(t), make([]tagged, 2), []uint32{3, 3}
	words := viewAs[uint32](records)
	launchSumThroughViews(q, runtime.Range(2), out, viewed{records, [][]uint32{words[:2], words[2:]}})
	wait(t, q)
	if want := math.Float32bits(1)>>20 + math.Float32bits(2)>>20; out[0] != want || out[1] != want {
		t.Errorf("got %v, want %d in each", out, want)
	}
}

func TestViewsOfOneTypeAtAnOffset(t *testing.T) {
	q, words, sum := open(t), make([]uint32, 3), new(uint32)
	launchSumThroughShiftedRows(q, runtime.Range(1), sum, [][]counted{viewAs[counted](words), viewAs[counted](words[1:])}, 3)
	wait(t, q)
	if want := math.Float32bits(1)>>20 + math.Float32bits(2)>>20; *sum != want {
		t.Errorf("got %d, want %d", *sum, want)
	}
}
