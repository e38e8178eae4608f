package kernel_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// floatExtremes uses no result, so a GPU combines its atomics: in a table for least, and in registers for most.
//
//gokernel:kernel types=float32,float64
func floatExtremes[F float32 | float64](it kernel.Item, least []F, most *F, s []F, bins []uint8) {
	kernel.AtomicMin(&least[bins[it.X()]], s[it.X()])
	kernel.AtomicMax(most, s[it.X()])
}

// floatPairs gives the old value and the new one, in an argument and in the item's own memory.
//
//gokernel:kernel types=float32,float64
func floatPairs[F float32 | float64](it kernel.Item, rows [][4]F) {
	row := &rows[it.X()]
	own, v := row[0], row[1]
	row[1] = kernel.AtomicMin(&row[0], v)
	row[2] = kernel.AtomicMax(&own, v)
	row[3] = own
}

func TestAtomicExtremesOfFloats(t *testing.T) {
	for _, variant := range []string{"general", "combined"} {
		t.Setenv("GOKERNEL_VARIANT", variant)
		everywhere(t, func(t *testing.T, q *runtime.Queue) {
			checkFloatExtremes[float32](t, q)
			if q.Device().Info().Atomics64 {
				checkFloatExtremes[float64](t, q)
				return
			}
			launchFloatPairs(q, runtime.Range(1), make([][4]float64, 1))
			rig.WantError(t, q.Wait(t.Context()), "64-bit atomics")
		})
	}
}

func checkFloatExtremes[F float32 | float64](t *testing.T, q *runtime.Queue) {
	special := []F{F(math.Inf(-1)), -2, F(math.Copysign(0, -1)), 0, 1e-45, 3, F(math.Inf(1)), F(math.NaN()), F(-math.NaN())}
	var rows, want [][4]F
	for _, a := range special {
		for _, b := range special {
			rows, want = append(rows, [4]F{a, b}), append(want, [4]F{min(a, b), a, a, max(a, b)})
		}
	}
	launchFloatPairs(q, runtime.Range(len(rows)), rows)
	rig.Wait(t, q)
	rig.Equal(t, []string{fmt.Sprint(rows)}, []string{fmt.Sprint(want)}) // text tells -0 from 0, and no NaN from another

	const n = 3000
	for count := 1; count <= len(special); count++ {
		s := rig.Fill(n, func(i int) F { return special[i*7/5%count] })
		bins := rig.Fill(n, func(i int) uint8 { return uint8(i * 7 / 5 % count / 2) })
		least, most := slices.Repeat([]F{100}, 256), special[0]
		want := slices.Clone(least)
		for i, x := range s {
			want[bins[i]] = min(want[bins[i]], x)
		}
		launchFloatExtremes(q, runtime.Range(n), least, &most, s, bins)
		rig.Wait(t, q)
		rig.Equal(t, []string{fmt.Sprint(least, most)}, []string{fmt.Sprint(want, slices.Max(s))})
	}
}
