package selftest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"

	"github.com/gokernel/gokernel/runtime"
)

// items is the size of most launches. It is prime, so that no group or tile divides it.
const items = 1009

// Checks are all the checks. The quick ones come first, in case time runs out.
var Checks = []Check{
	{"integers", "general", one(func(q *runtime.Queue) [][6]uint64 {
		out := make([][6]uint64, items)
		launchIntegers(q, runtime.Range(items), out, words(items))
		return out
	})},
	{"float32", "fast", one(func(q *runtime.Queue) [][5]float32 {
		out := make([][5]float32, items)
		launchFloats32(q, runtime.Range(items), out, reals(items))
		return out
	})},
	{"float64", "fast", one(func(q *runtime.Queue) [][5]float64 {
		out := make([][5]float64, items)
		launchFloats64(q, runtime.Range(items), out, reals(items))
		return out
	})},
	{"loops", "fast", one(func(q *runtime.Queue) []loopResults {
		out := make([]loopResults, 5)
		launchLoops(q, runtime.Range(len(out)), out, reals(items), 10, 300_000)
		return out
	})},
	{"private memory", "fast", one(func(q *runtime.Queue) [][12]uint8 {
		out := make([][12]uint8, items)
		launchPrivate(q, runtime.Range(items), out, words(items))
		return out
	})},
	{"groups", "", one(func(q *runtime.Queue) [][3]float32 {
		out := make([][3]float32, 50*37)
		launchGroups(q, runtime.Range(len(out)).Group(37), out, reals(len(out)))
		return out
	})},
	{"atomics", "fast", tallies},
	{"faults", "", faults},
	{"kept memory", "", keptMemory},
	{"fused", "fused", one(func(q *runtime.Queue) []float32 {
		out := make([]float32, items)
		launchSmooth(q, runtime.Range(items), out, reals(items+2))
		return out
	})},
	{"packed", "packed", one(func(q *runtime.Queue) []particle {
		all, from := make([]particle, items), reals(items+5)
		for i := range all {
			all[i] = particle{[3]float32(from[i:]), [3]float32(from[i+3:]), int32(i)}
		}
		launchDrift(q, runtime.Range(items), all)
		return all
	})},
	{"combined", "combined", tallies},
	{"staged", "staged", rows(131, 67)},
	{"split", "split", rows(5, items)},
	{"spread", "spread", one(func(q *runtime.Queue) []uint64 {
		sums := make([]uint64, 11)
		launchColumnSums(q, runtime.Range(len(sums)), sums, words(len(sums)*items), items)
		return sums
	})},
	{"tiled", "tiled", one(func(q *runtime.Queue) []float32 {
		const n = 67
		c, operands := make([]float32, n*n), reals(2*n*n)
		launchProduct(q, runtime.Range(n, n), c, operands[:n*n], operands[n*n:], n)
		return c
	})},
	{"tensor", "tensor", one(func(q *runtime.Queue) []int32 {
		const n = 67
		c, operands := make([]int32, n*n), make([]int8, 2*n*n)
		for i, w := range words(len(operands)) {
			operands[i] = int8(w)
		}
		launchByteProduct(q, runtime.Range(n, n), c, operands[:n*n], operands[n*n:], n)
		return c
	})},
	{"reduce and scan", "", one(func(q *runtime.Queue) []uint64 {
		in := words(20 * items)
		out := make([]uint64, len(in)+1)
		launchRunningTotals(q, out[:len(in)], in)
		launchTotal(q, &out[len(in)], in, 0)
		return out
	})},
	{"strings and maps", "", one(func(q *runtime.Queue) []int {
		documents, out := make([]document, items), make([]int, items)
		for i, w := range words(items) {
			title := fmt.Sprint(w)
			documents[i] = document{title, strings.Split(title, "7")}
		}
		launchScore(q, out, documents, map[string]int{"": 100, "1": 2000, "42": 30000})
		return out
	})},
	{"recursion and heap", "", one(func(q *runtime.Queue) []int {
		out := make([]int, items)
		launchWeighTree(q, out, words(items))
		return out
	})},
}

type job = func(context.Context, *runtime.Queue) ([]reflect.Value, error)

// one makes a job of launches that fill one slice.
func one[T any](launch func(*runtime.Queue) []T) job {
	return func(ctx context.Context, q *runtime.Queue) ([]reflect.Value, error) {
		results := []reflect.Value{reflect.ValueOf(launch(q))}
		return results, q.Wait(ctx)
	}
}

func rows(n, width int) job {
	return one(func(q *runtime.Queue) []float32 {
		sums := make([]float32, n)
		launchRowSums(q, runtime.Range(n), sums, reals(n*width), width)
		return sums
	})
}

func tallies(ctx context.Context, q *runtime.Queue) ([]reflect.Value, error) {
	bins, total := make([]int32, 64), make([]int64, 1)
	launchTally(q, runtime.Range(20*items), bins, &total[0], words(20*items))
	return []reflect.Value{reflect.ValueOf(bins), reflect.ValueOf(total)}, q.Wait(ctx)
}

// faults has one item fault, and then none, which shows that the record was cleared.
func faults(ctx context.Context, q *runtime.Queue) ([]reflect.Value, error) {
	out, table := make([]uint64, 11), words(100)
	launchLookUp(q, runtime.Range(11), make([]uint64, 11), table)
	err := q.Wait(ctx)
	fault, ok := errors.AsType[*runtime.Fault](err)
	if !ok {
		return nil, errors.Join(errors.New("an index out of range was not reported"), err)
	}
	launchLookUp(q, runtime.Range(11), out, append(table, 1))
	report := []string{fault.Message, fmt.Sprint("item ", fault.Item.X)}
	return []reflect.Value{reflect.ValueOf(report), reflect.ValueOf(out)}, q.Wait(ctx)
}

// keptMemory moves enough to and fro for the copies to go in several parts.
func keptMemory(ctx context.Context, q *runtime.Queue) ([]reflect.Value, error) {
	table, out := words(1<<21), make([]uint64, items)
	kept := runtime.Keep(q, table)
	launchLookUp(q, runtime.Range(items), table[len(table)-items:], table[:items*items])
	launchLookUp(q, runtime.Range(items), out, table)
	runtime.Get(q, table)
	err := q.Wait(ctx)
	return []reflect.Value{reflect.ValueOf(out), reflect.ValueOf(table)}, errors.Join(err, kept.Close())
}

// words returns the same random words in each call.
func words(n int) []uint64 {
	source, s := rand.NewPCG(1, 2), make([]uint64, n)
	for i := range s {
		s[i] = source.Uint64()
	}
	return s
}

// reals are of both signs and several sizes. None is near the subnormal range, which a device may flush to zero.
func reals(n int) []float32 {
	s := make([]float32, n)
	for i, w := range words(n) {
		s[i] = float32(int32(w)|1) / float32(uint64(1)<<(24+w>>61))
	}
	return s
}
