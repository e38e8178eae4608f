package format2

import (
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/devicetest"
)

func check[T comparable](t *testing.T, want []T, launch func(*runtime.Queue) []T) {
	t.Helper()
	if got := devicetest.Compare(t, launch); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachVariant(t *testing.T) {
	for _, variant := range []string{"general", "fast", "fused"} {
		t.Setenv("GOKERNEL_VARIANT", variant)
		check(t, []float32{19, 22, 43, 50}, func(q *runtime.Queue) []float32 {
			c := make([]float32, 4)
			launchProduct(q, runtime.Range(2, 2), c, []float32{1, 2, 3, 4}, []float32{5, 6, 7, 8}, 2)
			return c
		})
	}
}

func TestNestedArgumentsAndTables(t *testing.T) {
	weight = 10
	var totals []*atomic.Int64
	check(t, []int32{50, -1, 20}, func(q *runtime.Queue) []int32 {
		x := &text{[]string{"größe!", "", "日本 1"}, make([]int32, 3)}
		totals = append(totals, new(atomic.Int64))
		x.launchCount(q, runtime.Range(3), totals[len(totals)-1])
		return x.letters
	})
	for _, total := range totals {
		if total.Load() != 7 {
			t.Errorf("counted %d letters, want 7", total.Load())
		}
	}
}

func TestGroupsAndDirectives(t *testing.T) {
	check(t, []int32{2, 3, 7, 10, 22}, func(q *runtime.Queue) []int32 {
		s := []int32{10, 20, 30, 40, 0}
		launchReverse(q, runtime.Range(4).Group(2), s[:4])
		launchDivide(q, s[:4], s[:4], 10)
		launchAdd(q, s[:4], s[:4])
		launchSum(q, &s[4], s[:4], 0)
		return s
	})
}

func TestFault(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	launchProduct(q, runtime.Range(1), make([]float64, 1), make([]float64, 2), make([]float64, 3), 3)
	err = q.Close()
	f, ok := errors.AsType[*runtime.Fault](err)
	if !ok || filepath.Base(f.File) != "kernels.go" || f.Line != 17 || f.Message != "index out of range [2] with length 2" {
		t.Errorf("got %v, want a fault on line 17", err)
	}
}
