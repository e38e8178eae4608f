package corpus

import (
	"fmt"
	"math"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestNarrowExtremes(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][4][4][4]int32 {
		in := append(randomInts[int64](60), 0, -1, 1<<16, -1<<16)
		out := make([][4][4][4]int32, len(in))
		launchNarrowExtremes(q, runtime.Range(len(in)), out, in, 5)
		return out
	})
}

func TestNearRotations(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][8]int64 {
		in := [][8]int64{{-4294967294, -1 << 63, -3, -77, -1, -2, -3, -4}, {1, 2, 3, 4, 5, 6, 7, 8}, [8]int64(randomInts[int64](8))}
		out := make([][8]int64, len(in))
		launchNearRotations(q, runtime.Range(len(in)), out, in)
		return out
	})
}

func TestNarrowNegations(t *testing.T) {
	beside(t, func(q *runtime.Queue) [][5]uint64 {
		var in [][6]int64
		for _, v := range []int64{-128, 128, -32768, 32768, 5, 0} {
			in = append(in, [6]int64{v, v, v, v, v, v})
		}
		out := make([][5]uint64, len(in))
		launchNarrowNegations(q, runtime.Range(len(in)), out, in)
		return out
	})
}

func TestNearMinima(t *testing.T) {
	beside(t, func(q *runtime.Queue) string {
		var singles [][3]float32
		var doubles [][3]float64
		for _, x := range []float64{math.Copysign(0, -1), 0, math.NaN(), -2, 3} {
			singles, doubles = append(singles, [3]float32{float32(x), float32(x), float32(x)}), append(doubles, [3]float64{x, x, x})
		}
		launchChooseFloats(q, runtime.Range(len(singles)), singles, doubles, 2)
		if err := q.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(singles, doubles) // which shows the sign of a zero
	})
}

func TestConvertedClamps(t *testing.T) {
	beside(t, func(q *runtime.Queue) string {
		var singles [][4]float32
		var doubles [][3]float64
		for _, x := range []float64{math.Copysign(0, -1), 0, math.NaN(), -2, 3} {
			s := float32(x)
			singles, doubles = append(singles, [4]float32{s, s, s, s}), append(doubles, [3]float64{x, x, x})
		}
		wide, narrow := make([][4]float64, len(singles)), make([][3]float32, len(singles))
		launchConvertedClamps(q, runtime.Range(len(singles)), wide, narrow, singles, doubles)
		if err := q.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(wide, narrow)
	})
}
