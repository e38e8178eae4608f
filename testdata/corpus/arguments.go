package corpus

import (
	"image"
	"image/color"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

type padded struct {
	flag  bool
	wide  complex128
	tiny  int8
	pair  complex64
	cells [2]cell
	last  uint8
}

//gokernel:kernel
func scalars(it kernel.Item, on bool, tiny int8, last uint8, z complex64, from padded, ratio *float32, out []padded) {
	// Each item starts from the launch's values.
	tiny += int8(it.X())
	from.cells[it.X()%2].level += int64(tiny)
	from.flag, from.tiny, from.last, from.pair = from.flag != on, tiny, last, z
	if ratio != nil {
		from.cells[1].ratio = *ratio
	}
	out = out[it.X():]
	out[0] = from
}

type document struct {
	title  string
	lines  []string
	counts [][]int32
	parent *document
	notes  map[string]int // a kernel may be given what it cannot use
}

//gokernel:kernel
func (d *document) count(it kernel.Item, total *int) {
	line := d.lines[it.X()]
	for i := range d.counts[it.X()] {
		d.counts[it.X()][i] += int32(digest(line) + digest(d.title))
	}
	if it.X() == 0 {
		for p := d.parent; p != nil; p = p.parent {
			*total += len(p.title)
		}
	}
}

//gokernel:kernel name=paint
func convertImage(it kernel.Item, dst *image.NRGBA64, src *image.YCbCr, mask image.Gray) {
	x, y := dst.Rect.Min.X+it.X(), dst.Rect.Min.Y+it.Y()
	r, g, b, _ := src.At(x, y).RGBA()
	dst.SetNRGBA64(x, y, color.NRGBA64{uint16(r), uint16(g), uint16(b), uint16(mask.GrayAt(x, y).Y)})
}

//gokernel:kernel
func large(it kernel.Item, table [16384]uint32, many [300][]uint8, out []uint32) {
	out[it.X()] = table[it.X()*37%len(table)] + uint32(digest(many[it.X()%len(many)]))
}

var offset = 1

//gokernel:kernel types=uint8,float64
func shifted[T ~uint8 | ~float64](it kernel.Item, s []T) {
	s[it.X()] += T(offset) + T(other.Weights[0])
}

//gokernel:kernel
func overlapping(it kernel.Item, a, b []int32, first *int32) {
	i := 2 * it.X()
	a[i+1] = 5
	b[i] += 2 // the same element, if b is a[1:]
	a[i+1] *= 3
	if i == 0 {
		*first += a[1]
		a[0] = a[1]
	}
}

type withBuiltins struct{ other.Builtins }

//gokernel:intrinsic hadd for=corpus/other.Mean
func mean(a, b int32) int32 { return other.Mean(a, b) }

//gokernel:intrinsic convert_uchar_sat_rte
func saturate(float32) uint8 { return 1 }

//gokernel:kernel
func intrinsics(_ kernel.Item, x float32, n int32, out *[4]float32) {
	*out = [4]float32{other.Magnitude(x), float32(withBuiltins{}.Ones(uint32(n))), float32(other.Mean(n, 1<<31-1) >> 20), float32(saturate(x * x))}
}
