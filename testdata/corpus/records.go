package corpus

import "github.com/gokernel/gokernel/kernel"

// These kernels give each item a record, for the packed variant. All take an output, an input and a width.

type mote struct {
	at, speed [3]int32
	mass      int32
}

type ledgerEntry struct {
	amount int64
	kind   uint8
	branch int16
	days   uint32
	limit  int64
	spare  [2]int32
}

//gokernel:kernel
func driftMotes(it kernel.Item, out, in []mote, w int) {
	p := &out[it.X()]
	p.speed[1] -= int32(w) * in[it.X()].mass
	for d := range p.at {
		if p.at[d] += p.speed[d]; p.at[d] < 0 {
			p.speed[d] = -p.speed[d]
		}
	}
}

//gokernel:kernel
func updateSomeEntries(it kernel.Item, out []ledgerEntry, in []uint8, _ int) {
	if k := in[it.X()]; k&1 != 0 {
		e := &out[it.X()]
		e.amount += int64(e.days)
		e.spare[k>>1&1]++
		e.kind = k
	}
}

// It writes some fields and reads none, so the others must be left alone.
//
//gokernel:kernel
func writeSomeFields(it kernel.Item, out []ledgerEntry, in []mote, _ int) {
	if m := in[it.X()]; m.mass&3 != 0 {
		e := &out[it.X()]
		if e.amount = int64(m.at[0]); m.at[1] < 0 {
			e.branch = 1
		} else {
			e.branch = int16(m.speed[2])
		}
	}
}

// Which fields it writes depends on the item, so only the input has a tile.
//
//gokernel:kernel
func writeEitherField(it kernel.Item, out, in []mote, _ int) {
	if m := in[it.X()]; m.mass < 0 {
		out[it.X()].mass = m.at[0]
	} else {
		out[it.X()].at[1] = m.speed[2]
	}
}

//gokernel:kernel
func rotateTriples(it kernel.Item, out, in []int32, w int) {
	i := 3 * (it.Y()*w + it.X())
	out[i+1], out[i+2] = out[i+2]+in[i], out[i+1]^in[i+2]
}

// Items of different rows share a record, and each writes a part of it.
//
//gokernel:kernel
func interleaveRows(it kernel.Item, out, in []int32, w int) {
	out[3*it.X()+it.Y()] = in[it.Y()*w+it.X()]
}

//gokernel:kernel
func shuffleBytes(it kernel.Item, out [][11]byte, in [][24]byte, _ int) {
	for j := range out[it.X()] {
		out[it.X()][j] ^= in[it.X()][2*j] + in[it.X()][in[it.X()][23]&15]
	}
}

//gokernel:kernel
func sumLongRecords(it kernel.Item, out [][2]int64, in [][100]int32, _ int) {
	var sums [2]int64
	for j := range in[it.X()] {
		sums[j&1] += int64(in[it.X()][j])
	}
	out[it.X()] = sums
}

// Its second check stays, and comes between stores.
//
//gokernel:kernel
func lookUpMasses(it kernel.Item, out []mote, in []int32, _ int) {
	p := &out[it.X()]
	p.at[0]++
	p.mass = in[p.mass]
}
