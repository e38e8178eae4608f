package collective_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

type reading struct {
	value float32
	place int32
}

// byValue is inconsistent if there are NaNs, as such functions often are.
//
//gokernel:sort
func byValue(a, b reading) int {
	switch {
	case a.value < b.value:
		return -1
	case a.value > b.value:
		return 1
	}
	return 0
}

type person struct {
	name string
	age  *int
}

//gokernel:sort
func byAge(a, b person) int { return cmp.Or(*b.age-*a.age, strings.Compare(a.name[:1], b.name[:1])) }

// byFirst has an instance that is sorted in place, and one that is too large for that.
//
//gokernel:sort types=[1]int8,[20]int32
func byFirst[T [1]int8 | [20]int32](a, b T) int { return cmp.Compare(first(a), first(b)) }

func first[T [1]int8 | [20]int32](x T) int {
	if small, ok := any(x).([1]int8); ok {
		return int(small[0])
	}
	return int(any(x).([20]int32)[0])
}

func checkSort[T comparable](t *testing.T, q *runtime.Queue, s []T, launch func(*runtime.Queue, []T), compare func(a, b T) int) {
	t.Helper()
	want := slices.Clone(s)
	slices.SortStableFunc(want, compare)
	launch(q, s)
	rig.Wait(t, q)
	rig.Equal(t, s, want)
}

func TestSortIsStable(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, _ []int) {
		r := rand.New(rand.NewPCG(1, 2))
		for _, n := range []int{0, 1, 2, 8, 1791, 1792, 1793, 3585, 9000 + r.IntN(9000)} {
			for _, kinds := range []int{3, 1 + n} {
				checkSort(t, q, rig.Fill(n, func(i int) reading { return reading{float32(r.IntN(kinds)), int32(i)} }), launchByValue, byValue)
			}
			checkSort(t, q, rig.Fill(n, func(i int) reading { return reading{float32(-i), int32(i)} }), launchByValue, byValue)
		}
	})
}

func TestInconsistentOrderLosesNothing(t *testing.T) {
	eachPlan(t, func(t *testing.T, q *runtime.Queue, _ []int) {
		r := rand.New(rand.NewPCG(3, 4))
		s := rig.Fill(30000, func(i int) reading { return reading{float32(math.Sqrt(r.Float64() - 0.4)), int32(i)} })
		launchByValue(q, s)
		rig.Wait(t, q)
		places := rig.Fill(len(s), func(i int) int { return int(s[i].place) })
		slices.Sort(places)
		rig.Equal(t, places, rig.Fill(len(s), func(i int) int { return i }))
	})
}

func TestSortOfAnyElements(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(5, 6))
	people := func() []person {
		return rig.Fill(4000, func(int) person { return person{fmt.Sprint(r.IntN(1000)), new(r.IntN(30))} })
	}
	checkSort(t, q, people(), launchByAge, byAge)
	checkSort(t, q, people(), func(q *runtime.Queue, s []person) {
		kept := runtime.Keep(q, s)
		t.Cleanup(func() { _ = kept.Close() })
		launchByAge(q, s)
		runtime.Get(q, s)
	}, byAge)
	checkSort(t, q, rig.Fill(4000, func(int) [1]int8 { return [1]int8{int8(r.Int())} }), launchByFirst, byFirst)
	checkSort(t, q, rig.Fill(4000, func(i int) [20]int32 { return [20]int32{r.Int32N(99), 19: int32(i)} }), launchByFirst, byFirst)

	broken := people()
	broken[77].age = nil
	launchByAge(q, broken)
	if fault, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context())); !ok || fault.Kernel != "byAge" || !strings.HasSuffix(fault.File, "sort_test.go") {
		t.Errorf("got %#v, want byAge's panic", fault)
	}
	if err := q.Close(); err != nil {
		t.Error(err)
	}
}
