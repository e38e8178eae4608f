package corpus

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestLateCalls(t *testing.T) { cases{inGo: lateCallCase, launch: launchLateCalls}.run(t) }

func TestSearchOfATable(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][]int32 {
		short, long := make([]int32, 2), make([]int32, 5)
		launchFirstOpenChute(q, runtime.Range(5), short, long, []int32{1, 2, 3, 4, 5})
		return [][]int32{short, long}
	})
}

func TestChoiceThatOnlyAVariantFolds(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int32 {
		out := make([]int32, 3)
		launchNearerShelf(q, runtime.Range(3), out, &shelf{[]int32{7, 8, 9}}, &shelf{[]int32{1}}, 5)
		return out
	})
}

func TestCapacityThatFoldsAway(t *testing.T) {
	q, out := open(t), []int{-1, -1}
	launchRoomLeft(q, runtime.Range(1), out, make([]int, 1, 4), &shelf{make([]int32, 2, 9)})
	if wait(t, q); !slices.Equal(out, []int{0, 0}) {
		t.Errorf("the arguments have room for %v more elements, want none", out)
	}
}
