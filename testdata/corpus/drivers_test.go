package corpus

import (
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestCyclesWithTwoEntries(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out := make([]int64, 8)
		launchResumeInLoops(q, runtime.Range(8).Group(4), out, []uint8{1, 2, 3, 0}, 3, false)
		return out
	})
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 8)
		launchGotoAfterBarrier(q, runtime.Range(8).Group(4), out, 3)
		return out
	})
}

func TestAtomicBeginsLoop(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out := randomInts[int64](80)
		launchAtomicBeginsLoop(q, runtime.Range(80).Group(40), out, 3)
		return out
	})
}

func TestBarriersUnderConditions(t *testing.T) {
	for n := range 2 {
		beside(t, func(q *runtime.Queue) []int64 {
			out := randomInts[int64](9)
			launchJoinThenPart(q, runtime.Range(9).Group(3), out, randomInts[int32](36), n)
			return out
		})
	}
	beside(t, func(q *runtime.Queue) []int64 {
		out := make([]int64, 9)
		launchTwinLoops(q, runtime.Range(9).Group(3), out)
		return out
	})
}

func TestBranchAfterBarrier(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "general") // the checks are part of the shape
	beside(t, func(q *runtime.Queue) []int64 {
		out := make([]int64, 9)
		launchBranchAfterBarrier(q, runtime.Range(9).Group(3), out, 3)
		return out
	})
}

func TestLoopKeepsBothExits(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int {
		out := make([]int, 2)
		launchTwoExits(q, runtime.Range(1), out, 10)
		launchTwoExits(q, runtime.Range(1), out[1:], 1000)
		return out
	})
}

func TestFloatSumsKeepTheirOrder(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][2]float32 {
		out := make([][2]float32, 5)
		launchSumsInOrder(q, runtime.Range(len(out)), out, randomInts[int32](300))
		return out
	})
}

func TestEndlessLoopsThatNobodyEnters(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out, grid := make([]int64, 32), runtime.Range(16).Group(8)
		launchAlmostEndless(q, grid, out, &[8]int64{3, 1, 4, 1, 5, 9, 2, 6}, 7, 4)
		launchEndlessIfNegative(q, grid, out[16:], 7)
		return out
	})
}

func TestLoopsThatAGroupLeavesInTwoWays(t *testing.T) {
	for _, k := range []int{0, 2, 4} {
		beside(t, func(q *runtime.Queue) []int64 {
			out := make([]int64, 16)
			launchTwoWaysOut(q, runtime.Range(16).Group(8), out, &[8]int64{3, 1, 4, 1, 5, 9, 2, 6}, 7, k)
			return out
		})
	}
}

func TestItemsThatPartAroundLoops(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out, in, grid := make([]int64, 32), &[8]int64{3, 1, 4, 1, 5, 9, 2, 6}, runtime.Range(16).Group(8)
		launchPartedAtHeads(q, grid, out, in, 7, 4)
		launchPartedAfterLoops(q, grid, out[16:], in, 7)
		return out
	})
}

func TestRemainderOfAnExtremeInAnAddress(t *testing.T) {
	beside(t, func(q *runtime.Queue) []int64 {
		out, rows := make([]int64, 4), make([]int64, 32)
		for i := range rows {
			rows[i] = int64(i)
		}
		launchRemainderInAddress(q, runtime.Range(len(out)), out, rows, []int32{7, -1 << 31, 3 - 1<<31, 1<<31 - 1}, 11, 3)
		return out
	})
}
