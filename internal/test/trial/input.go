package trial

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// A Record has padding within and behind.
type Record struct {
	Tag    int8
	Big    int64
	Parts  [3]uint16
	Weight float32
}

// Input is what every random kernel takes.
type Input struct {
	N, M, K int // small
	P, Q    int // close to each other, and mostly to the end of some type
	S       int32
	U       uint32
	G       float32

	A       []int32
	B       []uint8
	C       []int64
	F       []float32
	Index   []int32 // mostly rising, as row offsets do
	Records []Record

	Out  []int64
	Twin []int64 // may be Out, or start at its second element
	Bins []uint32

	Host *Host // only for a linked kernel
}

const (
	slicesInInput = 9
	longest       = 1 << 13
)

// A setup is everything that makes one launch.
type setup struct {
	grid    [3]int
	group   int // its size, for a kernel with barriers
	linked  bool
	twice   bool // it may be launched twice before the Wait
	scalars Input
	lengths [slicesInInput]int // in the order of Input
	from    int                // where the slices start in the shared data
	twin    int                // where Twin starts in Out's memory
}

func (s setup) items() int { return s.grid[0] * s.grid[1] * s.grid[2] }

// states lists the states of the package-level variables, one for each launch before the Wait.
func (s setup) states() []int {
	if s.twice && s.from%3 > 0 {
		return []int{s.from, s.from + 1}
	}
	return []int{s.from}
}

func (s setup) String() string {
	in := s.scalars
	return fmt.Sprintf("grid %v, group %d, N=%d M=%d K=%d P=%d Q=%d S=%d U=%d G=%g, lengths %v from %d, Twin at Out[%d]",
		s.grid, s.group, in.N, in.M, in.K, in.P, in.Q, in.S, in.U, in.G, s.lengths, s.from, s.twin)
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// edge returns a number near a power of two at which some type ends.
func edge(r *rand.Rand) int64 {
	return pick(r, int64(1), -1)<<pick(r, 0, 7, 8, 15, 16, 30, 31, 31, 31, 32, 32, 53, 62, 63, 63) + r.Int64N(9) - 5
}

func newSetup(r *rand.Rand, k Kernel) setup {
	s := setup{grid: [3]int{1, 1, 1}, from: r.IntN(longest), linked: k.Linked, twice: k.Linked || k.Results != nil}
	for d := range k.Dims {
		sizes := [][]int{{1, 1, 2, 3, 4, 5, 8, 17, 31, 64, 67, 129, 257, 1031}, {1, 2, 3, 4, 5, 7, 8, 16, 17, 33, 67}, {1, 2, 3, 4, 5, 9}}
		s.grid[d] = pick(r, sizes[k.Dims-1]...)
	}
	if k.Func == nil {
		// PoCL compiles anew for each size, so a kernel gets two small ones, where it takes other paths, and one more.
		s.group = pick(r, 1+int(k.Seed%2), 4, []int{3, 8, 33, 64, 2}[k.Seed%5])
		s.grid[0] = s.group * (1 + r.IntN(3))
	}
	small := func() int { return pick(r, r.IntN(5), 1+r.IntN(9), 1+r.IntN(20), s.grid[0], r.IntN(70)-3) }
	p := pick(r, int(edge(r)), int(edge(r)), int(edge(r))-r.IntN(70), r.IntN(99))
	s.scalars = Input{
		N: small(), M: small(), K: small(), P: p, Q: p + pick(r, 0, 0, 0, -1, 1, 5),
		S: pick(r, 0, 9, int32(edge(r)), math.MaxInt32-r.Int32N(40)), U: uint32(edge(r)), G: float32(r.NormFloat64()),
	}
	for i := range s.lengths {
		s.lengths[i] = longest
	}
	s.twin = pick(r, 0, min(k.Cells-1, 1), longest+1)
	return s
}

// data is what the kernels read, twice as long as the longest slice.
var data = func() (in Input) {
	r := rand.New(rand.NewPCG(7, 7))
	for i := range int32(2 * longest) {
		number := pick(r, edge(r), r.Int64N(9), r.Int64N(300), r.Int64()>>r.IntN(63), int64(r.Uint64()))
		f := float32(r.NormFloat64() * 4)
		in.A, in.B, in.C = append(in.A, int32(r.Uint32())), append(in.B, uint8(r.Uint32())), append(in.C, number)
		in.F, in.Index = append(in.F, f), append(in.Index, i%1500*3-r.Int32N(5))
		weight := pick(r, f, f, 0, float32(math.NaN()), float32(math.Inf(-1)), float32(math.Copysign(0, -1)), 1e-42)
		in.Records = append(in.Records, Record{int8(i), edge(r), [3]uint16{uint16(number), 0xffff, uint16(i)}, weight})
	}
	return in
}()

// written is the memory that a launch may change, with room around the slices that it must leave alone.
type written struct {
	cells []int64
	bins  []uint32
}

func newWritten() written {
	return written{slices.Concat(data.C, data.C[:9]), make([]uint32, longest+1)}
}

func part[T any](s []T, from, n int) []T { return s[from : from+n : from+n] }

func (s setup) input(w written) Input {
	in, n := s.scalars, s.lengths
	in.A, in.B, in.C, in.F = part(data.A, s.from, n[0]), part(data.B, s.from, n[1]), part(data.C, s.from, n[2]), part(data.F, s.from, n[3])
	in.Index, in.Records = part(data.Index, s.from%4, n[4]), part(data.Records, s.from, n[5])
	in.Out, in.Twin, in.Bins = part(w.cells, 0, n[6]), part(w.cells, s.twin, n[7]), part(w.bins, 0, n[8])
	if s.linked {
		in.Host = s.newHost(in, w)
	}
	return in
}
