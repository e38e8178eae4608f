package parallel_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/parallel"
	"github.com/gokernel/gokernel/runtime"
)

// eachPlan runs a test with the device's own plan, and with a GPU's.
func eachPlan(t *testing.T, test func(r fixture)) {
	t.Run("device", func(t *testing.T) { test(open(t, 0)) })
	t.Run("groups", func(t *testing.T) { test(open(t, 256)) })
}

func TestValuesOfAnyType(t *testing.T) {
	type record struct {
		tag   uint8
		where [2]float64
	}
	eachPlan(t, func(r fixture) {
		moveValues(r, func(i int) [3]uint8 { return [3]uint8{uint8(i), uint8(i >> 8), 3} })
		moveValues(r, func(i int) record { return record{uint8(i), [2]float64{float64(i), -1}} })
		moveValues(r, func(int) struct{} { return struct{}{} })
	})
}

func moveValues[V comparable](r fixture, value func(i int) V) {
	const n = 4133
	keys, values, places := exact[uint8](r, n), generate(n, value), generate(n, func(i int) int { return i })
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	parallel.SortPairs(r.q, keys, values)
	r.wait()
	expect(r, "SortPairs", n, values, generate(n, func(i int) V { return value(places[i]) }), equal)
	compact(r, values, make([]V, n), equal)
}

func TestKeptSlices(t *testing.T) {
	r := open(t, 0)
	const n = 5000
	host, sum := exact[int32](r, n), runtime.Make[int32](r.q, 1)
	before, kept := slices.Clone(host), runtime.Keep(r.q, host)
	part := host[3 : n-2]
	parallel.Sort(r.q, part)
	parallel.Scan(r.q, part, part)
	parallel.Sum(r.q, &sum.Slice()[0], host)
	r.wait()
	expect(r, "the host's copy", n, host, before, equal)

	runtime.Get(r.q, host)
	runtime.Get(r.q, sum.Slice())
	r.wait()
	slices.Sort(before[3 : n-2])
	for i := 4; i < n-2; i++ {
		before[i] += before[i-1]
	}
	var total int32
	for _, x := range before {
		total += x
	}
	expect(r, "Sort and Scan", n, host, before, equal)
	expect(r, "Sum", n, sum.Slice(), []int32{total}, equal)
	if err := runtime.Release(kept, sum); err != nil {
		t.Error(err)
	}
}

func TestFloatsRepeatAndStayAccurate(t *testing.T) {
	eachPlan(t, func(r fixture) {
		n := slices.Max(r.lengths)
		src, want := generate(n, func(int) float32 { return r.random.Float32() }), 0.0
		for _, x := range src {
			want += float64(x)
		}
		var results [2][]float32
		for i := range results {
			results[i] = make([]float32, n+1)
			parallel.Scan(r.q, results[i][:n], src)
			parallel.Sum(r.q, &results[i][n], src)
			r.wait()
		}
		expect(r, "the second Scan and Sum", n, results[1], results[0], identical)
		for _, got := range results[0][n-1:] {
			if math.Abs(float64(got)-want) > 1e-5*want {
				r.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func TestHistogramOfAWholeType(t *testing.T) {
	r := open(t, 0)
	bytes, words := make([]int64, 256), make([]int64, 4)
	parallel.Histogram(r.q, bytes, generate(512, func(i int) int8 { return int8(i) }), math.MinInt8, math.MaxInt8)
	parallel.Histogram(r.q, words, []int64{math.MinInt64, -1, 0, 1<<62 - 1, 1 << 62, math.MaxInt64}, math.MinInt64, math.MaxInt64)
	r.wait()
	expect(r, "bytes", 512, bytes, slices.Repeat([]int64{2}, 256), equal)
	expect(r, "words", 6, words, []int64{1, 1, 2, 2}, equal)
}

func TestBadInput(t *testing.T) {
	r := open(t, 0)
	q, s, keep, n := r.q, []int64{3, 1, 2, 0}, []bool{true, true}, new(int)
	for words, call := range map[string]func(){
		"parallel.Sum: out is nil":                            func() { parallel.Sum(q, nil, s) },
		"parallel.Product: out is nil":                        func() { parallel.Product(q, nil, s) },
		"parallel.Min: src is empty":                          func() { parallel.Min(q, &s[0], nil) },
		"parallel.Max: src is empty":                          func() { parallel.Max(q, &s[0], s[:0]) },
		"parallel.Dot: x has length 4, but y has length 3":    func() { parallel.Dot(q, &s[0], s, s[1:]) },
		"parallel.Scan: dst has length 1, but src has length": func() { parallel.Scan(q, s[:1], s[1:]) },
		"parallel.ExclusiveScan: dst overlaps src in part":    func() { parallel.ExclusiveScan(q, s[1:], s[:3]) },
		"parallel.Copy: dst overlaps src in part":             func() { parallel.Copy(q, s[:3], s[1:]) },
		"keys has length 4, but values has length 2":          func() { parallel.SortPairs(q, s, keep) },
		"keys overlaps values":                                func() { parallel.SortPairs(q, s, s) },
		"values of type string hold pointers":                 func() { parallel.SortPairs(q, s, make([]string, 4)) },
		"values of type [1]struct { p *int } hold pointers":   func() { parallel.SortPairs(q, s, make([][1]struct{ p *int }, 4)) },
		"dst has length 3, but src has only 1":                func() { parallel.TopK(q, s[:3], s[3:]) },
		"parallel.TopK: dst overlaps src":                     func() { parallel.TopK(q, s[:2], s) },
		"parallel.Compact: n is nil":                          func() { parallel.Compact(q, s[:2], nil, s[2:], keep) },
		"parallel.Compact: dst overlaps src":                  func() { parallel.Compact(q, s[:2], n, s[:2], keep) },
		"keep has length 1, but src has length 2":             func() { parallel.Compact(q, s[:2], n, s[2:], keep[:1]) },
		"counts is empty":                                     func() { parallel.Histogram(q, nil, s, 0, 1) },
		"counts overlaps src":                                 func() { parallel.Histogram(q, s, s, 0, 1) },
		"from 2 to 1 cannot be divided into 4 bins":           func() { parallel.Histogram(q, s, []int{1}, 2, 1) },
		"from 0 to NaN cannot be divided":                     func() { parallel.Histogram(q, s, nil, 0, math.NaN()) },
		"from 0 to +Inf cannot be divided":                    func() { parallel.Histogram(q, s, nil, 0, math.Inf(1)) },
	} {
		call()
		r.refused(words)
		expect(r, words, 4, s, []int64{3, 1, 2, 0}, equal)
	}
}

// Equal keys fill the counts of a span's strips, which have 16 bits.
func TestSortAroundStripsAndSpans(t *testing.T) {
	eachPlan(t, func(r fixture) {
		lengths := []int{7679, 7681, 11520, 61440, 61441, 2*61440 + 3841}
		if r.q.Device().Kind() == runtime.Go {
			lengths = lengths[:2]
		}
		for _, n := range lengths {
			keys := generate(n, func(int) int32 { return -1 + int32(r.random.IntN(2000)/1999*r.random.IntN(600)) })
			want := slices.Sorted(slices.Values(keys))
			parallel.Sort(r.q, keys)
			r.wait()
			expect(r, "Sort", n, keys, want, equal)
		}
	})
}
