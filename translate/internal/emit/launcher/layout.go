package launcher

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/front/draft"
)

// sizes are those of every host that has OpenCL devices.
var sizes = types.SizesFor("gc", "amd64")

// An asserter pins the layouts that a kernel's C has built in. Without that, a changed struct would leave the Go
// device right and a GPU wrong. It follows only the pointers that the kernel follows or stores.
type asserter struct {
	*File
	nodes      []format.Node
	visited    map[int]bool
	made       typeutil.Map // the types behind stored pointers
	same, wide string
	lines      []string
}

// assertions returns declarations that compile only while the function and its types are as they were.
func (h hidden) assertions() string {
	text := fmt.Sprintf("// An error here means that the kernel has changed: run go generate.\nvar _ %s = %s\n\n", h.signature(), h.callee)
	scope := draft.Mentioned(commas(h.pointers))
	for name := range h.scope { // an import may yet be made
		scope[name] = true
	}
	scope["unsafe"] = true
	a := &asserter{File: h.File, nodes: h.Result.Kernel.Nodes, visited: map[int]bool{}, same: scope.Take("same"), wide: scope.Take("wide")}
	params := h.params.renamed(scope)
	for i, p := range params {
		a.value(p.name, h.types[i], true, 0, []int{i})
	}
	for i, v := range h.Result.Variables {
		if h.Portable(v) && !slices.Contains(h.Result.Linked, v) {
			a.follow(h.qualified(v), v.Type(), false, 0, []int{len(params) + i})
		}
	}
	if a.lines == nil {
		return text
	}
	body := strings.Join(a.lines, "\n")
	if draft.Mentioned(body)[a.same] {
		body = fmt.Sprintf("const %s = %s.Sizeof(%[2]s.Pointer(nil)) / 8 // 32-bit hosts have only the Go device\nvar %s [1]struct{}\n%s",
			a.wide, h.unsafe(), a.same, body)
	}
	return text + fmt.Sprintf("// An error here means that a type has changed: run go generate.\nfunc _(%s) {\n%s\n}\n\n",
		commas(params.each(field.declared)), body)
}

func (a *asserter) measure(what, expr string, want int64) {
	a.lines = append(a.lines, fmt.Sprintf("_ = %s[(%s.%s(%s)^%d)*%s]", a.same, a.unsafe(), what, expr, want, a.wide))
}

// value pins the type of an expression, which lies at a path in a node. A spelt type is written out in the signature.
func (a *asserter) value(expr string, t types.Type, spelt bool, node int, path []int) {
	portable := true
	for {
		named, ok := t.(interface{ Obj() *types.TypeName })
		if !ok {
			break
		}
		spelt, portable = false, portable && a.Portable(named.Obj())
		alias, ok := t.(*types.Alias)
		if !ok {
			break
		}
		t = alias.Rhs()
	}
	if !portable { // its fields, or its underlying type, may be others elsewhere
		a.measure("Sizeof", expr, sizes.Sizeof(t))
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if !spelt && u.Kind() != types.UnsafePointer && !a.Names[u.Name()] {
			a.lines = append(a.lines, fmt.Sprintf("_ = (*%s)(&%s)", u.Name(), expr))
		}
	case *types.Array:
		a.measure("Sizeof", expr, sizes.Sizeof(t))
		if u.Len() > 0 {
			a.value(expr+"[0]", u.Elem(), spelt, node, append(path, format.Each))
		}
	case *types.Struct:
		if seen := a.layouts.Set(t, true) != nil; seen && !a.leadsOn(node, path) {
			return
		}
		a.measure("Sizeof", expr, sizes.Sizeof(t))
		a.members(expr, u, spelt, node, path)
	case *types.Pointer:
		a.follow("(*"+expr+")", u.Elem(), spelt, node, path)
	case *types.Slice:
		a.follow(expr+"[0]", u.Elem(), spelt, node, path)
	}
}

func (a *asserter) members(expr string, s *types.Struct, spelt bool, node int, path []int) {
	members := slices.Collect(s.Fields())
	for i, offset := range sizes.Offsetsof(members) {
		if m := members[i]; m.Name() != "_" && (m.Exported() || m.Pkg() == a.Package) {
			a.measure("Offsetof", expr+"."+m.Name(), offset)
			a.value(expr+"."+m.Name(), m.Type(), spelt, node, append(path, i))
		}
	}
}

// made stands for a node, in memory that a stored pointer leads to. The kernel may have made any of that.
const made = -1

// leadsOn reports whether follow has anything to pin within the value at a path.
func (a *asserter) leadsOn(node int, path []int) bool {
	within := func(link []int) bool { return len(link) >= len(path) && slices.Equal(link[:len(path)], path) }
	return node == made || slices.ContainsFunc(a.nodes[node].Links, func(l format.Link) bool { return within(l.Path) }) ||
		slices.ContainsFunc(a.nodes[node].Stores, func(s format.Store) bool { return within(s.Path) })
}

// follow pins what the pointer or slice at a path refers to, if the kernel looks there.
func (a *asserter) follow(expr string, t types.Type, spelt bool, node int, path []int) {
	if node == made || slices.ContainsFunc(a.nodes[node].Stores, func(s format.Store) bool { return slices.Equal(s.Path, path) }) {
		if a.made.Set(t, true) == nil {
			a.value(expr, t, spelt, made, nil)
		}
	}
	if node == made {
		return
	}
	for _, link := range a.nodes[node].Links {
		if slices.Equal(link.Path, path) && !a.visited[link.Node] {
			a.visited[link.Node] = true
			a.value(expr, t, spelt, link.Node, nil)
		}
	}
}
