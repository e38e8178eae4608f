package analyzer

import (
	"go/ast"
	"go/token"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

// checkTouches reports memory that a function touches while a launch of its own is using it.
//
// It leaves a touch alone if any path from the launch waits first, since "if gpu { launch }; if gpu { wait }" is
// right although its graph has a path that is not.
func checkTouches(pass *analysis.Pass, body *ast.BlockStmt) {
	if body == nil {
		return
	}
	s := &scanner{pass: pass, ranged: map[ast.Expr]bool{}, kept: map[place]bool{}}
	if !s.survey(body) {
		return
	}
	graph := cfg.New(body, func(*ast.CallExpr) bool { return true })
	events := map[*cfg.Block][]event{}
	for _, b := range graph.Blocks {
		s.events = nil
		if loop, ok := b.Stmt.(*ast.RangeStmt); ok && b.Kind == cfg.KindRangeBody {
			s.add(rebind, loop.Key, false)
			s.add(rebind, loop.Value, false)
		}
		for _, n := range b.Nodes {
			s.scan(n)
		}
		events[b] = s.events
	}
	reported := map[token.Pos]bool{}
	for _, b := range graph.Blocks {
		for i, launched := range events[b] {
			if launched.action != launch {
				continue
			}
			w := walk{events: events, launched: launched, seen: map[step]bool{}, waited: map[ast.Node]bool{}}
			w.from(step{b, i + 1, false})
			for _, e := range w.early {
				if !w.waited[e.node] && !reported[e.node.Pos()] {
					reported[e.node.Pos()] = true
					pass.ReportRangef(e.node, "%s is %s while %s, queued on line %d, may be %s it; call Wait first",
						e.place.path, either(e.writes, "written", "read"), launched.by,
						pass.Fset.Position(launched.node.Pos()).Line, either(launched.writes, "writing", "reading"))
				}
			}
		}
	}
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// survey fills in what scan needs to know of a whole function, and reports whether it launches anything.
func (s *scanner) survey(body *ast.BlockStmt) (launches bool) {
	fromRuntime := func(e ast.Expr, name string) (*ast.CallExpr, bool) {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			return nil, false
		}
		fn := typeutil.StaticCallee(s.pass.TypesInfo, call)
		return call, fn != nil && fn.Name() == name && fn.Pkg() != nil && fn.Pkg().Path() == runtimePath
	}
	keep := func(e ast.Expr) {
		if p, ok := s.placeOf(e); ok {
			s.kept[p] = true
		}
	}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.RangeStmt:
			s.ranged[n.X] = n.Value != nil
		case *ast.AssignStmt:
			for i, e := range n.Rhs {
				if _, ok := fromRuntime(e, "Slice"); ok {
					keep(n.Lhs[i])
				}
			}
		case *ast.ValueSpec:
			for i, e := range n.Values {
				if _, ok := fromRuntime(e, "Slice"); ok {
					keep(n.Names[i])
				}
			}
		case *ast.CallExpr:
			fn := typeutil.StaticCallee(s.pass.TypesInfo, n)
			if fn == nil || accessOf(s.pass, fn) == nil {
				continue
			}
			launches = true
			if fn.Pkg().Path() == runtimePath {
				keep(n.Args[len(n.Args)-1])
			}
		}
	}
	return launches
}

// A walk visits all that can follow one launch, until the same launch comes again.
type walk struct {
	events   map[*cfg.Block][]event
	launched event
	seen     map[step]bool
	early    []event           // touches that some path reaches before any Wait
	waited   map[ast.Node]bool // and those that some path reaches after one
}

type step struct {
	block   *cfg.Block
	index   int
	settled bool
}

func (w *walk) from(at step) {
	if w.seen[at] {
		return
	}
	w.seen[at] = true
	used := w.launched.place
	for _, e := range w.events[at.block][at.index:] {
		switch {
		case e == w.launched:
			return
		case e.action == settle:
			at.settled = true
		case e.action == rebind && e.place.root == used.root && strings.HasPrefix(used.path+".", e.place.path+"."):
			return
		case e.action != touch || e.place != used || !e.writes && !w.launched.writes:
		case at.settled:
			w.waited[e.node] = true
		default:
			w.early = append(w.early, e)
		}
	}
	for _, next := range at.block.Succs {
		w.from(step{next, 0, at.settled})
	}
}
