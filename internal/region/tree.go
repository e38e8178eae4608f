package region

import "iter"

// A Tree maps disjoint intervals of addresses to values. A search or a change takes logarithmic time, in whatever order
// the addresses come. Its zero value is empty.
//
// It is a treap (Seidel and Aragon, 1996) whose nodes lie in one slice, so that a tree that is reset and filled again
// allocates nothing.
type Tree[T any] struct {
	nodes      []node[T] // a link is an index here, and 0 is none
	root, free uint32
}

type node[T any] struct {
	start, end  uintptr
	left, right uint32 // of a free node, left is the next
	value       T
}

// priority orders the treap's heap. Nodes are numbered without regard to addresses, so a hash of the number is as
// good as a random one.
func priority(n uint32) uint32 {
	n = (n ^ n>>16) * 0x85ebca6b
	n = (n ^ n>>13) * 0xc2b2ae35
	return n ^ n>>16
}

// IsEmpty reports whether the tree holds nothing.
func (t *Tree[T]) IsEmpty() bool { return t.root == 0 }

// Reset empties the tree, and keeps its room.
func (t *Tree[T]) Reset() { t.nodes, t.root, t.free = Empty(t.nodes), 0, 0 }

// First returns the value of the first interval that overlaps the addresses from start up to end.
func (t *Tree[T]) First(start, end uintptr) (value T, ok bool) {
	value, _, ok = t.first(start, end)
	return value, ok
}

func (t *Tree[T]) first(start, end uintptr) (value T, after uintptr, ok bool) {
	var found *node[T]
	for i := t.root; i != 0; {
		if n := &t.nodes[i]; n.end > start {
			found, i = n, n.left
		} else {
			i = n.right
		}
	}
	if found == nil || max(found.start, start) >= end {
		return value, 0, false
	}
	return found.value, found.end, true
}

// Between yields, in order, the values of the intervals that overlap the addresses from start up to end. The loop may
// change the tree.
func (t *Tree[T]) Between(start, end uintptr) iter.Seq[T] {
	return func(yield func(T) bool) {
		for value, after, ok := t.first(start, end); ok && yield(value); {
			value, after, ok = t.first(after, end)
		}
	}
}

// All is Between for all addresses.
func (t *Tree[T]) All() iter.Seq[T] { return t.Between(0, ^uintptr(0)) }

// Insert adds an interval that is not empty, and overlaps no other.
func (t *Tree[T]) Insert(start, end uintptr, value T) {
	i := t.free
	if i != 0 {
		t.free = t.nodes[i].left
	} else {
		i = uint32(max(len(t.nodes), 1))
		for len(t.nodes) <= int(i) {
			t.nodes = append(t.nodes, node[T]{})
		}
	}
	added := &t.nodes[i]
	*added = node[T]{start: start, end: end, value: value}
	link := &t.root
	for *link != 0 && priority(*link) > priority(i) {
		link = t.nodes[*link].toward(start)
	}
	// The subtree that it displaces is split between its two sides.
	rest, left, right := *link, &added.left, &added.right
	for *link = i; rest != 0; {
		if n := &t.nodes[rest]; n.start < start {
			*left, left, rest = rest, &n.right, n.right
		} else {
			*right, right, rest = rest, &n.left, n.left
		}
	}
	*left, *right = 0, 0
}

func (n *node[T]) toward(start uintptr) *uint32 {
	if start < n.start {
		return &n.left
	}
	return &n.right
}

// Delete removes the interval that begins at start, which must be there.
func (t *Tree[T]) Delete(start uintptr) {
	link := &t.root
	for t.nodes[*link].start != start {
		link = t.nodes[*link].toward(start)
	}
	i := *link
	left, right := t.nodes[i].left, t.nodes[i].right
	t.nodes[i], t.free = node[T]{left: t.free}, i
	for left != 0 && right != 0 {
		if priority(left) > priority(right) {
			*link, link, left = left, &t.nodes[left].right, t.nodes[left].right
		} else {
			*link, link, right = right, &t.nodes[right].left, t.nodes[right].left
		}
	}
	if *link = max(left, right); t.root == 0 {
		t.Reset()
	}
}
