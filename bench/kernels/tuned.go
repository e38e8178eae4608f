package kernels

import (
	"crypto/sha256"
	"image"
	"image/color"
	"math"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// Add adds two vectors.
//
//gokernel:kernel
func Add(it kernel.Item, c, a, b []float32) {
	i := it.X()
	c[i] = a[i] + b[i]
}

// Saxpy adds a multiple of x to y.
//
//gokernel:kernel
func Saxpy(it kernel.Item, y, x []float32, a float32) {
	i := it.X()
	y[i] += a * x[i]
}

// Product multiplies two n×n matrices.
//
//gokernel:kernel
func Product(it kernel.Item, c, a, b []float32, n int) {
	x, y := it.X(), it.Y()
	var sum float32
	for k := range n {
		sum += a[y*n+k] * b[k*n+x]
	}
	c[y*n+x] = sum
}

// Tiled is Product through local memory, in groups of 16×16.
//
//gokernel:kernel
func Tiled(it kernel.Item, c, a, b []float32, n int) {
	left, right := kernel.Local[[16][16]float32](it), kernel.Local[[16][16]float32](it)
	x, y, l := it.X(), it.Y(), it.Local()
	var sum float32
	for t := 0; t < n; t += 16 {
		left[l.Y][l.X] = a[y*n+t+l.X]
		right[l.Y][l.X] = b[(t+l.Y)*n+x]
		it.Barrier()
		for k := range 16 {
			sum += left[l.Y][k] * right[k][l.X]
		}
		it.Barrier()
	}
	c[y*n+x] = sum
}

// Transpose transposes a matrix of w columns and h rows.
//
//gokernel:kernel
func Transpose(it kernel.Item, dst, src []float32, w, h int) {
	x, y := it.X(), it.Y()
	dst[x*h+y] = src[y*w+x]
}

// Convolve applies 5×5 weights to an image, repeating its edges.
//
//gokernel:kernel
func Convolve(it kernel.Item, dst, src *image.RGBA, weights []float32) {
	x, y, bounds := it.X(), it.Y(), src.Bounds()
	var r, g, b, a float32
	for dy := range 5 {
		for dx := range 5 {
			sx := min(max(x+dx-2, bounds.Min.X), bounds.Max.X-1)
			sy := min(max(y+dy-2, bounds.Min.Y), bounds.Max.Y-1)
			c, w := src.RGBAAt(sx, sy), weights[dy*5+dx]
			r += w * float32(c.R)
			g += w * float32(c.G)
			b += w * float32(c.B)
			a += w * float32(c.A)
		}
	}
	dst.SetRGBA(x, y, color.RGBA{uint8(r), uint8(g), uint8(b), uint8(a)})
}

// Life computes the next generation on a torus.
//
//gokernel:kernel
func Life(it kernel.Item, next, cells []uint8, w, h int) {
	x, y := it.X(), it.Y()
	neighbours := 0
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if dx != 0 || dy != 0 {
				neighbours += int(cells[(y+dy+h)%h*w+(x+dx+w)%w])
			}
		}
	}
	if neighbours == 3 || neighbours == 2 && cells[y*w+x] == 1 {
		next[y*w+x] = 1
	} else {
		next[y*w+x] = 0
	}
}

// A Body is a point mass.
type Body struct{ X, Y, Z, Mass float32 }

// NBody computes each body's acceleration.
//
//gokernel:kernel
func NBody(it kernel.Item, accelerations [][3]float32, bodies []Body) {
	p := bodies[it.X()]
	var ax, ay, az float32
	for _, o := range bodies {
		dx, dy, dz := o.X-p.X, o.Y-p.Y, o.Z-p.Z
		r := 1 / float32(math.Sqrt(float64(dx*dx+dy*dy+dz*dz+0.01)))
		pull := o.Mass * r * r * r
		ax += dx * pull
		ay += dy * pull
		az += dz * pull
	}
	accelerations[it.X()] = [3]float32{ax, ay, az}
}

// BlackScholes prices European calls.
//
//gokernel:kernel
func BlackScholes(it kernel.Item, call, spot, strike, years []float64, rate, volatility float64) {
	i := it.X()
	spread := volatility * math.Sqrt(years[i])
	d := (math.Log(spot[i]/strike[i]) + (rate+volatility*volatility/2)*years[i]) / spread
	call[i] = spot[i]*normal(d) - strike[i]*math.Exp(-rate*years[i])*normal(d-spread)
}

// normal is the standard normal distribution function, as formula 26.2.17 of Abramowitz and Stegun approximates it.
func normal(d float64) float64 {
	k := 1 / (1 + 0.2316419*math.Abs(d))
	tail := 0.3989422804014327 * math.Exp(-d*d/2) *
		k * (0.31938153 + k*(-0.356563782+k*(1.781477937+k*(-1.821255978+k*1.330274429))))
	if d > 0 {
		return 1 - tail
	}
	return tail
}

// Mandelbrot counts the steps that each point of an n×n picture takes to escape.
//
//gokernel:kernel
func Mandelbrot(it kernel.Item, steps []int32, n, limit int, scale float32) {
	cx, cy := float32(it.X())*scale-2, float32(it.Y())*scale-1.5
	var x, y float32
	step := 0
	for ; step < limit && x*x+y*y <= 4; step++ {
		x, y = x*x-y*y+cx, 2*x*y+cy
	}
	steps[it.Y()*n+it.X()] = int32(step)
}

// Histogram counts bytes.
//
//gokernel:kernel
func Histogram(it kernel.Item, bins []uint32, data []uint8) {
	atomic.AddUint32(&bins[data[it.X()]], 1)
}

// A Sparse matrix is in compressed rows: row i is the entries from Starts[i] up to Starts[i+1].
type Sparse struct {
	Starts, Columns []int32
	Values          []float32
}

// SparseProduct multiplies x by m.
//
//gokernel:kernel
func SparseProduct(it kernel.Item, y []float32, m Sparse, x []float32) {
	row := it.X()
	var sum float32
	for j := m.Starts[row]; j < m.Starts[row+1]; j++ {
		sum += m.Values[j] * x[m.Columns[j]]
	}
	y[row] = sum
}

// Hash hashes each message.
//
//gokernel:kernel
func Hash(it kernel.Item, sums [][32]byte, messages [][64]byte) {
	sums[it.X()] = sha256.Sum256(messages[it.X()][:])
}

// Plus is a user's own sum.
//
//gokernel:reduce
func Plus(a, b float32) float32 { return a + b }
