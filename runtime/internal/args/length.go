package args

// A tally counts links, and the elements that they refer to.
type tally struct{ links, elements int }

func (t *tally) add(other tally) {
	t.links, t.elements = t.links+other.links, t.elements+other.elements
}

// MeanLength returns about how long the slices or strings are that lead to a node in the arena. It serves only to choose
// among variants, so a graph answers for all that it has of the type.
func (s *Set) MeanLength(n *Node) int {
	var t tally
	for _, b := range s.Bundles {
		if b.Kept != nil {
			t.add(GraphOf(b.Kept).lengths[n.Type])
		} else if b.Walk != nil {
			t.add(b.nodes[n.Number].lengths)
		}
	}
	for i := len(s.Layout.Nodes); i < len(s.Spans); i++ {
		if span := &s.Spans[i]; span.Node == n {
			t.add(tally{1, span.Len - span.Spare})
		}
	}
	return t.elements / max(t.links, 1)
}
