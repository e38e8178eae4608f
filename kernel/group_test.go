package kernel_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/devicetest"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }

// everywhere runs test on the best device, and on the Go device in both its modes.
func everywhere(t *testing.T, test func(t *testing.T, q *runtime.Queue)) {
	t.Helper()
	devices := rig.Devices(t)
	goDevice := devices[len(devices)-1]
	rig.On(t, []*runtime.Device{devices[0], goDevice}, test)
	t.Run("serial", func(t *testing.T) {
		t.Setenv("GOKERNEL_SERIAL", "1")
		test(t, rig.Open(t, goDevice))
	})
}

func TestItemKnowsItsPlace(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		out := make([]place, 6*4*10)
		launchLocate(q, runtime.Range(6, 4, 10).Group(3, 1, 2), out)
		rig.Wait(t, q)
		rig.Equal(t, out, rig.Fill(len(out), func(i int) place {
			x, y, z := i%6, i/6%4, i/24
			dim := func(x, y, z int) kernel.Dim { return kernel.Dim{X: x, Y: y, Z: z} }
			return place{dim(x, y, z), dim(6, 4, 10), dim(x%3, 0, z%2), dim(x/3, y, z/2), dim(3, 1, 2), dim(2, 4, 5)}
		}))
	})
}

func TestDefaultGroupIsTheSameEverywhere(t *testing.T) {
	got := devicetest.Compare(t, func(q *runtime.Queue) []place {
		out := make([]place, 60*34)
		launchLocate(q, runtime.Range(60, 34), out)
		return out
	})
	if want := (kernel.Dim{X: 15, Y: 17, Z: 1}); got[0].groupSize != want {
		t.Errorf("got %v, want %v", got[0].groupSize, want)
	}
}

func TestGroupFunctionsLeaveOutReturnedItems(t *testing.T) {
	const group, rounds = 100, 3
	r := rand.New(rand.NewPCG(1, 2))
	values := rig.Fill(4*group, func(int) int32 { return r.Int32N(9) - 3 })
	for i := range 40 {
		values[group+i] = 1 // a whole block leaves after the first round
	}
	want := make([]folds, len(values))
	for round := range int32(rounds) {
		running := func(s []int32) []int32 {
			return slices.DeleteFunc(slices.Clone(s), func(v int32) bool { return v >= 0 && v <= round })
		}
		sum := func(s []int32) (total int32) {
			for _, v := range s {
				total += v
			}
			return total
		}
		for i := range values {
			first := i / group * group
			if all := running(values[first : first+group]); len(running(values[i:i+1])) == 1 {
				want[i] = folds{sum(all), slices.Min(all), slices.Max(all), sum(running(values[first : i+1]))}
			}
		}
	}
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		out := make([]folds, len(values))
		launchFold(q, runtime.Range(len(values)).Group(group), values, rounds, out)
		rig.Wait(t, q)
		rig.Equal(t, out, want)
	})
}

func TestFloatSumHasTheSameBitsEverywhere(t *testing.T) {
	got := devicetest.Compare(t, func(q *runtime.Queue) []float32 {
		s := rig.Fill(512, func(i int) float32 { return 1 / float32(i+1) })
		copy(s[256:], slices.Repeat([]float32{float32(math.Copysign(0, -1))}, 256))
		launchSumFloats(q, runtime.Range(len(s)), s)
		return s
	})
	if math.Abs(float64(got[0])-6.12434) > 1e-4 || got[256] != 0 || !math.Signbit(float64(got[256])) {
		t.Errorf("got %v and %v", got[0], got[256])
	}
}

func TestBroadcast(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		s := []int32{10, 20, 30, 40, 50, 60}
		launchBroadcast(q, runtime.Range(6).Group(3), s, 1)
		rig.Wait(t, q)
		rig.Equal(t, s, []int32{22, 23, 24, 52, 53, 54})
		launchBroadcast(q, runtime.Range(6).Group(3), s, 2)
		rig.WantFault(t, q, "kernel.GroupBroadcast: the group has no running item of that number")
	})
}

func TestLocalIsOnePerGroupAndChainOfCalls(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		out := make([][3]int32, 64)
		launchLocals(q, runtime.Range(64).Group(4), out, 1)
		rig.Wait(t, q)
		rig.Equal(t, out, slices.Repeat([][3]int32{{3, 30, 300}}, 64))
		launchLocals(q, runtime.Range(64).Group(4), out, -1)
		rig.WantFault(t, q, "makeslice: len out of range")
		for _, spare := range []int{1 << 28, math.MaxInt} {
			launchLocals(q, runtime.Range(64).Group(4), out, spare)
			rig.WantError(t, q.Wait(t.Context()), "kernel locals", "limit")
		}
	})
}

func TestBarriersNeverHang(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		grid, s := runtime.Range(8).Group(4), []int32{0, 0, 0, 0, 5, 5, 5, 5}
		launchDiverge(q, grid, s)
		rig.Wait(t, q)
		rig.Equal(t, s, []int32{1, 1, 1, 1, 2, 2, 2, 2})
		launchDiverge(q, grid, s[1:])
		rig.WantFault(t, q, "index out of range [7] with length 7")
		launchDiverge(q, grid, []int32{0, 0, 0, 0, 5, 0, 5, 5})
		rig.WantFault(t, q, "items of a group wait at different barriers")
	})
}

func TestLargeFramesRunOrGiveTheLimit(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		s := make([]int32, 1024)
		launchHoard(q, runtime.Range(len(s)), s)
		rig.Wait(t, q)
		rig.Equal(t, s[:5], []int32{7, 0, 0, 0, 7})
		if q.Device().Kind() == runtime.CPU {
			launchHoard(q, runtime.Range(len(s)).Group(1024), s)
			rig.WantError(t, q.Wait(t.Context()), "private memory", "whose limit is")
		}
	})
}

func TestAtomicsUnderContention(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		const n = 10000
		e, sums := &extremes{uLeast: 5}, make([]float32, n)
		launchContend(q, runtime.Range(n), e, sums)
		rig.Wait(t, q)
		if want := (extremes{-n / 2, n/2 - 1, 0, math.MaxUint32, -n / 2 << 32, n << 32, n, n / 2}); *e != want {
			t.Errorf("got %+v, want %+v", *e, want)
		}
		slices.Sort(sums)
		rig.Equal(t, sums, rig.Fill(n, func(i int) float32 { return float32(i + 1) }))
	})
}

func TestAtomicsReturnTheOldValueAndEndOnNaN(t *testing.T) {
	v, nan := int64(5), float32(math.NaN())
	rig.Equal(t, []int64{kernel.AtomicMin(&v, -2), kernel.AtomicMax(&v, 6), kernel.AtomicXor(&v, 3), v}, []int64{5, -2, 6, 5})
	if sum := kernel.AtomicAdd(&nan, 1); !math.IsNaN(float64(sum)) {
		t.Errorf("got %v", sum)
	}
}

// These run as users' kernels do, with PoCL compiling anew for each size of group.
func TestBarriersUnderBranches(t *testing.T) {
	in := [32]int(rig.Fill(32, func(i int) int { return i * 5 % 13 }))
	for _, c := range []struct {
		name   string
		group  int
		launch func(*runtime.Queue, runtime.Grid, []int, *[32]int)
	}{
		{"one item", 1, launchBarriersInBranches},
		{"two items", 2, launchBarriersInBranches},
		{"fallthrough", 4, launchBarriersAfterFallthrough},
		{"some cases", 4, launchBarriersInSomeCases},
	} {
		t.Run(c.name, func(t *testing.T) {
			devicetest.Compare(t, func(q *runtime.Queue) []int {
				out := make([]int, 128)
				c.launch(q, runtime.Range(len(out)).Group(c.group), out, &in)
				return out
			})
		})
	}
}
