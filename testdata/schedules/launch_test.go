package schedules

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// A witness is a queue that says which variant ran.
type witness struct {
	*runtime.Queue
	t   *testing.T
	ran []string
}

// watch opens a queue that takes the preferred variant wherever it is right, or with none the one that pays.
func watch(t *testing.T, preferred string) *witness {
	t.Setenv("GOKERNEL_VARIANT", preferred)
	w := &witness{t: t}
	q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			w.ran = append(w.ran, e.Variant)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := q.Close(); err != nil {
			t.Error(err)
		}
	})
	w.Queue = q
	return w
}

// took waits for a launch, and fails unless it ran as that variant. The word "fault" stands for a fault.
func (w *witness) took(want, when string) {
	w.t.Helper()
	w.ran = nil
	err := w.Wait(w.t.Context())
	if _, ok := errors.AsType[*runtime.Fault](err); ok {
		w.ran = []string{"fault"}
	} else if err != nil {
		w.t.Fatal(err)
	}
	if got := slices.Compact(w.ran); !slices.Equal(got, []string{want}) {
		w.t.Errorf("%s: got %q, want %s", when, got, want)
	}
}

func counting(n int) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

func TestEdgesOfALength(t *testing.T) {
	w := watch(t, "")
	for _, c := range []struct {
		out, in, from int
		want, when    string
	}{
		{8, 11, 3, "fast", "both slices are just long enough"},
		{8, 8, 0, "fast", "the first index is 0"},
		{7, 11, 3, "fault", "the output is one short"},
		{8, 10, 3, "fault", "the input is one short"},
		{8, 11, -1, "fault", "the first index is -1"},
		{8, 11, 1 << 32, "fault", "the index is in range only in 32 bits"},
	} {
		launchShift(w.Queue, runtime.Range(8), make([]int32, c.out), make([]int32, c.in), c.from)
		w.took(c.want, c.when)
	}
}

func TestEdgesOf32Bits(t *testing.T) {
	w := watch(t, "")
	for from, want := range map[int]string{
		math.MaxInt32 - 7: "fast", math.MaxInt32 - 6: "general", math.MinInt32: "fast", math.MinInt32 - 1: "general",
		math.MaxInt64 - 3: "general",
	} {
		out := make([]int32, 8)
		launchWindow(w.Queue, runtime.Range(8), out, counting(8), from, from)
		if w.took(want, "a sum near 2³¹"); !slices.Equal(out, counting(8)) {
			t.Errorf("from %d: got %v", from, out)
		}
	}
}

// The guard knows only that the index is a byte, so a short table takes a variant that checks it.
func TestTablesThatBytesIndex(t *testing.T) {
	w := watch(t, "")
	for size, want := range map[int]string{256: "fast", 255: "fast", 'x' + 1: "fast", 'x': "fault"} {
		launchWeigh(w.Queue, runtime.Range(1), make([]float32, 1), []string{"text"}, make([]float32, size))
		w.took(want, "a table for bytes")
	}
}

func TestWhereFusedIsRight(t *testing.T) {
	w, out := watch(t, "fused"), make([]int32, 9)
	launchWindow(w.Queue, runtime.Range(9), out, counting(9), 0, 0)
	w.took("fused", "every item has an element")
	launchWindow(w.Queue, runtime.Range(10), out, counting(9), 0, 0)
	w.took("fast", "an item is past the end")
	launchWindow(w.Queue, runtime.Range(9), out, out, 0, 0)
	w.took("fast", "it works in place")
}

func TestWhereFusedPays(t *testing.T) {
	w := watch(t, "")
	units := w.Device().Info().ComputeUnits
	// A thread has 4 × 4 items, and each compute unit needs 256 threads.
	for height, want := range map[int]string{64 * units: "fused", 64*units - 4: "fast"} {
		const width, n = 64, 2
		launchProduct(w.Queue, runtime.Range(width, height), make([]float32, width*height), make([]float32, height*n), make([]float32, n*width), n)
		w.took(want, "a product")
	}
	// A thread has 4 items, and each compute unit of a GPU needs 2048 threads.
	for items, want := range map[int]string{4 * 2048 * units: "fused", 4*2048*units - 4: "fast"} {
		if w.Device().Kind() == runtime.CPU {
			want = "fast"
		}
		launchShift(w.Queue, runtime.Range(items), make([]int32, items), make([]int32, items), 0)
		w.took(want, "a stream")
	}
}

func TestSpansThatJustFit(t *testing.T) {
	w := watch(t, "fast")
	for weights, want := range map[int]string{10: "fast", 9: "fault"} {
		launchSpans(w.Queue, runtime.Range(30), make([]int32, 30), counting(300), counting(weights), 7)
		w.took(want, "a weight for each row")
	}
}
