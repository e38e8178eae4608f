package main

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These twelve were written without sight of the schedules, to show whether their speed carries over. There are two of
// each kind: rows, long loops, shared operands, atomics, structs and stencils.

type climb struct{ up, down float32 }

// climbing totals the metres that each cyclist rode uphill and downhill.
//
//gokernel:kernel
func climbing(it kernel.Item, climbs []climb, altitudes []float32, points int) {
	ride := it.X()
	profile := altitudes[ride*points : ride*points+points]
	var c climb
	for i := 1; i < len(profile); i++ {
		if rise := profile[i] - profile[i-1]; rise > 0 {
			c.up += rise
		} else {
			c.down -= rise
		}
	}
	climbs[ride] = c
}

// levelSpectra takes the baseline off the infrared spectrum of each food sample, and scales what is left to an area
// of one.
//
//gokernel:kernel
func levelSpectra(it kernel.Item, levelled, spectra matrix[float32]) {
	spectrum, out := spectra.Row(it.X()), levelled.Row(it.X())
	baseline := slices.Min(spectrum)
	var area float32
	for _, absorbance := range spectrum {
		area += absorbance - baseline
	}
	if area == 0 {
		return
	}
	for i, absorbance := range spectrum {
		out[i] = (absorbance - baseline) / area
	}
}

type limits struct{ lower, upper float32 }

func (l limits) allow(v float32) bool { return l.lower <= v && v <= l.upper }

// countRejects counts, for each dimension that a factory measures, the parts that are out of tolerance. The
// measurements have a row for each part.
//
//gokernel:kernel
func countRejects(it kernel.Item, rejects []int32, measurements []float32, drawing []limits) {
	dimension := it.X()
	count := 0
	for i := dimension; i < len(measurements); i += len(drawing) {
		if !drawing[dimension].allow(measurements[i]) {
			count++
		}
	}
	rejects[dimension] = int32(count)
}

type firing struct{ impulse, peakThrust float32 }

// rateMotors integrates the thrust of each test of a rocket motor by the trapezium rule, and finds its peak.
//
//gokernel:kernel fastmath
func rateMotors(it kernel.Item, firings []firing, thrust matrix[float32], dt float32) {
	motor := it.X()
	impulse, peak := float32(0), thrust.At(motor, 0)
	for t := range thrust.cols - 1 {
		before, after := thrust.At(motor, t), thrust.At(motor, t+1)
		impulse += (before + after) / 2 * dt
		peak = max(peak, after)
	}
	firings[motor] = firing{impulse, peak}
}

// A taste has a row of latent factors and a bias for each viewer, or for each film.
type taste struct {
	factors matrix[float32]
	bias    []float32
}

// predictStars guesses the rating, from one to five, that each viewer would give each film.
//
//gokernel:kernel
func predictStars(it kernel.Item, stars matrix[float32], viewers, films taste, average float32) {
	film, viewer := it.X(), it.Y()
	rating := average + viewers.bias[viewer] + films.bias[film]
	for k := range viewers.factors.cols {
		rating += viewers.factors.At(viewer, k) * films.factors.At(film, k)
	}
	stars.Set(viewer, film, min(max(rating, 1), 5))
}

// scoreDiets is the mean share of each nutrient's need that a person's diet meets, with no credit for an excess. The
// contents have a row for each food.
//
//gokernel:kernel fastmath
func scoreDiets(it kernel.Item, adequacy, servings, contents, needs []float32, foods int) {
	person, nutrients := it.X(), len(needs)
	var met float32
	for n, need := range needs {
		var intake float32
		for f := 0; f < foods; f++ {
			intake += servings[person*foods+f] * contents[f*nutrients+n]
		}
		if intake < need {
			met += intake / need
		} else {
			met++
		}
	}
	adequacy[person] = met / float32(nutrients)
}

type request struct {
	micros           uint32
	endpoint, status uint16
}

// latencies counts requests by the number of bits in their duration.
type latencies [33]uint64

// profileEndpoints makes a histogram of each web endpoint's successful requests.
//
//gokernel:kernel
func profileEndpoints(it kernel.Item, byEndpoint []latencies, requests []request) {
	r := requests[it.X()]
	if r.status >= 400 {
		return
	}
	atomic.AddUint64(&byEndpoint[r.endpoint][bits.Len32(r.micros)], 1)
}

// bookRooms finds by how much the number of a hotel chain's occupied rooms changes on each date.
//
//gokernel:kernel
func bookRooms(it kernel.Item, change []atomic.Int32, arrivals []int32, nights, rooms []uint8) {
	booking := it.X()
	arrival, n := int(arrivals[booking]), int32(rooms[booking])
	change[arrival].Add(n)
	if departure := arrival + int(nights[booking]); departure < len(change) {
		change[departure].Add(-n)
	}
}

type (
	rgb  struct{ r, g, b uint8 }
	cmyk struct{ c, m, y, k uint8 }
)

// separateInks turns a colour into the four inks of a printing press.
//
//gokernel:foreach
func separateInks(p rgb) cmyk {
	white := uint32(max(p.r, p.g, p.b))
	if white == 0 {
		return cmyk{k: 255}
	}
	ink := func(light uint8) uint8 { return uint8((white - uint32(light)) * 255 / white) }
	return cmyk{ink(p.r), ink(p.g), ink(p.b), uint8(255 - white)}
}

type battery struct {
	volts             [8]float32 // of each cell
	amps              float32
	charge, capacity  float32 // in ampere-hours
	bleeding, weakest uint16  // a bit for each cell, and a cell's number
}

// balanceCells counts the charge that entered each battery, and bleeds the cells that stand above its weakest.
//
//gokernel:kernel
func balanceCells(it kernel.Item, batteries []battery, hours, margin float32) {
	b := batteries[it.X()]
	b.charge = min(b.charge+b.amps*hours, b.capacity)
	b.weakest, b.bleeding = 0, 0
	for i, v := range b.volts {
		if v < b.volts[b.weakest] {
			b.weakest = uint16(i)
		}
	}
	for i, v := range b.volts {
		if v > b.volts[b.weakest]+margin {
			b.bleeding |= 1 << i
		}
	}
	batteries[it.X()] = b
}

// ruggedness is a map's mean difference in height between each point and its neighbours, of which the edges have fewer.
//
//gokernel:kernel
func ruggedness(it kernel.Item, index []float32, heights matrix[int16]) {
	col, row := it.X(), it.Y()
	here := int(heights.At(row, col))
	total, neighbours := 0, 0
	for r := row - 1; r <= row+1; r++ {
		for c := col - 1; c <= col+1; c++ {
			if r < 0 || r >= heights.rows || c < 0 || c >= heights.cols || r == row && c == col {
				continue
			}
			step := int(heights.At(r, c)) - here
			total += max(step, -step)
			neighbours++
		}
	}
	index[row*heights.cols+col] = float32(total) / float32(neighbours)
}

type morphogens struct{ u, v float32 }

// growSpots is a step of the Gray-Scott model of an animal's markings, on a skin whose opposite edges meet.
//
//gokernel:kernel
func growSpots(it kernel.Item, next, skin []morphogens, width int, feed, kill float32) {
	i, height := it.X(), len(skin)/width
	x, y := i%width, i/width
	left, right := skin[y*width+(x+width-1)%width], skin[y*width+(x+1)%width]
	above, below := skin[(y+height-1)%height*width+x], skin[(y+1)%height*width+x]
	u, v := skin[i].u, skin[i].v
	reaction := u * v * v
	next[i] = morphogens{
		u: u + 0.16*(left.u+right.u+above.u+below.u-4*u) - reaction + feed*(1-u),
		v: v + 0.08*(left.v+right.v+above.v+below.v-4*v) + reaction - (feed+kill)*v,
	}
}
