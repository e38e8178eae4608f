package alias

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// In a large kernel, thousands of pointers have the same hundreds of objects. Such sets are kept once, so that their
// unions, and what loads find in them, are worked out once too.

// large is the least size at which that pays.
const large = 8

// An identity tells sets apart by where they lie.
type identity struct {
	first **ir.Object
	size  int
}

func identify(set Set) identity { return identity{&set[0], len(set)} }

// A pool holds the large sets of one analysis.
type pool struct {
	sets     map[uint64][]Set // by a hash of their objects
	unions   map[[2]identity]Set
	readings map[question]*reading

	// A store to many objects, or a load from them, asks for one union many times in a row.
	last      [2]identity
	lastUnion Set
}

// union is the function of that name, with its results remembered.
func (p *pool) union(a, b Set) Set {
	if len(b) == 1 && len(a) > 0 && a[0] == b[0] { // as with Unknown, which comes first
		return a
	}
	if len(a) == 0 || len(b) == 0 || len(a)+len(b) < large || identify(a) == identify(b) {
		return union(a, b)
	}
	if p.unions == nil {
		p.sets, p.unions = map[uint64][]Set{}, map[[2]identity]Set{}
	}
	key := [2]identity{identify(a), identify(b)}
	if key == p.last {
		return p.lastUnion
	}
	both, known := p.unions[key]
	if !known {
		if both = union(a, b); identify(both) != key[0] && identify(both) != key[1] {
			both = p.intern(both)
		}
		p.unions[key] = both
	}
	p.last, p.lastUnion = key, both
	return both
}

func (p *pool) intern(set Set) Set {
	var hash uint64
	for _, o := range set {
		hash = hash*1099511628211 + uint64(o.ID) + 1
	}
	if i := slices.IndexFunc(p.sets[hash], func(known Set) bool { return slices.Equal(known, set) }); i >= 0 {
		return p.sets[hash][i]
	}
	p.sets[hash] = append(p.sets[hash], set)
	return set
}

// A question is all that decides what a load finds.
type question struct {
	from identity
	at   ir.Offsets
	word int64
	typ  types.Type
}

// A reading is the answer so far.
type reading struct {
	holds   pointer
	visited moment // the first that it has not seen
	sweep   int    // the last in which it was brought up to date
}

func (p *pool) reading(from Set, at ir.Offsets, header *ir.Header) *reading {
	q := question{from: identify(from), at: at}
	if header != nil {
		q.word, q.typ = header.Word, header.Go
	}
	if p.readings == nil {
		p.readings = map[question]*reading{}
	}
	r := p.readings[q]
	if r == nil {
		r = new(reading)
		p.readings[q] = r
	}
	return r
}
