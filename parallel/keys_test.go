package parallel_test

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

func TestByKey(t *testing.T) { byKey[int32, float32](open(t, 0)) }

func TestGroupsByKey(t *testing.T) { byKey[int32, float32](open(t, 256)) }

func TestEveryTypeByKey(t *testing.T) {
	r := open(t, 0)
	byKey[int8, uint16](r)
	byKey[id, int8](r)
	byKey[float32, int](r)
	byKey[uint64, float64](r)
	byKey[float64, uint32](r)
}

func byKey[K, V parallel.Number](r fixture) {
	if r.slow {
		r.lengths = r.lengths[1:]
	}
	for _, n := range r.lengths {
		counts := []int{1 + r.random.IntN(50), 1, 1 + n}
		if r.slow {
			counts = counts[:1]
		}
		for _, kinds := range counts {
			some := awkward[K](r, kinds, nans...)
			checkSumByKey(r, generate(n, func(int) K { return some[r.random.IntN(kinds)] }), exact[V](r, n))
		}
		checkSegments[K](r, n)
		checkSegments[V](r, n)
		checkOffsets(r, n)
	}
}

func checkSumByKey[K, V parallel.Number](r fixture, keys []K, values []V) {
	n := len(keys)
	order := generate(n, func(i int) int { return i })
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	var wantKeys []K
	var wantSums []V
	for place, i := range order {
		if place == 0 || cmp.Compare(keys[i], keys[order[place-1]]) != 0 {
			wantKeys, wantSums = append(wantKeys, keys[i]), append(wantSums, 0)
		}
		wantSums[len(wantSums)-1] += values[i]
	}
	check := func(what string, distinct, alone []K, sums []V, keys, again []K, values []V) {
		distinctAfter, sumsAfter, counts := slices.Clone(distinct), slices.Clone(sums), []int{-1, -1}
		copy(distinctAfter, wantKeys)
		copy(sumsAfter, wantSums)
		parallel.SumByKey(r.q, distinct, sums, &counts[0], keys, values)
		parallel.Distinct(r.q, alone, &counts[1], again)
		r.wait()
		expect(r, "the counts "+what, n, counts, []int{len(wantKeys), len(wantKeys)}, equal)
		expect(r, "SumByKey's keys "+what, n, distinct, distinctAfter, identical)
		expect(r, "SumByKey's sums "+what, n, sums, sumsAfter, equal)
		expect(r, "Distinct "+what, n, alone, distinctAfter, identical)
	}
	room := r.random.IntN(len(wantKeys) + 3)
	distinct, again := exact[K](r, room), slices.Clone(keys)
	check("with any room", distinct, slices.Clone(distinct), exact[V](r, room), keys, again, values)
	check("in place", keys, again, values, keys, again, values)
}

func checkSegments[T parallel.Number](r fixture, n int) {
	offsets := []int{r.random.IntN(min(n, 20) + 1)}
	for end := offsets[0]; end < n-5; offsets = append(offsets, end) {
		end += r.random.IntN(min(n-end, 2<<r.random.IntN(17)) + 1)
	}
	terms, numbers, count := exact[T](r, n), awkward[T](r, n), len(offsets)-1
	if isFloat[T]() && n > 0 {
		numbers[r.random.IntN(n)] = T(nans[n%2])
	}
	got, want := exact[T](r, 3*count), make([]T, 3*count)
	for i := range count {
		least, greatest := limits[T]()
		want[count+i], want[2*count+i] = greatest, least
		for k := offsets[i]; k < offsets[i+1]; k++ {
			want[i] += terms[k]
			want[count+i], want[2*count+i] = min(want[count+i], numbers[k]), max(want[2*count+i], numbers[k])
		}
	}
	parallel.SumSegments(r.q, got[:count], terms, offsets)
	parallel.MinSegments(r.q, got[count:2*count], numbers, offsets)
	parallel.MaxSegments(r.q, got[2*count:], numbers, offsets)
	r.wait()
	expect(r, "SumSegments, MinSegments and MaxSegments", n, got, want, identical)
}

func limits[T parallel.Number]() (least, greatest T) {
	if isFloat[T]() {
		return T(math.Inf(-1)), T(math.Inf(1))
	}
	if greatest--; greatest < 0 {
		least = T(uint64(1) << (reflect.TypeFor[T]().Bits() - 1))
	}
	return least, least - 1
}

func checkOffsets(r fixture, n int) {
	for _, kinds := range []int{1, 40} {
		text, all := generate(n, func(int) byte { return '\n' + byte(r.random.IntN(kinds)) }), []int{}
		for i, b := range text {
			if b == '\n' {
				all = append(all, i)
			}
		}
		for _, room := range []int{0, len(all) / 2, len(all) + 1} {
			got, count := exact[int](r, room), []int{-1}
			want := slices.Clone(got)
			copy(want, all)
			parallel.Offsets(r.q, got, &count[0], text, '\n')
			r.wait()
			expect(r, "Offsets' count", n, count, []int{len(all)}, equal)
			expect(r, "Offsets", n, got, want, equal)
		}
	}
}

func TestBadOffsetsFault(t *testing.T) {
	r := open(t, 0)
	for _, offsets := range [][]int{{-1, 2, 3}, {0, 3, 2}, {0, 2, 5}} {
		parallel.SumSegments(r.q, make([]float32, 2), make([]float32, 4), offsets)
		err := r.q.Wait(t.Context())
		if fault, ok := errors.AsType[*runtime.Fault](err); !ok || !strings.Contains(fault.Message, "must not fall, nor lie outside src") {
			t.Errorf("offsets %v: got error %v", offsets, err)
		}
	}
}
