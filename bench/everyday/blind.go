package main

import (
	"encoding/binary"
	"sync/atomic"

	"github.com/gokernel/gokernel/kernel"
)

// These twelve were written without sight of the schedules, to show whether their speed carries over. Three have since
// guided them: checksum, stockLevels and smoothSky.

// checksum is the Internet checksum of each packet.
//
//gokernel:kernel
func checksum(it kernel.Item, sums []uint32, packets []byte, length int) {
	packet := packets[it.X()*length : (it.X()+1)*length]
	var sum uint32
	for i := 0; i+1 < len(packet); i += 2 {
		sum += uint32(binary.BigEndian.Uint16(packet[i:]))
	}
	if len(packet)%2 == 1 {
		sum += uint32(packet[len(packet)-1]) << 8
	}
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	sums[it.X()] = ^sum & 0xffff
}

// stockLevels follows each product's stock from day to day. Demand that cannot be met is lost.
//
//gokernel:kernel
func stockLevels(it kernel.Item, levels, opening, delivered, demand []int32, days int) {
	sku := it.X()
	stock := opening[sku]
	for d := range days {
		i := sku*days + d
		stock += delivered[i] - demand[i]
		if stock < 0 {
			stock = 0
		}
		levels[i] = stock
	}
}

func meanSquare(samples []float32) (power float32) {
	for _, s := range samples {
		power += s * s
	}
	return power / float32(len(samples))
}

// loudness is the root mean square of each track.
//
//gokernel:kernel fastmath
func loudness(it kernel.Item, rms, tracks []float32) {
	length := len(tracks) / len(rms)
	begin := it.X() * length
	rms[it.X()] = kernel.Sqrt(meanSquare(tracks[begin : begin+length]))
}

// gcContent is the share of G and C among the known bases, in each window of a genome.
//
//gokernel:kernel
func gcContent(it kernel.Item, shares []float32, genome []byte, window int) {
	var gc, known int
	for _, base := range genome[it.X()*window:][:window] {
		switch base {
		case 'G', 'C':
			gc++
			known++
		case 'A', 'T':
			known++
		}
	}
	if known > 0 {
		shares[it.X()] = float32(gc) / float32(known)
	}
}

// A network has one hidden layer, with a row of weights, a bias and a vote for each unit.
type network struct {
	inputs                 int
	weights, biases, votes []float32
}

func (n *network) predict(features []float32) float32 {
	var logit float32
	for unit, bias := range n.biases {
		activation := bias
		for f, x := range features {
			activation += n.weights[unit*n.inputs+f] * x
		}
		logit += n.votes[unit] * max(activation, 0)
	}
	return 1 / (1 + kernel.Exp(-logit))
}

// triage scores each patient's risk.
//
//gokernel:kernel fastmath
func triage(it kernel.Item, risks, patients []float32, model network) {
	p := it.X()
	risks[p] = model.predict(patients[p*model.inputs : (p+1)*model.inputs])
}

// beamform finds the power of each of a sonar's beams over time. Each band of frequencies has its own steering weights.
//
//gokernel:kernel fastmath
func beamform(it kernel.Item, power, steering, signals []float32, beams, sensors, times int) {
	t, beam, band := it.X(), it.Y(), it.Z()
	w := steering[(band*beams+beam)*sensors:]
	x := signals[band*sensors*times:]
	amplitude := float32(0)
	for s := 0; s < sensors; s++ {
		amplitude += w[s] * x[s*times+t]
	}
	power[(band*beams+beam)*times+t] = amplitude * amplitude
}

type header struct {
	source, destination uint32
	length              uint16
	protocol, ttl       uint8
}

type traffic struct{ packets, bytes, expired atomic.Int64 }

// countTraffic keeps a router's counters for each protocol.
//
//gokernel:kernel
func countTraffic(it kernel.Item, byProtocol *[256]traffic, headers []header) {
	h := headers[it.X()]
	counters := &byProtocol[h.protocol]
	if h.ttl == 0 {
		counters.expired.Add(1)
		return
	}
	counters.packets.Add(1)
	counters.bytes.Add(int64(h.length))
}

// strongestGusts finds each weather station's highest wind speed. A reading that failed is negative.
//
//gokernel:kernel
func strongestGusts(it kernel.Item, strongest []int32, stations []uint16, speeds []int16) {
	i := it.X()
	if speeds[i] >= 0 {
		kernel.AtomicMax(&strongest[stations[i]], int32(speeds[i]))
	}
}

type creature struct {
	health, maxHealth int32
	poison            int32
	mana              float32
	cooldowns         [5]float32
}

func (c *creature) alive() bool { return c.health > 0 }

// tick advances a game's creatures by one frame.
//
//gokernel:kernel
func tick(it kernel.Item, creatures []creature, seconds float32) {
	c := &creatures[it.X()]
	if !c.alive() {
		return
	}
	if c.poison > 0 {
		c.health -= c.poison
		c.poison--
	} else if c.health < c.maxHealth {
		c.health++
	}
	c.mana = min(c.mana+2*seconds, 100)
	for spell := range c.cooldowns {
		c.cooldowns[spell] = max(c.cooldowns[spell]-seconds, 0)
	}
}

type tensor [3][3]float32

// vonMises is the equivalent stress in an element of a loaded part.
//
//gokernel:foreach
func vonMises(stress tensor) float32 {
	pressure := (stress[0][0] + stress[1][1] + stress[2][2]) / 3
	var sum float32
	for i, row := range stress {
		for j, s := range row {
			if i == j {
				s -= pressure
			}
			sum += s * s
		}
	}
	return kernel.Sqrt(1.5 * sum)
}

func clamp(v, low, high int) int { return min(max(v, low), high) }

// smoothSky convolves a telescope's exposure with its point spread function, to bring out faint stars.
//
//gokernel:kernel fastmath
func smoothSky(it kernel.Item, smooth, exposure []float32, width, height int, spread [5][5]float32) {
	x, y := it.X(), it.Y()
	var sum float32
	for dy := -2; dy <= 2; dy++ {
		for dx := -2; dx <= 2; dx++ {
			sum += spread[dy+2][dx+2] * exposure[clamp(y+dy, 0, height-1)*width+clamp(x+dx, 0, width-1)]
		}
	}
	smooth[y*width+x] = sum
}

// A globe is a grid that wraps around from east to west.
type globe struct{ longitudes, latitudes int }

func (g globe) index(lon, lat int) int { return lat*g.longitudes + (lon+g.longitudes)%g.longitudes }

// advect carries moisture on the wind for one step, by upwind differences. It leaves the poles as they were.
//
//gokernel:kernel
func advect(it kernel.Item, next, moisture, eastward, northward []float32, g globe, dt float32) {
	lon, lat := it.X(), it.Y()
	here := g.index(lon, lat)
	q := moisture[here]
	if lat == 0 || lat == g.latitudes-1 {
		next[here] = q
		return
	}
	west, east := moisture[g.index(lon-1, lat)], moisture[g.index(lon+1, lat)]
	south, north := moisture[g.index(lon, lat-1)], moisture[g.index(lon, lat+1)]
	next[here] = q - dt*(upwind(eastward[here], west, q, east)+upwind(northward[here], south, q, north))
}

func upwind(wind, behind, here, ahead float32) float32 {
	if wind > 0 {
		return wind * (here - behind)
	}
	return wind * (ahead - here)
}
