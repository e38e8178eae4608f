package corpus

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// A tensorSize is a range, a loop's length, a row's pitch, and the elements that are skipped before the first row.
type tensorSize struct{ x, y, depth, pitch, skip int }

// data has floats that are small whole numbers, so that no order of a sum rounds.
func (s tensorSize) data() tensorData {
	r, d := rand.New(rand.NewPCG(1, 2)), tensorData{depth: s.depth, pitch: s.pitch, width: s.x}
	for range (max(s.x, s.y, s.depth, 16)+2)*s.pitch + s.skip {
		d.signed, d.unsigned = append(d.signed, int8(r.Uint32())), append(d.unsigned, uint8(r.Uint32()))
		d.halves, d.brains = append(d.halves, kernel.ToFloat16(float32(r.IntN(15)-7))), append(d.brains, kernel.ToBFloat16(float32(r.IntN(15)-7)))
		d.words, d.picks = append(d.words, kernel.ToBFloat16(float32(r.IntN(15)-7)).Bits()), append(d.picks, uint8(1+r.IntN(200)))
	}
	for i := range s.x * s.y {
		d.out, d.results = append(d.out, -1), append(d.results, float32(i%9))
	}
	return d
}

// run keeps the operands, so that what is skipped leaves them misaligned.
func (s tensorSize) run(t *testing.T, q *runtime.Queue, d tensorData, launch tensorLauncher) string {
	unsigned, halves, words := runtime.Keep(q, d.unsigned), runtime.Keep(q, d.halves), runtime.Keep(q, d.words)
	d.unsigned, d.halves, d.words = d.unsigned[s.skip:], d.halves[s.skip:], d.words[s.skip:]
	launch(q, runtime.Range(s.x, s.y), d)
	fault := outcome(q)
	if err := runtime.Release(unsigned, halves, words); err != nil {
		t.Fatal(err)
	}
	return fault
}

type tensorLauncher = func(*runtime.Queue, runtime.Grid, tensorData)

func (s tensorSize) compare(t *testing.T, q *runtime.Queue, launch tensorLauncher) {
	got, want := s.data(), s.data()
	if fault := s.run(t, q, got, launch) + s.run(t, goQueue(t), want, launch); fault != "" {
		t.Fatalf("%+v: %s", s, fault)
	}
	for i := range want.out {
		if got.out[i] != want.out[i] || got.results[i] != want.results[i] {
			t.Fatalf("%+v: element %d is %d and %v, want %d and %v", s, i, got.out[i], got.results[i], want.out[i], want.results[i])
		}
	}
}

func forcedTensor(t *testing.T, kernel string) *runtime.Queue {
	q := forced(t, "tensor", kernel)
	switch d := q.Device(); {
	case d.Info().LocalMemory < 40<<10:
		t.Skip("the device has no room for the tiles")
	case d.Kind() == runtime.CPU && kernel != "pickedByteRows" && kernel != "scatteredBytes":
		t.Skip("a CPU's driver takes seconds to build each; the interpreter and GPUs run them all")
	}
	return q
}

func TestTensorCores(t *testing.T) {
	sizes := []tensorSize{
		{16, 16, 261, 272, 0}, // aligned runs, and a last chunk that is not whole
		{144, 3, 128, 272, 0}, // one operand may have no whole runs
		{5, 131, 133, 277, 0},
		{32, 16, 130, 272, 4},
		{3, 3, 1, 16, 0},
		{129, 128, 3, 144, 0},
	}
	for name, launch := range map[string]tensorLauncher{
		"brainRows": launchBrainRows, "turnedHalfColumns": launchTurnedHalfColumns,
		"pickedByteRows": launchPickedByteRows, "mixedByteColumns": launchMixedByteColumns, "scatteredBytes": launchScatteredBytes,
		"flatBrainProduct": func(q *runtime.Queue, _ runtime.Grid, d tensorData) {
			launchFlatBrainProduct(q, runtime.Range(len(d.results)), d)
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := forcedTensor(t, name)
			for _, size := range sizes {
				// A flat range has too few teams for a long, thin plane.
				if name != "flatBrainProduct" || size.x+size.y < 100 || size.y == 128 {
					size.compare(t, q, launch)
				}
			}
		})
	}
}

func TestFaultAfterTensorCores(t *testing.T) {
	size := tensorSize{19, 1, 20, 32, 0}
	d := size.data()
	d.picks[17] = 0
	got, want := size.run(t, forcedTensor(t, "pickedByteRows"), d, launchPickedByteRows), size.run(t, goQueue(t), d, launchPickedByteRows)
	if got != want || want == "" {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProductsThatTensorCoresWouldChange(t *testing.T) {
	for name, launch := range map[string]tensorLauncher{
		"orderedBrainRows": launchOrderedBrainRows, "halvesByBrains": launchHalvesByBrains, "wrappedByteRows": launchWrappedByteRows,
	} {
		if slices.Contains(variantsOf(t, name), "tensor") {
			t.Errorf("%s has a tensor variant", name)
		}
		if name == "halvesByBrains" {
			tensorSize{19, 3, 18, 21, 0}.compare(t, forced(t, "tiled", name), launch)
		}
	}
}
