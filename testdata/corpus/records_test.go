package corpus

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/runtime"
)

// A layout is a range, the width that the kernel is told, and how many elements each slice needs.
type layout struct {
	grid           runtime.Grid
	width, out, in int
}

// randomRecords returns elements of any bits, which must hold only integers.
func randomRecords[T any](n int) []T {
	s := make([]T, n)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), n*int(unsafe.Sizeof(s[0])))
	for i, x := range randomInts[int32](len(bytes)) {
		bytes[i] = byte(x)
	}
	return s
}

// runsAs compares a variant with Go, on slices that are just long enough, start anywhere, and lie among other elements.
func runsAs[O, I any](t *testing.T, variant, kernel string, launch func(*runtime.Queue, runtime.Grid, []O, []I, int), layouts ...layout) {
	t.Run(kernel, func(t *testing.T) {
		if !slices.Contains(variantsOf(t, kernel), variant) {
			t.Fatalf("it has no %s variant", variant)
		}
		t.Setenv("GOKERNEL_VARIANT", variant)
		q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
			if e.Kind == runtime.LaunchEvent && e.Device.Kind() != runtime.Go && e.Variant != variant {
				t.Errorf("a launch took the %s variant", e.Variant)
			}
		}))
		if err != nil {
			t.Fatal(err)
		}
		inGo := goQueue(t)
		for _, l := range layouts {
			for _, skip := range []int{0, 1} {
				got, in := randomRecords[O](l.out+2), randomRecords[I](l.in+2)
				want, keptOut, keptIn := slices.Clone(got), runtime.Keep(q, got), runtime.Keep(q, in)
				launch(q, l.grid, got[skip:][:l.out], in[skip:][:l.in], l.width)
				launch(inGo, l.grid, want[skip:][:l.out], in[skip:][:l.in], l.width)
				runtime.Get(q, got)
				wait(t, q)
				if wait(t, inGo); !reflect.DeepEqual(got, want) {
					t.Errorf("%+v, from element %d: the results differ from Go's", l, skip)
				}
				err = errors.Join(err, runtime.Release(keptOut, keptIn))
			}
		}
		if err := errors.Join(err, q.Close()); err != nil {
			t.Error(err)
		}
	})
}

func TestPackedRecords(t *testing.T) {
	var lines, rows, parts []layout
	for _, n := range []int{1, 128, 131} {
		lines = append(lines, layout{runtime.Range(n), 3, n, n})
		rows = append(rows, layout{runtime.Range(n, 2), n + 1, 3 * (2*n + 1), 3 * (2*n + 1)})
		parts = append(parts, layout{runtime.Range(n, 2), n, 3*n - 1, 2 * n})
	}
	runsAs(t, "packed", "driftMotes", launchDriftMotes, lines...)
	runsAs(t, "packed", "updateSomeEntries", launchUpdateSomeEntries, lines...)
	runsAs(t, "packed", "writeSomeFields", launchWriteSomeFields, lines...)
	runsAs(t, "packed", "writeEitherField", launchWriteEitherField, lines...)
	runsAs(t, "packed", "rotateTriples", launchRotateTriples, rows...)
	runsAs(t, "packed", "interleaveRows", launchInterleaveRows, parts...)
	runsAs(t, "packed", "shuffleBytes", launchShuffleBytes, lines...)
	runsAs(t, "packed", "sumLongRecords", launchSumLongRecords, lines...)
}

func TestPackedFaultKeepsItsLineAndItem(t *testing.T) {
	if t.Setenv("GOKERNEL_VARIANT", "packed"); !slices.Contains(variantsOf(t, "lookUpMasses"), "packed") {
		t.Fatal("it has no packed variant")
	}
	var faults []string
	for _, q := range []*runtime.Queue{open(t), goQueue(t)} {
		motes := make([]mote, 200)
		motes[133].mass = 5
		launchLookUpMasses(q, runtime.Range(len(motes)), motes, make([]int32, 5), 0)
		f, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
		if !ok {
			t.Fatal("there was no fault")
		}
		faults = append(faults, f.Error())
	}
	if faults[0] != faults[1] {
		t.Errorf("got %q, want %q", faults[0], faults[1])
	}
}
