package corpus

import "github.com/gokernel/gokernel/kernel"

// Rows whose starts and lengths are loaded. Each kernel is forced into its schedules.

type raggedData struct {
	rows   [][]float32
	texts  []string
	tracks []*raggedTrack
	query  []float32
	out    []float32
}

type raggedTrack struct {
	points []struct{ x, y int32 }
	closed bool
}

//gokernel:kernel
func raggedScore(it kernel.Item, d raggedData) {
	var sum float32
	for i, v := range d.rows[it.X()] {
		sum += float32(v * d.query[i])
	}
	d.out[it.X()] = sum
}

// The second loop runs backward, and only in some items.
//
//gokernel:kernel
func raggedTwice(it kernel.Item, d raggedData) {
	row, top := d.rows[it.X()], float32(-1)
	for _, v := range row {
		top = max(top, v)
	}
	if d.out[it.X()] = top; it.X()%3 == 0 {
		return
	}
	for i := len(row) - 1; i >= 0; i-- {
		top = float32(top*0.5) - row[i]
	}
	d.out[it.X()] += top
}

// The data may end this loop, by a branch or by a fault.
//
//gokernel:kernel
func raggedScan(it kernel.Item, d raggedData) {
	text, h := d.texts[it.X()], uint16(0)
	for i := range len(text) {
		if text[i] == 0 {
			break
		}
		h = h*31 + uint16(255/(text[i]-250))
	}
	d.out[it.X()] = float32(h)
}

//gokernel:kernel
func raggedTracks(it kernel.Item, d raggedData) {
	t, area := d.tracks[it.X()], int32(0)
	if !t.closed {
		return
	}
	for _, p := range t.points {
		area += p.x * p.y
	}
	d.out[it.X()] = float32(area >> 8)
}
