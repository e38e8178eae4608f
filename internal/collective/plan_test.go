package collective_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/runtime"
)

// eachPlan runs a test with the device's own plan, and with groups whose size is no power of two.
func eachPlan(t *testing.T, test func(t *testing.T, q *runtime.Queue, lengths []int)) {
	for _, items := range []int32{0, 12} {
		t.Run(fmt.Sprint("items=", items), func(t *testing.T) {
			q, err := runtime.Open()
			if err != nil {
				t.Fatal(err)
			}
			collective.TestItems.Store(items)
			defer collective.TestItems.Store(0)
			test(t, q, []int{0, 1, 7, 8, 9, 257, 4096, 4097, 32768, 65537})
			if err := q.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOrderIsKept(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, lengths []int) {
		for _, n := range lengths {
			src, want, total := make([]affine, n), make([]affine, n), affine{1, 0}
			for i := range src {
				src[i] = affine{uint32(2*i + 3), uint32(i + 1)}
				total = compose(total, src[i])
				want[i] = total
			}
			got, dst := new(affine), make([]affine, n)
			launchCompose(q, got, src, affine{1, 0})
			launchComposeAll(q, dst, src)
			launchComposeAll(q, src, src)
			if err := q.Wait(t.Context()); err != nil {
				t.Fatal(err)
			}
			if *got != total || !slices.Equal(dst, want) || !slices.Equal(src, want) {
				t.Errorf("length %d: reduced to %v, want %v; scan right: %t, and in place: %t",
					n, *got, total, slices.Equal(dst, want), slices.Equal(src, want))
			}
		}
	})
}

func stretches(n int) []stretch {
	s := make([]stretch, n)
	for i := range s {
		s[i] = stretch{true, i, i + 1, [5]int{4: 2}}
	}
	return s
}

func TestOperatorSeesOnlyNeighbours(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, lengths []int) {
		for _, n := range lengths {
			s := stretches(n)
			launchJoin(q, s, s)
			if err := q.Wait(t.Context()); err != nil {
				t.Fatal(n, err)
			}
			for i, got := range s {
				if want := (stretch{true, 0, i + 1, [5]int{4: 2 * (i + 1)}}); got != want {
					t.Fatalf("length %d: element %d is %v, want %v", n, i, got, want)
				}
			}
		}

		s := stretches(300)
		s[200].valid = false
		launchJoin(q, s, s)
		fault, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
		if !ok || fault.Kernel != "join" || fault.Message != "not neighbours" || !strings.HasSuffix(fault.File, "operators_test.go") {
			t.Errorf("got %#v, want join's panic", fault)
		}
	})
}

func TestArguments(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, _ []int) {
		maps, dst := []affine{{1, 2}, {3, 4}, {5, 6}}, make([]float32, 3)
		for words, call := range map[string]func(){
			"scaled: dst has length 3, but src has length 1":     func() { launchScaled(q, dst, []int16{1}, 2) },
			"compose: out is nil":                                func() { launchCompose(q, nil, maps, affine{1, 0}) },
			"composeAll: dst has length 1, but src has length 2": func() { launchComposeAll(q, maps[:1], maps[1:]) },
			"composeAll: dst overlaps src in part":               func() { launchComposeAll(q, maps[1:], maps[:2]) },
		} {
			call()
			if err := q.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("got error %v, want %q", err, words)
			}
		}
		if !slices.Equal(maps, []affine{{1, 2}, {3, 4}, {5, 6}}) || slices.Max(dst) != 0 {
			t.Errorf("a refused call left %v and %v", maps, dst)
		}
		launchScaled(q, dst, []int16{-2, 0, 5}, 0.5)
		if err := q.Wait(t.Context()); err != nil || !slices.Equal(dst, []float32{-1, 0, 2.5}) {
			t.Errorf("got %v and error %v", dst, err)
		}
	})
}

func TestCompileNeedsNoArguments(t *testing.T) {
	d, err := runtime.Pick()
	if err != nil {
		t.Fatal(err)
	}
	infos, err := d.Compile(t.Context(), func(q *runtime.Queue) {
		launchCompose(q, nil, nil, affine{})
		launchComposeAll(q, nil, nil)
	})
	general := slices.DeleteFunc(infos, func(k runtime.KernelInfo) bool { return k.Variant != "general" })
	if err != nil || len(general) != 3 { // a scan also reduces
		t.Errorf("got %+v, %v", general, err)
	}
}

func TestLargeElements(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, _ []int) {
		src, want, total := make([]tally, 4200), make([]tally, 4200), tally{}
		for i := range src {
			src[i][i%100] = int32(i)
			total = merge(total, src[i])
			want[i] = total
		}
		launchMerge(q, src, src)
		if err := q.Wait(t.Context()); err != nil || !slices.Equal(src, want) {
			t.Errorf("the last element is %v, and the error %v", src[len(src)-1], err)
		}
	})
}
