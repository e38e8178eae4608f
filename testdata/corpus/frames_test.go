package corpus

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestFrames(t *testing.T) { cases{inGo: frameCase, launch: launchFrames}.run(t) }

// With this limit, a launch starts with a stack that is too short for the tests' depth.
const smallHeap, pastFirstStack = 1 << 16, 400

func TestUndoingAKeptGraph(t *testing.T) {
	q, rows := open(t, runtime.Heap(smallHeap)), make([][]int, 16)
	for i := range rows {
		rows[i] = []int{i, 0}
	}
	kept := runtime.Keep(q, rows)
	defer kept.Close()
	launchCountRows(q, runtime.Range(len(rows)), rows, pastFirstStack)
	runtime.Get(q, rows)
	wait(t, q)
	for i, row := range rows {
		if !slices.Equal(row, []int{i + 1, pastFirstStack}) {
			t.Fatalf("row %d is %v", i, row)
		}
	}
}

// Undoing one queue's launch would take back what the other has written.
func TestTwoQueuesThatMayUndoOneGraph(t *testing.T) {
	first, second, rows := open(t), open(t), [][]int{{0, 0}, {0, 0}}
	if first.Device().Kind() == runtime.Go {
		t.Skip("the Go device undoes nothing")
	}
	kept := runtime.Keep(first, rows)
	defer kept.Close()
	wait(t, first)
	launchCountRows(first, runtime.Range(1), rows[:1], 1)
	launchCountRows(second, runtime.Range(1), rows[1:], 1)
	if err := second.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "another queue is writing") {
		t.Errorf("got %v", err)
	}
	wait(t, first)
}

func TestRunningOutUnderALock(t *testing.T) {
	q, total := open(t, runtime.Heap(smallHeap)), 0
	launchPlumbUnderLock(q, runtime.Range(16), new(atomic.Bool), &total, pastFirstStack)
	if wait(t, q); total != 16*pastFirstStack {
		t.Errorf("got %d", total)
	}
}

func TestBarrierInALargeKernelsIterators(t *testing.T) {
	q, got := open(t), []uint64{1, 2, 3, 4}
	launchMeetInLoops(q, runtime.Range(4).Group(4), got, []uint64{2, 3})
	if wait(t, q); !slices.Equal(got, []uint64{26, 27, 28, 29}) {
		t.Errorf("got %v", got)
	}
}
