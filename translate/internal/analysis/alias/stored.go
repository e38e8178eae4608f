package alias

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A hostCell is the pointers that are stored in one word of the host's headers of some type. Any two arguments may
// overlap, so it does not matter in which.
type hostCell struct {
	word  *ir.Header
	holds pointer
}

func (s *Sets) hostCell(word *ir.Header) *hostCell {
	for _, c := range s.host {
		if c.word.Word == word.Word && types.IdenticalIgnoreTags(c.word.Go.Underlying(), word.Go.Underlying()) {
			return c
		}
	}
	s.host = append(s.host, &hostCell{word: word})
	return s.host[len(s.host)-1]
}

// StoresInHost reports whether v may store a word of a header in the host's memory.
func (s *Sets) StoresInHost(v *ir.Value) bool {
	return v.Op == ir.Store && v.Header() != nil && slices.ContainsFunc(s.Of(v.Args[0]), func(o *ir.Object) bool { return o.Space == ir.Global })
}

// Stored returns all that the pointers which are stored in the host's memory may lead to. It does not follow the host's
// own pointers, nor those that a Snapshot copies.
func (s *Sets) Stored() map[*ir.Object]bool {
	stored := map[*ir.Object]bool{}
	var add func(...*ir.Object)
	add = func(set ...*ir.Object) {
		for _, o := range set {
			if stored[o] {
				continue
			}
			stored[o] = true
			for _, c := range s.in(o).cells {
				add(c.holds.objects...)
			}
			for _, target := range o.Refs {
				add(target)
			}
		}
	}
	for _, c := range s.host {
		add(c.holds.objects...)
	}
	return stored
}
