package corpus

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestCalls(t *testing.T)       { cases{inGo: callCase, launch: launchCalls}.run(t) }
func TestAllocations(t *testing.T) { cases{inGo: allocationCase, launch: launchAllocations}.run(t) }

func counting[T int | uint64](n int, from T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = from + T(i)
	}
	return s
}

func TestCallsThatAreTooManyToInline(t *testing.T) {
	q, got := open(t), counting(scaled(40), uint64(2))
	if !testing.Short() {
		got[0] = 1
	}
	want := slices.Clone(got)
	for i, x := range want {
		var state [4]uint64
		state[x%4] = 1
		want[i] = stir7(&state, x) + mix(state[:]...)
	}
	launchTangled(q, runtime.Range(len(got)), got)
	if wait(t, q); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRecursionBesideBarriers(t *testing.T) {
	q, got := open(t), counting(24, uint64(1))
	launchPathsOfNeighbour(q, runtime.Range(len(got)).Group(8), got)
	wait(t, q)
	for i, v := range got {
		if want := gcd(paths(uint64(i&^7+(i+1)%8+1)%5, 3), 360/uint64(i+1)); v != want {
			t.Fatalf("item %d: got %d, want %d", i, v, want)
		}
	}
	launchPathsOfNeighbour(q, runtime.Range(8).Group(8), counting(8, uint64(0)))
	if fault := outcome(q); !strings.HasSuffix(fault, "integer divide by zero") {
		t.Errorf("got %q", fault)
	}
}

func TestRecursionBesideAtomics(t *testing.T) {
	q, leaves := open(t), make([]uint64, 32)
	launchListLeaves(q, runtime.Range(8), new(atomic.Int32), leaves)
	wait(t, q)
	if slices.Sort(leaves); !slices.Equal(leaves, counting(32, uint64(32))) {
		t.Errorf("got %v", leaves)
	}
}

func TestSomeRecursionNeedsNoStack(t *testing.T) {
	q, got := open(t), make([]uint64, 2)
	launchTailOnly(q, got[:1], [][2]uint64{{1071, 462}})
	launchConstantDepth(q, got[1:], []uint64{5})
	if wait(t, q); got[0] != 21 || got[1] != constantDepth(5) {
		t.Errorf("got %v", got)
	}
	generated, err := sources.ReadFile("gokernel_gen.cl")
	if err != nil {
		t.Fatal(err)
	}
	for kernel, want := range map[string]bool{"tailOnly": false, "constantDepth": false, "tangled": false, "plumb": true} {
		head := regexp.MustCompile(`kernel void k_` + kernel + `(_foreach)?_general\([^)]*`).FindString(string(generated))
		if head == "" || strings.Contains(head, "stack_bytes") != want {
			t.Errorf("%s begins:\n%s", kernel, head)
		}
	}
}

func TestOneItemMayUseTheWholeHeap(t *testing.T) {
	limit := scaled(4 << 20)
	q, sizes := open(t, runtime.Heap(limit)), counting(scaled(600), 0)
	sizes[7] = limit/4 - 9
	want := slices.Clone(sizes)
	for i := range want {
		want[i] += 6 + 5*(want[i]%2)
		if sizes[i] == 0 {
			sizes[i], want[i] = 1, 12
		}
	}
	launchHoards(q, runtime.Range(len(sizes)), sizes)
	if wait(t, q); !slices.Equal(sizes, want) {
		t.Errorf("got %v", sizes)
	}
}

func TestRunningOut(t *testing.T) {
	q, got := open(t, runtime.Heap(1<<16)), make([]int, 3)
	if q.Device().Kind() == runtime.Go {
		t.Skip("the Go device has no limit")
	}
	launchPlumb(q, got, []int{1, 9000, 2})
	if fault := outcome(q); !regexp.MustCompile(`^heap.go:\d+: stack overflow.* 65536 bytes.*runtime.Heap`).MatchString(fault) {
		t.Errorf("got %q", fault)
	}
	launchHoards(q, runtime.Range(2), []int{3, 1 << 14})
	if fault := outcome(q); !regexp.MustCompile(`^heap.go:\d+: out of memory.*runtime.Heap`).MatchString(fault) {
		t.Errorf("got %q", fault)
	}
	launchPlumb(q, got, []int{1, 4000, 2})
	if wait(t, q); !slices.Equal(got, []int{1, 4000, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestAVariableTooLargeForPrivateMemory(t *testing.T) {
	q, got := open(t), make([]int, scaled(3))
	launchHugeFrame(q, got, counting(len(got), 65533))
	if wait(t, q); !slices.Equal(got, counting(len(got), 65533)) {
		t.Errorf("got %v", got)
	}
}
