package corpus

import (
	"math"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// crates returns values of which some are deeply equal, and some differ in one place.
func crates() []crate {
	full := func() crate {
		p := crate{
			stamp: stamp{7, -3}, Label: "né", Weight: 1.5, Phase: 2i, Open: true, Code: [3]byte{1, 2, 3}, Parts: []int32{-1, 5},
			Notes: map[string]int{"": 1, "b": 2}, Extra: []any{"x", true, nil}, route: []byte("ab"),
		}
		p.Next = &crate{Label: "next"}
		return p
	}
	all := []crate{{}, {Weight: float32(math.Copysign(0, -1))}, {Parts: []int32{}}, full(), full(), full(), full(), full(), full()}
	all[5].secret++
	all[6].Notes["b"]++
	all[7].Next.route = []byte{}
	all[8].Extra = []any{"x", false, nil}
	return all
}

func TestReflectionReads(t *testing.T) {
	beside(t, func(q *runtime.Queue) []uint64 {
		out := make([]uint64, 3*len(crates()))
		launchSurveysCrates(q, runtime.Range(len(out)), crates(), out)
		return out
	})
}

func TestReflectionSets(t *testing.T) {
	beside(t, func(q *runtime.Queue) []crate {
		all := crates()
		launchSetsCrates(q, runtime.Range(len(all)), all, 70_001)
		return all
	})
	for how, want := range []string{
		"reflect.Value.SetInt using value obtained using unexported field", "reflect.Value.SetUint using unaddressable value",
		"value of type int is not assignable to type uint16", "cannot return value obtained from unexported field",
		"Field index out of range", "call of reflect.Value.Index on struct Value", "call of reflect.Value.Type on zero Value",
	} {
		for _, q := range []*runtime.Queue{open(t), goQueue(t)} {
			launchMisusesReflection(q, runtime.Range(1), how, new(stamp))
			if err := q.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestDeepEqual(t *testing.T) {
	beside(t, func(q *runtime.Queue) []bool {
		all := crates()
		for _, length := range []int{1, 2} { // cycles that spell the same
			ring := make([]crate, length)
			for i := range ring {
				ring[i].Next = &ring[(i+1)%length]
			}
			all = append(all, ring[0])
		}
		out := make([]bool, 2*len(all)*len(all))
		launchComparesDeeply(q, runtime.Range(len(out)/2), all, out)
		return out
	})
	beside(t, func(q *runtime.Queue) []bool {
		out := make([]bool, 3)
		launchComparesForks(q, runtime.Range(len(out)), out)
		return out
	})
}

func TestBinaryStructs(t *testing.T) {
	beside(t, func(q *runtime.Queue) []any {
		wire, out, sizes := make([][17]byte, 6), make([]frameHeader, 6), make([]int, 6)
		for i := range wire {
			copy(wire[i][:], "the quick brown fox jumps"[i:])
		}
		launchEncodesStructs(q, runtime.Range(len(out)), wire, out, sizes)
		return []any{wire, out, sizes}
	})
}
