package runtime_test

import (
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// changeAndConsult changes the variables at random, at every depth, between calls of consult. It returns all that those
// wrote. Some write to the second setting's counts, so the host leaves just those alone.
func changeAndConsult(seed uint64, call func(out []int32, mine *setting), wait func()) []int32 {
	r := rand.New(rand.NewPCG(seed, 1))
	numbers, out := count([]int{8, 8, 600, 80000}[seed%4]), make([]int32, 40)
	second := &setting{name: "b", rows: [][]int32{numbers[:3]}}
	first := &setting{name: "a", rows: [][]int32{count(2), numbers[2:5]}, another: second}
	chain, lookup, squares = first, numbers[:1], [len(squares)]int32{}
	either := func() *setting { return []*setting{first, second}[r.IntN(2)] }
	changes := []func(){
		func() { numbers[r.IntN(len(numbers))], numbers[r.IntN(5)] = r.Int32(), r.Int32() },
		func() { squares[r.IntN(4)]++ },
		func() { lookup = randomPart(r, numbers, 0) },
		func() { lookup = numbers[:min(len(lookup)+1, len(numbers))] },
		func() { either().scale++ },
		func() { first.counts[0]++ },
		func() { either().name = strconv.Itoa(r.IntN(10)) },
		func() { either().another = []*setting{first, second, nil}[r.IntN(3)] },
		func() { either().rows[0] = count(r.IntN(4)) },
		func() { first.rows = append(first.rows, count(2)) },
		func() { chain = either() },
	}
	for i := range out {
		for range r.IntN(3) {
			changes[r.IntN(len(changes))]()
		}
		// What is only an argument may not change before Wait, so this is either behind the variable, or never changes.
		mine := []*setting{chain, chain.another, new(setting)}[r.IntN(3)]
		if call(out[i:], mine); seed%3 == 0 && r.IntN(3) == 0 {
			call(second.counts[r.IntN(3):][:1+r.IntN(2)], nil)
		}
		if r.IntN(20) == 0 {
			wait()
		}
	}
	clear(numbers)
	chain, lookup, first.rows = nil, nil, nil
	wait()
	return slices.Concat(out, second.counts[:])
}

func TestLaunchSeesWhatLayBehindVariablesThen(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		for seed := range uint64(36) {
			want := changeAndConsult(seed, func(out []int32, mine *setting) { consult(kernel.Item{}, out, mine) }, func() {})
			got := changeAndConsult(seed,
				func(out []int32, mine *setting) { launchConsult(q, runtime.Range(1), out, mine) }, func() { rig.Wait(t, q) })
			if rig.Equal(t, got, want); t.Failed() {
				t.Fatal("with the seed", seed)
			}
		}
	})
}

func TestKeptMemoryIsComparedWithAVariablesAsInGoOrNotAtAll(t *testing.T) {
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		settings, want, got := []setting{{name: "a"}}, make([]int32, 1), make([]int32, 1)
		chain, lookup = &settings[0], nil
		consult(kernel.Item{}, want, chain)
		kept := runtime.Keep(q, settings)
		t.Cleanup(func() {
			if err := kept.Close(); err != nil {
				t.Error(err)
			}
		})
		launchConsult(q, runtime.Range(1), got, chain)
		if q.Device().Kind() == runtime.Go {
			rig.WantError(t, q.Wait(t.Context()), "cannot be compared")
			return
		}
		rig.Wait(t, q)
		rig.Equal(t, got, want)
	})
}

func heapInUse() int64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestWaitingLaunchesShareTheirTables(t *testing.T) {
	const launches = 200
	defer func() { lookup, lexicon, squares = nil, nil, [len(squares)]int32{} }()
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		lookup, lexicon = make([]int32, len(squares)), rig.Fill(2000, func(i int) string { return strconv.Itoa(1000 + i) })
		tables := int64(8*len(squares) + 20*len(lexicon))
		out, before, release := make([]int32, launches), heapInUse(), holdUp(q)
		for i := range out {
			lookup[i], squares[i] = int32(i), int32(i)
			launchReadTables(q, runtime.Range(1), &out[i], i)
			lookup[i], squares[i] = -1, -1
		}
		held := heapInUse() - before
		release()
		rig.Wait(t, q)
		rig.Equal(t, out, rig.Fill(launches, func(i int) int32 { return int32(2*i + '1') }))
		if held > 8*tables {
			t.Errorf("%d launches hold %d bytes, for tables of %d", launches, held, tables)
		}
		// Only the mirror of the strings goes up for each launch.
		if up := q.Stats().BytesUp - launches*16*int64(len(lexicon)+8); up > 2*tables {
			t.Errorf("%d bytes went up, for tables of %d", up, tables)
		}
	})
}
