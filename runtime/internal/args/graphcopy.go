package args

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format/hashmap"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime/internal/channel"
)

// A source gives the bytes of an extent.
type source func(extent) []byte

func hostBytes(e extent) []byte { return unsafe.Slice((*byte)(pointerTo(e.start)), e.size()) }

// bytesIn returns the source for a graph's extents in a copy of its storage, or of the start of that.
func bytesIn(storage []byte) source {
	return func(e extent) []byte {
		return storage[min(e.offset, len(storage)):min(e.offset+e.size(), len(storage))]
	}
}

// inParts calls do for the extents, or for parts of large ones, on all cores. It skips the rest once stop is closed.
func inParts(extents []extent, stop <-chan struct{}, do func(i int, part extent)) {
	const step = 1 << 20
	type job struct {
		first, end int
		from       uintptr // if not 0, the job is a step of one extent
	}
	var jobs []job
	for i := 0; i < len(extents); {
		first := i
		for size := 0; i < len(extents) && size < step && extents[i].size() <= step; i++ {
			size += extents[i].size() + 64
		}
		if i > first {
			jobs = append(jobs, job{first: first, end: i})
			continue
		}
		for from := extents[i].start; from < extents[i].end; from = (from + step) &^ (granule - 1) {
			jobs = append(jobs, job{i, i + 1, from})
		}
		i++
	}
	_ = InParallel(len(jobs), func(j int) error { // nothing fails
		for i, job := jobs[j].first, jobs[j]; i < job.end && (i > job.first || !channel.Closed(stop)); i++ {
			if job.from == 0 {
				do(i, extents[i])
			} else {
				do(i, extents[i].clip(job.from, (job.from+step)&^(granule-1)))
			}
		}
		return nil
	})
}

// eachStored calls do for what the extents have of the storage up to an offset, on all cores. It skips the rest once stop
// is closed.
func (g *Graph) eachStored(end int, stop <-chan struct{}, do func(part extent)) {
	const step = 256 << 10
	_ = InParallel((end+step-1)/step, func(job int) error { // nothing fails
		if !channel.Closed(stop) {
			g.extents.stored(job*step, min(end, (job+1)*step), do)
		}
		return nil
	})
}

// overlay copies what g has of another graph's memory into a copy of its storage, or of the start of that.
func (g *Graph) overlay(storage []byte, other *Graph, from source, stop <-chan struct{}) {
	other.eachStored(other.room, stop, func(e extent) {
		if len(from(e)) == 0 {
			return
		}
		g.extents.parts(e.start, e.end, func(to extent) {
			if to.offset < len(storage) {
				copy(storage[to.offset:], from(e.clip(to.start, to.end)))
			}
		})
	})
}

// NewStorage returns room for a copy of the storage.
func (g *Graph) NewStorage() []byte { return region.Of(make([]uint64, g.room/8)).Bytes() }

// words returns the words with roles in the image, or in a copy of the storage.
func (g *Graph) words(b []byte) []uintptr {
	return unsafe.Slice((*uintptr)(unsafe.Pointer(&b[0])), 2*len(g.roles))
}

// eachWord calls do for the numbers from first up to end, on all cores.
func eachWord(first, end int, do func(i int)) {
	_ = InParallel((end-first+batch-1)/batch, func(job int) error { // nothing fails
		for i := first + job*batch; i < min(end, first+(job+1)*batch); i++ {
			do(i)
		}
		return nil
	})
}

// Gather fills a new storage, or the start of one, from the host's memory, unless stop is closed first.
func (g *Graph) Gather(storage []byte, stop <-chan struct{}) {
	g.eachStored(len(storage), stop, func(e extent) { copy(storage[e.offset:], hostBytes(e)) })
}

// Pieces returns an OpenCL device's storage, with its template. They are read from the host's memory when they are made.
func (g *Graph) Pieces() []Piece {
	pieces := make([]Piece, (g.room+chunkBytes-1)/chunkBytes)
	for n := range pieces {
		start := n * chunkBytes
		pieces[n] = Piece{start, min(chunkBytes, g.room-start), func(to []byte) error {
			clear(to)
			g.extents.stored(start, start+len(to), func(e extent) { copy(to[e.offset-start:], hostBytes(e)) })
			g.WriteTemplate(to, start)
			return nil
		}}
	}
	return pieces
}

// slice returns the memory of the graph's slice, which must be alive.
func (g *Graph) slice() region.Range { return region.Of(hostBytes(g.root)) }

// Is reports whether the elements of that type in r are the graph's whole slice.
func (g *Graph) Is(element reflect.Type, r region.Range) bool {
	return element == g.element && r.Start() == g.root.start && r.End() == g.root.end
}

// Part returns the graph of some elements in g, by the links that g has. It may have no image.
func (g *Graph) Part(element reflect.Type, r region.Range) *Graph {
	if g.Is(element, r) {
		return g
	}
	return reach(element, r, g.made, func(at unsafe.Pointer) unsafe.Pointer { return cmp.Or(g.imageOf(wordAt(at)), at) })
}

func wordAt(p unsafe.Pointer) region.Range { return region.Range{Ptr: p, Size: wordSize} }

// Holds reports whether g has all of a graph of the host's, with the same links.
func (g *Graph) Holds(part *Graph) bool {
	holds := func(e extent) bool {
		own, ok := g.extents.around(e.start, e.end)
		if !ok || e.offset >= len(part.image) {
			return ok
		}
		shift := own.clip(e.start, e.end).offset - e.offset
		for at := e.offset &^ int(wordSize-1); at < e.offset+e.size(); at += int(wordSize) {
			if r := part.role(at / int(wordSize)); r != plain && r != capacity &&
				(at+shift >= len(g.image) || !bytes.Equal(part.image[at:][:wordSize], g.image[at+shift:][:wordSize])) {
				return false
			}
		}
		return true
	}
	for c := range classes {
		if !part.extents.between(c, 0, ^uintptr(0), holds) {
			return false
		}
	}
	return true
}

// With returns the graph that g becomes when a part of it gets the host's links.
func (g *Graph) With(part *Graph) *Graph {
	made := &Made{ask: func(value unsafe.Pointer, _ func() unsafe.Pointer) unsafe.Pointer {
		return cmp.Or(part.made.find(value), g.made.find(value))
	}}
	next := reach(g.element, g.slice(), made, func(at unsafe.Pointer) unsafe.Pointer {
		if p := part.imageOf(wordAt(at)); p != nil {
			return p
		}
		return g.imageOf(wordAt(at))
	})
	made.ask = nil
	next.inherit(g, part)
	next.overlay(next.newImage(), g, bytesIn(g.image), nil)
	next.overlay(next.image, part, bytesIn(part.image), nil)
	next.typeImage(next.imageOf(next.slice()))
	return next
}

// Merge is Gather for a graph from [Graph.With]: it takes the part from the host, and the rest from the old storage.
func (g *Graph) Merge(storage []byte, old *Graph, oldStorage []byte, part *Graph, stop <-chan struct{}) {
	g.overlay(storage, old, bytesIn(oldStorage), stop)
	g.overlay(storage, part, hostBytes, stop)
}

// Ranges returns the graph's memory in order of address, apart from what is constant. The slice must be alive.
func (g *Graph) Ranges() (ranges []region.Range) {
	var linked []region.Range
	g.extents.stored(0, g.constantFrom, func(e extent) { linked = append(linked, region.Of(hostBytes(e))) })
	g.extents.stored(g.constantTo, g.room, func(e extent) {
		for len(linked) > 0 && linked[0].Start() < e.start {
			ranges, linked = append(ranges, linked[0]), linked[1:]
		}
		ranges = append(ranges, region.Of(hostBytes(e)))
	})
	return append(ranges, linked...)
}

// A Stage is the way of a Put or a Get between some of a graph's memory on the host, and runs of its storage.
type Stage struct {
	Runs []Run

	graph   *Graph
	extents []extent // by offset
	runs    []int    // by extent
}

// A Run is bytes of the storage from an offset on.
type Run struct {
	Offset, Size int
	Bytes        []byte // nil until the stage is gathered or made ready
}

// Stage returns the stage for ranges that g contains. The runs of a download may include other bytes.
func (g *Graph) Stage(ranges []region.Range, download bool) *Stage {
	const maxGap = 16 << 10
	s := &Stage{graph: g}
	for _, r := range ranges {
		g.extents.parts(r.Start(), r.End(), func(part extent) { s.extents = append(s.extents, part) })
	}
	slices.SortFunc(s.extents, func(a, b extent) int { return cmp.Compare(a.offset, b.offset) })
	padded := false // nothing but padding follows the last extent in its granule
	for _, e := range s.extents {
		own, _ := g.extents.around(e.start, e.end)
		joins := false
		if n := len(s.Runs); n > 0 {
			end := s.Runs[n-1].Offset + s.Runs[n-1].Size
			joins = end == e.offset || download && e.offset-end < maxGap ||
				padded && e.start == own.start && (end+granule-1)/granule == e.offset/granule
		}
		if !joins {
			s.Runs = append(s.Runs, Run{Offset: e.offset})
		}
		last := &s.Runs[len(s.Runs)-1]
		last.Size, padded, s.runs = e.offset+e.size()-last.Offset, e.end == own.end, append(s.runs, len(s.Runs)-1)
	}
	return s
}

// Size returns the bytes in all runs.
func (s *Stage) Size() (size int) {
	for _, r := range s.Runs {
		size += r.Size
	}
	return size
}

// Intervals yields the offset and the size of each run.
func (s *Stage) Intervals(yield func(offset, size int) bool) {
	for _, r := range s.Runs {
		if !yield(r.Offset, r.Size) {
			return
		}
	}
}

// Ready gives the runs their memory.
func (s *Stage) Ready() {
	room := make([]byte, s.Size())
	for i := range s.Runs {
		r := &s.Runs[i]
		r.Bytes, room = room[:r.Size], room[r.Size:]
	}
}

func (s *Stage) staged(i int, part extent) []byte {
	r := &s.Runs[s.runs[i]]
	return r.Bytes[part.offset-r.Offset:][:part.size()]
}

// Gather fills the runs from the host's memory, unless stop is closed first.
func (s *Stage) Gather(stop <-chan struct{}) {
	s.Ready()
	inParts(s.extents, stop, func(i int, part extent) { copy(s.staged(i, part), hostBytes(part)) })
}

// Scatter brings the runs to the host's memory. It leaves the links alone, and stores only where there is a difference,
// since a graph may reach memory that is read-only.
func (s *Stage) Scatter(stop <-chan struct{}) {
	inParts(s.extents, stop, func(i int, part extent) {
		host, staged := hostBytes(part), s.staged(i, part)
		s.graph.eachPlain(part.offset, len(host), func(from, to int) {
			if !bytes.Equal(host[from:to], staged[from:to]) {
				copy(host[from:to], staged[from:to])
			}
		})
	})
}

// eachPlain yields the intervals of some bytes of the storage that are no part of a link, counting from their start.
func (g *Graph) eachPlain(offset, size int, yield func(from, to int)) {
	from := 0
	for at := 0; at < size && offset < len(g.image); {
		next := min(size, ((offset+at)|int(wordSize-1))+1-offset)
		if g.role((offset+at)/int(wordSize)) != plain {
			if from < at {
				yield(from, at)
			}
			from = next
		}
		at = next
	}
	if from < size {
		yield(from, size)
	}
}

// Differs reports whether a copy of r from the storage differs from the host's, in its data or in the links.
func (g *Graph) Differs(r region.Range, stored []byte) (differs bool) {
	offset, host, last := g.offsetOf(r), r.Bytes(), 0
	links := func(to int) {
		differs = differs || last < to && !bytes.Equal(host[last:to], g.image[offset+last:offset+to])
	}
	g.eachPlain(offset, len(host), func(from, to int) {
		links(from)
		differs, last = differs || !bytes.Equal(host[from:to], stored[from:to]), to
	})
	links(len(host))
	return differs
}

// A keptMap is a map in a graph: the addresses of its word and of its table.
type keptMap struct {
	typ       reflect.Type
	at, table uintptr
}

// Relink makes the links in some bytes of the storage lead within it, so that Go's own code can follow them. It
// returns the maps that it has made, which the storage hides from the collector, by the offsets of their tables.
func (g *Graph) Relink(storage []byte, offset, size int) map[int]reflect.Value {
	if offset >= len(g.image) {
		return nil
	}
	image, stored, base := g.words(g.image), g.words(storage), region.Of(storage).Start()
	first, end := offset/int(wordSize), min(offset+size, len(g.image))/int(wordSize)
	eachWord(first, end, func(i int) {
		switch g.role(i) {
		case pointer:
			stored[i] = base + uintptr(g.Offset(image[i]))
		case capacity:
			stored[i] = image[i-1]
		case opaque, mapPointer, length, emptyPointer, constantPointer:
			stored[i] = image[i]
		case plain:
		}
	})
	// Maps hold each other, so all are made before any is filled.
	maps := map[int]reflect.Value{}
	for _, m := range g.maps {
		if i, table := g.Offset(m.at)/int(wordSize), g.Offset(m.table); first <= i && i < end {
			if !maps[table].IsValid() {
				maps[table] = reflect.MakeMap(m.typ)
			}
			stored[i] = maps[table].Pointer()
		}
	}
	for table, m := range maps {
		hashmap.Fill(m, unsafe.Pointer(&storage[table]))
	}
	return maps
}
