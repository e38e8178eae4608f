package parallel_test

import (
	"cmp"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/collective"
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
	q, s, keep, n, ints := r.q, []int64{3, 1, 2, 0}, []bool{true, true}, new(int), []int{0, 1}
	for words, call := range map[string]func(){
		"parallel.Sum: out is nil":                             func() { parallel.Sum(q, nil, s) },
		"parallel.Product: out is nil":                         func() { parallel.Product(q, nil, s) },
		"parallel.Min: src is empty":                           func() { parallel.Min(q, &s[0], nil) },
		"parallel.Max: src is empty":                           func() { parallel.Max(q, &s[0], s[:0]) },
		"parallel.Dot: x has length 4, but y has length 3":     func() { parallel.Dot(q, &s[0], s, s[1:]) },
		"parallel.Scan: dst has length 1, but src has length":  func() { parallel.Scan(q, s[:1], s[1:]) },
		"parallel.ExclusiveScan: dst overlaps src in part":     func() { parallel.ExclusiveScan(q, s[1:], s[:3]) },
		"parallel.Copy: dst overlaps src in part":              func() { parallel.Copy(q, s[:3], s[1:]) },
		"keys has length 4, but values has length 2":           func() { parallel.SortPairs(q, s, keep) },
		"keys overlaps values":                                 func() { parallel.SortPairs(q, s, s) },
		"values of type string hold pointers":                  func() { parallel.SortPairs(q, s, make([]string, 4)) },
		"values of type [1]struct { p *int } hold pointers":    func() { parallel.SortPairs(q, s, make([][1]struct{ p *int }, 4)) },
		"dst has length 3, but src has only 1":                 func() { parallel.TopK(q, s[:3], s[3:]) },
		"parallel.TopK: dst overlaps src":                      func() { parallel.TopK(q, s[:2], s) },
		"parallel.Compact: n is nil":                           func() { parallel.Compact(q, s[:2], nil, s[2:], keep) },
		"parallel.Compact: dst overlaps src":                   func() { parallel.Compact(q, s[:2], n, s[:2], keep) },
		"keep has length 1, but src has length 2":              func() { parallel.Compact(q, s[:2], n, s[2:], keep[:1]) },
		"parallel.Offsets: n is nil":                           func() { parallel.Offsets(q, nil, nil, nil, 0) },
		"parallel.Offsets: n overlaps dst":                     func() { parallel.Offsets(q, ints, &ints[1], nil, 0) },
		"parallel.Distinct: n is nil":                          func() { parallel.Distinct(q, s, nil, s) },
		"SumByKey: keys has length 4, but values has length 2": func() { parallel.SumByKey(q, s, s, n, s, s[:2]) },
		"distinct has length 1, but sums has length 2":         func() { parallel.SumByKey(q, s[:1], ints, n, s, make([]int, 4)) },
		"distinct overlaps sums":                               func() { parallel.SumByKey(q, s, s, n, s, s) },
		"dst has length 2, so offsets must have 3, not 2":      func() { parallel.SumSegments(q, s[:2], s[2:], ints) },
		"parallel.MaxSegments: dst overlaps src":               func() { parallel.MaxSegments(q, s[:1], s, ints) },
		"counts is empty":                                      func() { parallel.Histogram(q, nil, s, 0, 1) },
		"counts overlaps src":                                  func() { parallel.Histogram(q, s, s, 0, 1) },
		"from 2 to 1 cannot be divided into 4 bins":            func() { parallel.Histogram(q, s, []int{1}, 2, 1) },
		"from 0 to NaN cannot be divided":                      func() { parallel.Histogram(q, s, nil, 0, math.NaN()) },
		"from 0 to +Inf cannot be divided":                     func() { parallel.Histogram(q, s, nil, 0, math.Inf(1)) },
	} {
		call()
		r.refused(words)
		expect(r, words, 4, s, []int64{3, 1, 2, 0}, equal)
	}
}

// Equal keys fill the counts of a span's strips, which have 16 bits.
func TestSortAroundStripsAndSpans(t *testing.T) {
	eachPlan(t, func(r fixture) {
		lengths := []int{8191, 8193, 12288, 65536, 65537, 2*65536 + 4097}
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

func TestCountsCarryPast32Bits(t *testing.T) {
	r, counts := open(t, 0), []int64{1<<32 - 2, 1<<33 - 1, 7}
	parallel.AddToHistogram(r.q, counts, []uint8{0, 1, 0, 0, 2})
	r.wait()
	expect(r, "Histogram", 5, counts, []int64{1<<32 + 1, 1 << 33, 8}, equal)
}

func TestTopKCollectsInParts(t *testing.T) {
	defer func(limit int) { *parallel.CollectLimit = limit }(*parallel.CollectLimit)
	*parallel.CollectLimit = 300
	checkTopK[int8](open(t, 0), 2000)
}

// A driver may allow a kernel fewer items than the plan has, in any of a call's launches.
func TestKernelsWithALowerLimit(t *testing.T) {
	r := open(t, 256)
	collective.TestLimit.Store(48)
	defer collective.TestLimit.Store(0)
	for _, check := range []func(fixture, int){checkSums[int32], checkSort[int32], checkSearchable[float32], checkSegments[float32], checkOffsets} {
		check(r, 9001)
	}
}

// A driver that has the features would not show this.
func TestNoKernelNeedsAnOptionalFeature(t *testing.T) {
	for _, path := range []string{"gokernel_gen.cl", "internal/segment/gokernel_gen.cl"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, description := range strings.Split(string(text), "//gokernel:kernel ")[1:] {
			name, _, _ := strings.Cut(description, " ")
			for _, need := range regexp.MustCompile(`(?m)^//\tneed (\w+)`).FindAllStringSubmatch(description, -1) {
				if !strings.HasSuffix(name, "_float64") || need[1] != "float64" {
					t.Errorf("%s needs %s", name, need[1])
				}
			}
		}
	}
}
