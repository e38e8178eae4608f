package corpus

import (
	"errors"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestVariableAsTwoTypes(t *testing.T) {
	q, out := open(t), make([]float64, 2)
	launchReadsVariableAsTwoTypes(q, runtime.Range(1), out)
	wait(t, q)
	if want := []float64{1.5, float64(math.Float32bits(1.5))}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestStringsInCopiesThatOutliveIterations(t *testing.T) {
	q, out := open(t), make([]byte, 5)
	launchNamesBulkyLinks(q, runtime.Range(1), bulkyLink{}, out)
	wait(t, q)
	if string(out) != "edcba" {
		t.Errorf("got %s, want edcba", out)
	}
}

func TestAtomicSeenAsAnotherType(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "combined")
	q, out := open(t), make([]uint32, 3)
	launchReadsBinsAsUnsigned(q, runtime.Range(3), make([]int32, 3), []int32{2, 0, 1}, out)
	wait(t, q)
	if want := []uint32{5, 5, 5}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}

func TestOverlapsInKeptMemory(t *testing.T) {
	q, one := open(t), runtime.Range(1)
	halfway := func(what string, row []int32) {
		t.Helper()
		if wait(t, q); row[0] != 5 {
			t.Errorf("%s: got %d, want 5", what, row[0])
		}
	}
	for _, length := range []int{1, 1000} {
		row := slices.Repeat([]int32{10}, length)
		pairs := []countdown{{row, row}}
		runtime.Keep(q, pairs)
		launchCountsDownPairs(q, one, pairs)
		runtime.Get(q, pairs)
		halfway("a row that two links share", row)
	}
	for what, launch := range map[string]func([][]int32){
		"rows that are passed twice": func(rows [][]int32) { launchCountsDownRows(q, one, rows, rows) },
		"rows, and one of them":      func(rows [][]int32) { launchCountsDownToRow(q, one, rows, rows[0]) },
	} {
		rows := [][]int32{{10}}
		runtime.Keep(q, rows)
		launch(rows)
		runtime.Get(q, rows)
		halfway(what, rows[0])
	}
}

func TestSentinelsInKeptMemory(t *testing.T) {
	q, own := open(t), errors.New("own")
	these, those := []error{io.EOF, own, own}, []error{io.EOF, own, errors.New("own")}
	for _, kept := range [][]error{these, those} {
		out := make([][2]bool, len(these))
		runtime.Keep(q, kept)
		launchComparesErrors(q, runtime.Range(len(out)), these, those, out)
		wait(t, q)
		if want := [][2]bool{{true, true}, {true, false}, {false, false}}; !slices.Equal(out, want) {
			t.Errorf("got %v, want %v", out, want)
		}
	}
}

func TestSteeringByEmptyString(t *testing.T) {
	q, out := open(t), make([]int, 5)
	launchSteersByEmptyString(q, runtime.Range(len(out)), "kernel", out)
	wait(t, q)
	if want := []int{1, 2, 3, 5, 8}; !slices.Equal(out, want) {
		t.Errorf("got %v, want %v", out, want)
	}
}
