package hostmem

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// Tags returns the tags that a launch may bring in a value of an interface or a function type. Until the graph is
// frozen, a later call may return more after those.
type Tags func(types.Type) []*ir.Object

// A family is the nodes for the values of one interface of the host's, and of all the interfaces behind it, by dynamic
// type. Sharing them makes a tree of any depth a few nodes, and keeps apart what two arguments hold.
type family struct{ nodes typeutil.Map }

// A Case is a dynamic type or a function that a link may hold.
type Case struct {
	Tag    *ir.Object
	Target *Node // of an interface's value, once that is followed; nil for a function

	holdsFunc types.Type // if that value is a function, its type
}

// IsBox reports whether the node is values that interfaces hold, to which no pointer of Go's can point.
func (n *Node) IsBox() bool { return n.box }

func holdsCode(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Interface, *types.Signature:
		return true
	}
	return false
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// findCases brings the cases of an interface or a function up to date.
func (g *Graph) findCases(k *Link) {
	if g.frozen {
		return
	}
	if k.taken == nil {
		k.taken = map[types.Type]int{}
	}
	add := func(t types.Type) {
		tags := g.tags(t)
		for _, tag := range tags[k.taken[t]:] {
			if !slices.ContainsFunc(k.Cases, func(c *Case) bool { return c.Tag == tag }) {
				k.Cases = append(k.Cases, g.newCase(tag))
			}
		}
		k.taken[t] = len(tags)
	}
	add(k.Type)
	for _, c := range k.Cases {
		if c.holdsFunc != nil {
			add(c.holdsFunc)
		}
	}
}

func (g *Graph) newCase(tag *ir.Object) *Case {
	if tag.Go != nil && isFunc(g.word(tag.Go)) {
		return &Case{Tag: tag, holdsFunc: g.word(tag.Go)}
	}
	return &Case{Tag: tag}
}

// word returns the type of the second word of an interface that holds a t.
func (g *Graph) word(t types.Type) types.Type {
	if word := g.layouts.InWord(t); word != nil {
		return word
	}
	return types.NewPointer(t)
}

// followCode returns the objects that a word of an interface or a function may name.
func (n *Node) followCode(k *Link, word int64) (objects []*ir.Object) {
	n.graph.findCases(k)
	for _, c := range k.Cases {
		switch {
		case c.Tag.Go == nil:
			if word > 0 || isFunc(k.Type) {
				objects = append(objects, c.Tag)
			}
		case word == 0:
			objects = append(objects, c.Tag)
		case c.holdsFunc == nil && (c.Target != nil || !n.graph.frozen):
			objects = append(objects, n.followCase(k, c).obj)
		}
	}
	return n.graph.trace(k, objects)
}

func (n *Node) followCase(k *Link, c *Case) *Node {
	if c.Target != nil {
		return c.Target
	}
	if k.family == nil {
		if k.family = n.family; k.family == nil {
			k.family = new(family)
		}
	}
	t := c.Tag.Go
	if c.Target, _ = k.family.nodes.At(t).(*Node); c.Target != nil {
		return c.Target
	}
	name := types.TypeString(t, func(*types.Package) string { return "" })
	c.Target = n.newChild(n.nameOf(k)+".("+strings.ReplaceAll(name, " ", "")+")", n.graph.word(t))
	c.Target.family, c.Target.box, c.Target.unpinned = k.family, n.graph.layouts.InWord(t) == nil, true
	k.family.nodes.Set(t, c.Target)
	return c.Target
}

// choose describes an interface or a function of n's that the kernel loads.
func (m *Memory) choose(n *Node, k *Link) {
	described, choice := &m.Nodes[n.number], format.Choice{Name: n.nameOf(k), Path: k.Path}
	for _, c := range k.Cases {
		tag := slices.Index(m.Tags, c.Tag)
		if tag < 0 {
			tag, m.Tags = len(m.Tags), append(m.Tags, c.Tag)
		}
		choice.Among = append(choice.Among, tag)
		if c.Target != nil && c.Target.number >= 0 {
			described.Links = append(described.Links, format.Link{Path: k.Path, Node: c.Target.number, Holds: tag + 1})
		}
	}
	described.Choices = append(described.Choices, choice)
}
