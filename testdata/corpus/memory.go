package corpus

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func memory(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = memoryCase(name, a[it.X()], b[it.X()])
}

func memoryCase(name string, a, b uint64) uint64 {
	switch name {
	case "values":
		return values(a, b)
	case "pointers":
		return pointers(a, b)
	case "windows":
		return windows(a, b)
	case "moves":
		return moves(a, b)
	case "grown":
		return grown(a, b)
	case "equality":
		return equality(a, b)
	case "texts":
		return texts(a, b)
	case "conversions":
		return conversions(a, b)
	case "linked":
		return linked(a, b)
	case "tables":
		return tables(a, b)
	case "hollow":
		return hollow(a, b)
	case "hostileText":
		return digest(hostile[a%uint64(len(hostile)):]) + uint64("??/\\"[b%4])
	}
	panic(noSuchCase)
}

const hostile = "*/ \"quoted\" ??/\n//gokernel:code x\n\x00\xff%s\r\u2028 /* \\"

type cell struct {
	on    bool
	level int64
	grid  [2][3]uint8
	ratio float32
}

func marked(c cell, at uint64) cell {
	c.grid[at%2][at%3] = uint8(at)
	return c
}

func values(a, b uint64) (r uint64) {
	cells := [3]cell{1: {level: int64(a)}}
	saved := cells
	cells[a%3] = marked(cells[b%3], b)
	cells[0], cells[1] = cells[1], cells[0]
	for i, c := range cells { // over a copy
		cells[2].level++
		r = mix(r, uint64(c.level), digest(c.grid[b%2][:]), bit(c == saved[i]))
	}
	for _, c := range &cells { // and not
		cells[2].level++
		r += uint64(c.level)
	}
	return r
}

func pointers(a, b uint64) uint64 {
	x, y, z := a, b, new(uint64)
	choices := [3]*uint64{&x, &y, z}
	p, q := choices[a%3], choices[b%3]
	pp := &p
	**pp += 5
	*q *= 3
	*pp = z
	*p -= x
	return mix(x, y, *z, bit(p == q), bit(q == &y), bit(q != nil), *new(a + 1))
}

func windows(a, b uint64) uint64 {
	store := [8]uint64{1, 2, 3, 4, 5, 6, 7, a}
	s := store[a%4 : 4+b%3 : 6+a%3]
	t := s[len(s):cap(s)]
	rows := [][]uint64{s, t, nil, {}}
	row := rows[b%4]
	if len(row) > 1 {
		(*[2]uint64)(row)[1] = b
	}
	return mix(mix(store[:]...), mix(row...), uint64(cap(row)), bit(row == nil), bit(row[:0] == nil))
}

func moves(a, b uint64) uint64 {
	var text [12]byte
	n := copy(text[a%5:], "overlapping text")
	m := copy(text[b%12:], text[a%12:])
	clear(text[b%3 : a%4+2])
	cells := [3]cell{{level: 1}, {on: true}, {ratio: 2}}
	copy(cells[a%3:], cells[b%3:])
	clear(cells[:a&1])
	return mix(digest(text[:]), uint64(n), uint64(m), uint64(cells[0].level), bit(cells[1].on), word(cells[2].ratio))
}

func grown(a, b uint64) uint64 {
	made := make([]uint64, a%4, 8)
	shared := append(made, b, b+1)
	_ = append(made, 7) // overwrites the first b
	var fresh []uint64
	fresh = append(fresh, a)
	fresh = append(fresh, shared[:2]...)
	full := made[:1:1]
	moved := append(full, 9)
	moved[0]++
	sized := make([]uint16, uint8(b)%16)
	return mix(mix(shared...), mix(fresh...), mix(moved...), full[0], uint64(len(sized)), digest(append([]byte(nil), "ab"[a%3:]...)))
}

func equality(a, b uint64) uint64 {
	type entry struct {
		name  string
		_     int32
		ratio [2]float64
		kind  any
	}
	make := func(v uint64) entry {
		return entry{name: "aab"[v&1:][:1+v>>1&1], ratio: [2]float64{1, float64(v>>2&1) / float64(v>>3&1)}, kind: uint8(v >> 4 & 1)}
	}
	zero := float32(a & 1)
	return mix(bit(make(a) == make(b)), bit([1]entry{make(a)} != [1]entry{make(a)}), bit(cell{ratio: zero} == cell{ratio: -zero}))
}

func texts(a, b uint64) (r uint64) {
	const all = "aé世😀\xff\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80z\xe4\xb8"
	s, t := all[a%uint64(len(all)):], all[b%3:b%20+2]
	for i, c := range s {
		r = mix(r, uint64(i), uint64(c))
	}
	switch t {
	case "aé", "":
		r++
	}
	return mix(r, bit(s < t), bit(s >= t), bit(s == t), digest(min(s, t)), digest(max(s, "b")))
}

func conversions(a, b uint64) uint64 {
	raw := [6]byte{byte(a), byte(a >> 8), byte(b), 'x', byte(b >> 8), 0xa9}
	s := string(raw[a%3:])
	raw[3]++ // s has its own bytes
	back := []byte(s)
	back[0]++
	runes := []rune(s)
	return mix(digest(s), digest(back), digest(string(rune(b))), uint64(len(runes)), uint64(runes[1]), digest(string(runes)),
		digest(s[:2]+"-"+s[2:]))
}

type link struct {
	value uint64
	next  *link
}

func linked(a, b uint64) (r uint64) {
	var pool [5]link
	var head *link
	for i := range a % 6 {
		pool[i] = link{b >> i, head}
		head = &pool[i]
	}
	for l := head; l != nil; l = l.next {
		r = mix(r, l.value)
	}
	return r
}

var (
	squares = func() (t [300]uint32) {
		for i := range t {
			t[i] = uint32(i * i)
		}
		return t
	}()
	planets = []struct {
		name  string
		moons []uint8
	}{{"Earth", []uint8{1}}, {"Venus", nil}, {"Mars", []uint8{2, 3}}}
)

func tables(a, b uint64) uint64 {
	own := [2]uint32{uint32(a), uint32(b)}
	s := squares[a%299:]
	if a < b {
		s = own[:]
	}
	p := &planets[b%3]
	return mix(uint64(s[1]), digest(p.name), digest(p.moons))
}

func hollow(a, b uint64) (r uint64) {
	var none [0]uint64
	marks := make([]struct{}, a%5)
	type tail struct {
		v uint8
		_ struct{}
	}
	tails := [2]tail{{v: uint8(a)}, {v: uint8(b)}}
	for range marks[len(none):] {
		r += uint64(tails[r&1].v)
	}
	var absent *[3]int
	for i := range absent { // needs only the length
		r += uint64(i)
	}
	return r + bit(none == [0]uint64{})
}
