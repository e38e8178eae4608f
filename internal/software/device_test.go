package software_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/operands"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

var count = flag.Int("operands", 50_000, "how many random operands each operation gets")

// The tests whose names start with TestDevice hold on any OpenCL device. This runs them on smaller ones.
func TestUnderMasks(t *testing.T) {
	for _, mask := range []string{"m1", "irisxe"} {
		t.Run(mask, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestDevice", fmt.Sprint("-operands=", *count))
			cmd.Env = append(os.Environ(), cl.MaskVariable+"="+mask, "GOKERNEL_PROFILE=1")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, regexp.MustCompile(`(?m)^(event|build|upload|launch|download|in software).*\n`).ReplaceAll(out, nil))
			}
			rig.WantError(t, errors.New(string(out)), "in software: kernel sine: ", place(t, "math.Sin(")+": float64; use kernel.Sin on float32\n")
			if got := strings.Contains(string(out), "exact float32 division; use fastmath"); got != (mask == "irisxe") {
				t.Errorf("the profile shows a division in software: %t", got)
			}
		})
	}
}

// place returns the line of the kernels that has some text.
func place(t *testing.T, text string) string {
	t.Helper()
	source, err := os.ReadFile("kernels_test.go")
	before, _, found := strings.Cut(string(source), text)
	if !found {
		t.Fatalf("no %s in the kernels: %v", text, err)
	}
	return fmt.Sprint("kernels_test.go:", strings.Count(before, "\n")+1)
}

func open(t *testing.T, options ...runtime.Option) *runtime.Queue {
	t.Helper()
	d, err := runtime.Pick(runtime.Require(runtime.GPU, runtime.Accelerator, runtime.CPU))
	if err != nil {
		t.Fatal(err)
	}
	return rig.Open(t, d, options...)
}

func beside[T operands.Float](t *testing.T, inGo func(pair[T]) [24]T, launch func(*runtime.Queue, [][24]T, []pair[T])) {
	const batch = 1 << 18
	q, got := open(t), make([][24]T, batch)
	var pairs []pair[T]
	flush := func() {
		launch(q, got[:len(pairs)], pairs)
		rig.Wait(t, q)
		for i, p := range pairs {
			for j, want := range inGo(p) {
				if !operands.Same(got[i][j], want) {
					t.Fatalf("result %d for %x: got %x, want %x", j, p, got[i][j], want)
				}
			}
		}
		pairs = pairs[:0]
	}
	for x, y := range operands.Pairs[T](*count) {
		if pairs = append(pairs, pair[T]{x, y}); len(pairs) == batch {
			flush()
		}
	}
	flush()
}

func TestDeviceFloat64(t *testing.T) { beside(t, doubles, launchDoubles) }
func TestDeviceFloat32(t *testing.T) { beside(t, singles, launchSingles) }

func TestDeviceNarrowsUnderFastMath(t *testing.T) {
	q, xs := open(t), rig.Fill(100, func(i int) float32 { return float32(i+1) / 16 })
	got, sums, sines := make([][8]float32, len(xs)), make([]float32, len(xs)), make([]float32, len(xs))
	launchRough(q, got, xs)
	launchWideSum(q, sums, xs)
	launchSine(q, sines, xs)
	rig.Wait(t, q)
	for i, x := range xs {
		want := rough(x)
		if !slices.EqualFunc(append(got[i][:], sums[i], sines[i]), append(want[:], wideSum(x), sine(x)), func(a, b float32) bool {
			return math.Abs(float64(a-b)) <= 1e-3*max(1, math.Abs(float64(b))) // Intel's native_exp has about 12 bits
		}) {
			t.Fatalf("for %v: got %v, %v and %v, want %v, %v and %v", x, got[i], sums[i], sines[i], want, wideSum(x), sine(x))
		}
	}
}

func TestFloat32StaysFloat32(t *testing.T) {
	file := generated(t)
	for key, want := range map[string][]format.Need{
		"k_singles_foreach": {format.ExactDivision}, "k_random_foreach": nil, "k_rough_foreach": nil, "k_wideSum_foreach": {format.Float64},
	} {
		if k, err := file.Kernel(key); err != nil {
			t.Error(err)
		} else if !slices.Equal(k.Needs, want) {
			t.Errorf("%s needs %q, want %q: %v", key, k.Needs, want, k.Software)
		}
	}
}

// Most of these carry, and half are negative.
var values = rig.Fill(1<<14, func(i int) int64 { return int64(i) * 0x1e3779b97f4a7c15 >> (i % 40) })

func TestDeviceAddsWideAtomics(t *testing.T) {
	q, start := open(t), totals{tickets: 5 << 32}
	got, want, byGroup, tickets := start, start, int64(0), make([]int64, len(values))
	var apart, next int64
	launchTotalApart(q, runtime.Range(len(values)), values, &apart, &next, tickets)
	launchTotal(q, runtime.Range(len(values)), values, &got, tickets)
	launchTotalByGroup(q, runtime.Range(len(values)), values, &byGroup)
	rig.Wait(t, q)
	for _, v := range values {
		want = totals{want.sum + v, want.any | 1<<(v&62), want.parity ^ uint64(v), want.tickets + 1}
	}
	if got != want || byGroup != want.sum || apart != want.sum {
		t.Errorf("got %v, %d and %d, want %v", got, byGroup, apart, want)
	}
	slices.Sort(tickets)
	rig.Equal(t, tickets, rig.Fill(len(values), func(i int) int64 { return start.tickets + 1 + int64(i) }))
}

// What software cannot do is an error with its line, and under Fallback goes to another device.
func TestDeviceRefusesWithTheLine(t *testing.T) {
	info := open(t).Device().Info()
	for _, c := range []struct {
		able        bool
		line, cause string
		right       func(*runtime.Queue) func() bool
	}{
		{info.Atomics64, "AddInt64(&t.tickets", "upper half", func(q *runtime.Queue) func() bool {
			sums, tickets := totals{tickets: 1<<32 - 9}, make([]int64, len(values))
			launchTotal(q, runtime.Range(len(values)), values, &sums, tickets)
			return func() bool { return slices.Min(tickets) == 1<<32-8 && slices.Max(tickets) == sums.tickets }
		}},
		{info.Atomics64, "AtomicMax(", "a 64-bit atomic max", func(q *runtime.Queue) func() bool {
			var most int64
			launchGreatest(q, runtime.Range(len(values)), values, &most)
			return func() bool { return most == slices.Max(values) }
		}},
		{info.Float64, "largerSize(x, 2)", "maxmag", func(q *runtime.Queue) func() bool {
			got := make([]float64, 2)
			launchLargest(q, got, []float64{1, -3})
			return func() bool { return slices.Equal(got, []float64{2, -3}) }
		}},
	} {
		q := open(t)
		right := c.right(q)
		if err := q.Wait(t.Context()); !c.able {
			rig.WantError(t, err, place(t, c.line)+":", c.cause)
		} else if err != nil || !right() {
			t.Errorf("%s: wrong, with error %v", c.line, err)
		}
		moved := false
		q = open(t, runtime.Fallback(func(_, _ *runtime.Device, _ error) { moved = true }))
		right = c.right(q)
		if rig.Wait(t, q); !right() || moved == c.able {
			t.Errorf("%s: under Fallback it is right: %t, and has moved: %t", c.line, right(), moved)
		}
	}
}
