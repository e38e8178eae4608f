package corpus

import "github.com/gokernel/gokernel/kernel"

// Each of these kernels has a fast variant. An item writes only out[y*width+x].

type numbersIn struct{ n, step, big, near int }

//gokernel:kernel
func strided(it kernel.Item, p numbersIn, in []int32, out []int64) {
	sum := int64(0)
	for k := range p.n {
		sum += int64(in[it.Y()*p.n+k] * in[k*p.step+it.X()])
	}
	out[it.Y()*it.Size().X+it.X()] = sum
}

//gokernel:kernel
func clamped(it kernel.Item, p numbersIn, in []int32, out []int64) {
	sum := int64(0)
	for d := -2; d <= 2; d++ {
		row := in[min(max(it.Y()+d, 0), p.n-1)*p.step:]
		sum = 3*sum + int64(row[(it.X()+d+2)%p.step])
	}
	out[it.Y()*it.Size().X+it.X()] += sum
}

//gokernel:kernel
func triangular(it kernel.Item, p numbersIn, in []int32, out []int64) {
	cell := &out[it.Y()*it.Size().X+it.X()]
	for k := it.X() + p.step; k > it.Y(); k -= 2 {
		if k != p.n {
			*cell += int64(in[k>>1])
		}
	}
}

// The intermediates of this one pass 2³¹, 2³² or 2⁶³ where its results do not.
//
//gokernel:kernel
func offsets(it kernel.Item, p numbersIn, in []int32, out []int64) {
	from := p.big + it.X()*p.step
	sum := int64(from >> 1)
	for k, iterations := from, 0; k <= from+p.n && iterations < 50; k, iterations = k+3, iterations+1 {
		sum += int64(in[k-p.near]) + int64(int32(k)/2)
	}
	out[it.Y()*it.Size().X+it.X()] = sum
}

// The loops of this one may make no iteration, or fault in their first.
//
//gokernel:kernel
func idle(it kernel.Item, p numbersIn, in []int32, out []int64) {
	at := it.X() + 5
	for k := 0; k < p.n; k++ {
		at += k
	}
	sum := int64(in[at])
	for k := it.Y(); k < p.n; k += 40 / p.step {
		if sum += int64(in[k]); p.step < 0 {
			break
		}
	}
	out[it.Y()*it.Size().X+it.X()] = sum
}

// A step that would fault is never taken here, and a negative number never shrinks to zero.
//
//gokernel:kernel
func stalled(it kernel.Item, p numbersIn, in []int32, out []int64) {
	at, by := uint(it.X()+9), uint(p.step)
	for ; at < uint(max(p.n, 0)) && by != 0; at += 1 + 5%by {
		out[it.Y()*it.Size().X+it.X()]++
	}
	iterations := 0
	for v := p.step; uint(v) > 0 && iterations != 90; v >>= 1 {
		iterations++
	}
	if iterations > 80 {
		out[it.Y()*it.Size().X+it.X()] += int64(in[at])
	}
	out[it.Y()*it.Size().X+it.X()] += int64(in[at])
}
