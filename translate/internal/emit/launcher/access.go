package launcher

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/pair"
)

// access returns the comment that says which of a launcher's parameters lead to memory that it reads or writes.
func (l launch) access(passes []Pass) string {
	names := l.declared.each(field.nameOf)
	if l.d.Kind == directive.Reduce || l.d.Kind == directive.Scan {
		return pair.Access(names[1:2], names[:1])
	}
	if l.d.Kind == directive.Sort {
		return pair.Access(names, names)
	}
	those := func(used func(format.Node) bool) (list []string) {
		for i, name := range names {
			if slices.ContainsFunc(passes, func(p Pass) bool { return slices.ContainsFunc(behind(p.Result.Kernel.Nodes, i), used) }) {
				list = append(list, name)
			}
		}
		return list
	}
	return pair.Access(those(func(n format.Node) bool { return n.Read }), those(func(n format.Node) bool { return n.Written }))
}

// behind returns the nodes that one field of node 0 leads to.
func behind(nodes []format.Node, field int) (found []format.Node) {
	links := slices.DeleteFunc(slices.Clone(nodes[0].Links), func(l format.Link) bool { return l.Path[0] != field })
	seen := map[int]bool{}
	for i := 0; i < len(links); i++ {
		if n := links[i].Node; !seen[n] {
			seen[n] = true
			found, links = append(found, nodes[n]), append(links, nodes[n].Links...)
		}
	}
	return found
}
