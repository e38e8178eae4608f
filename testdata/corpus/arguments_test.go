package corpus

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// goQueue opens the Go device, which calls the kernel's own function.
func goQueue(t testing.TB) *runtime.Queue {
	devices, err := runtime.Devices()
	if err != nil {
		t.Fatal(err)
	}
	q, err := runtime.Open(runtime.On(devices[len(devices)-1]))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { q.Close() })
	return q
}

// beside runs a job, which makes its own data and returns what it writes, on the device and in Go.
func beside[T any](t *testing.T, job func(q *runtime.Queue) T, options ...runtime.Option) {
	t.Helper()
	q, inGo := open(t, options...), goQueue(t)
	got, want := job(q), job(inGo)
	wait(t, q)
	wait(t, inGo)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %.2000v\nwant %.2000v", got, want)
	}
}

func TestScalarsAndLayout(t *testing.T) {
	for _, ratio := range []*float32{nil, new(float32(2.5))} {
		beside(t, func(q *runtime.Queue) []padded {
			out := make([]padded, 5)
			from := padded{wide: 1 - 2i, cells: [2]cell{{on: true, level: -1 << 60}, {grid: [2][3]uint8{1: {1, 2, 3}}}}}
			launchScalars(q, runtime.Range(len(out)), true, 126, 255, 3+4i, from, ratio, out)
			return out
		})
	}
}

func TestNestedMemory(t *testing.T) {
	beside(t, func(q *runtime.Queue) []any {
		shared, total := make([]int32, 7), new(1)
		d := &document{
			title: hostile, lines: []string{"", "one", hostile[3:], "世界"}, counts: [][]int32{shared[:2], nil, shared[3:], {5}},
			parent: &document{title: "ab", parent: &document{title: "cde"}}, notes: map[string]int{},
		}
		d.launchCount(q, runtime.Range(len(d.lines)), total)
		return []any{d.counts, shared, total}
	})
}

func TestImages(t *testing.T) {
	beside(t, func(q *runtime.Queue) *image.NRGBA64 {
		box := image.Rect(-3, 2, 14, 11)
		dst, src, mask := image.NewNRGBA64(box), image.NewYCbCr(box, image.YCbCrSubsampleRatio420), image.NewGray(box.Inset(3))
		random := rand.NewChaCha8([32]byte{})
		for _, plane := range [][]byte{dst.Pix, src.Y, src.Cb, src.Cr, mask.Pix} {
			random.Read(plane)
		}
		part := dst.SubImage(box.Inset(1)).(*image.NRGBA64)
		paint(q, runtime.Range(part.Rect.Dx(), part.Rect.Dy()), part, src, *mask)
		return dst
	})
}

func TestArgumentsPastTheDriversLimit(t *testing.T) {
	var table [16384]uint32
	var many [300][]uint8
	for i := range table {
		table[i] = uint32(i * i)
		many[i%300] = bytes.Repeat([]byte{byte(i)}, i%7)
	}
	beside(t, func(q *runtime.Queue) []uint32 {
		out := make([]uint32, scaled(700))
		launchLarge(q, runtime.Range(len(out)), table, many, out)
		return out
	})
}

func TestVariablesAtTheLaunch(t *testing.T) {
	defer func(o int, w []uint64) { offset, other.Weights = o, w }(offset, other.Weights)
	type level uint8
	q := open(t)
	levels, reals := []level{1, 250}, []float64{0.5}
	launchShifted(q, runtime.Range(2), levels)
	wait(t, q)
	offset, other.Weights = 10, []uint64{100}
	launchShifted(q, runtime.Range(1), reals)
	wait(t, q)
	if !slices.Equal(levels, []level{5, 254}) || reals[0] != 110.5 {
		t.Errorf("got %v and %v", levels, reals)
	}
}

func TestOverlappingArguments(t *testing.T) {
	for _, shift := range []int{0, 1, 20} {
		beside(t, func(q *runtime.Queue) []int32 {
			s := make([]int32, 40)
			launchOverlapping(q, runtime.Range(9), s[:20], s[shift:], &s[1])
			return s
		})
	}
}

func TestIntrinsics(t *testing.T) {
	q := open(t)
	var got [4]float32
	launchIntrinsics(q, runtime.Range(1), -17, 1<<31-2, &got)
	wait(t, q)
	want := [4]float32{17, 30, 2047, 255}
	if q.Device().Kind() == runtime.Go {
		want = [4]float32{-1, 99, -1, 1}
	}
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

//gokernel:kernel
func inTestFile(it kernel.Item, palette [3]color.Gray, out []uint8) {
	size := it.Size()
	out[(it.Z()*size.Y+it.Y())*size.X+it.X()] = palette[it.Z()].Y + uint8(16*it.Y()+it.X())
}

func TestKernelInTestFile(t *testing.T) {
	beside(t, func(q *runtime.Queue) []uint8 {
		out := make([]uint8, 5*7*3+1)
		launchInTestFile(q, runtime.Range(5, 7, 3), [3]color.Gray{{1}, {100}, {200}}, out)
		return out
	})
}
