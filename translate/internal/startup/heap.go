package startup

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/translate/internal/startup/eval"
)

// A heap is the memory that a package's variables lead to, without that of other packages.
type heap struct {
	holders  map[*eval.Object][]*eval.Object // that point to each object
	closures []*eval.Object                  // that capture something
	types    []types.Type                    // in interfaces
	alive    map[*ssa.Function]bool          // held as a value, and not by a Memo alone
	memos    map[*ssa.Function][]*eval.Object
}

// reachable returns o and the objects that it leads to, through those that pass the test.
func reachable(o *eval.Object, passes func(*eval.Object) bool) []*eval.Object {
	if o == nil {
		return nil
	}
	all, seen := []*eval.Object{o}, map[*eval.Object]bool{o: true}
	for i := 0; i < len(all); i++ {
		for _, part := range all[i].Parts() {
			if !seen[part] && passes(part) {
				all, seen[part] = append(all, part), true
			}
		}
	}
	return all
}

// owns reports whether o is part of the package's own memory.
func (p *pkg) owns(o *eval.Object) bool {
	switch {
	case o.Global != nil:
		return o.Global.Pkg == p.Package
	case o.Sealed:
		return p.world.owners[o] == p
	}
	return o.Kind != eval.Tag && (o.Kind != eval.Closure || o.Size > 0)
}

// isSentinel reports whether o is what errors.New or fmt.Errorf makes. No code changes those.
func isSentinel(o *eval.Object) bool {
	return o.Kind == eval.Memory && (isType(o.Type, "errors", "errorString") || isType(o.Type, "fmt", "wrapError"))
}

func isType(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == path
}

func writable(o *eval.Object) bool {
	return o.Kind == eval.Map || o.Kind == eval.Channel || o.Kind == eval.Memory && o.Size > 0 && !isSentinel(o)
}

func (p *pkg) survey() *heap {
	if p.heap != nil {
		return p.heap
	}
	h := &heap{holders: map[*eval.Object][]*eval.Object{}, alive: map[*ssa.Function]bool{}, memos: map[*ssa.Function][]*eval.Object{}}
	var all []*eval.Object
	seen := map[*eval.Object]bool{}
	for _, g := range p.variables {
		o := p.world.machine.Variable(g)
		all, seen[o] = append(all, o), true
	}
	for i := 0; i < len(all); i++ {
		o := all[i]
		if o.Kind == eval.Closure {
			h.closures = append(h.closures, o)
		} else if o.Kind == eval.Memo && o.Func != nil {
			h.memos[source(o.Func)] = append(h.memos[source(o.Func)], o)
		}
		for _, part := range o.Parts() {
			if part.Kind == eval.Closure && (o.Kind != eval.Memo || o.Func == nil || o.Done) {
				h.alive[source(part.Func)] = true
			}
			own := p.owns(part)
			if own {
				h.holders[part] = append(h.holders[part], o)
			}
			if !seen[part] && own {
				all = append(all, part)
			} else if !seen[part] && part.Kind == eval.Tag {
				h.types = append(h.types, part.Type)
			}
			seen[part] = true
		}
	}
	p.heap = h
	return h
}

// distances returns, for each object that leads to a writable one of these, the fewest pointers that Go code follows
// on the way. What a function captures is out of reach of those who hold the function.
func (h *heap) distances(objects []*eval.Object) map[*eval.Object]int {
	distance := map[*eval.Object]int{}
	queue := slices.DeleteFunc(slices.Clone(objects), func(o *eval.Object) bool { return !writable(o) })
	for _, o := range queue {
		distance[o] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, holder := range h.holders[queue[0]] {
			d := distance[queue[0]] + stepFrom(holder)
			if known, ok := distance[holder]; holder.Kind != eval.Closure && (!ok || d < known) {
				distance[holder], queue = d, append(queue, holder)
			}
		}
	}
	return distance
}

// stepFrom returns how many pointers Go code follows to get from o to one of its parts.
func stepFrom(o *eval.Object) int {
	if o.Kind == eval.Box || o.Kind == eval.Memo {
		return 0
	}
	return 1
}

// exact reports whether every way to the watched memory is as long as its start's distance, and a path can say that.
func (h *heap) exact(distance map[*eval.Object]int) bool {
	for o, d := range distance {
		if d > maxThrough || slices.ContainsFunc(h.holders[o], func(holder *eval.Object) bool {
			return holder.Kind != eval.Closure && distance[holder] != d+stepFrom(holder)
		}) {
			return false
		}
	}
	return true
}

// places calls visit with each part of o, from the whole elements down to their fields, if its type passes the test.
func (p *pkg) places(o *eval.Object, test func(types.Type) bool, visit func(eval.Word)) {
	var walk func(t types.Type, at int64)
	repeat := func(t types.Type, from, to int64) {
		if size := p.world.machine.Layout(t).Size; size > 0 && includes(t, test) {
			for at := from; at < to; at += size {
				walk(t, at)
			}
		}
	}
	walk = func(t types.Type, at int64) {
		if test(t) {
			visit(eval.Word{N: uint64(at), To: o})
		}
		switch u := t.Underlying().(type) {
		case *types.Array:
			repeat(u.Elem(), at, at+p.world.machine.Layout(t).Size)
		case *types.Struct:
			for i, offset := range p.world.machine.Layout(t).Fields {
				walk(u.Field(i).Type(), at+offset)
			}
		}
	}
	if o.Kind == eval.Memory {
		repeat(o.Type, 0, o.Size)
	}
}

// includes reports whether t passes the test, or has a field or an element that does.
func includes(t types.Type, test func(types.Type) bool) bool {
	if test(t) {
		return true
	}
	switch u := t.Underlying().(type) {
	case *types.Array:
		return includes(u.Elem(), test)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return includes(f.Type(), test) })
	}
	return false
}
