package analyzer

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/gokernel/gokernel/translate/internal/front/directive"
)

type action int

const (
	launch action = iota
	settle        // something that may call Wait
	rebind        // the name now stands for other memory
	touch
)

// An event is a step that matters to memory that is in use.
type event struct {
	action action
	node   ast.Node
	place  place
	writes bool
	by     string // the launcher
}

// A place is a variable, or a field of one, such as s.pixels.
type place struct {
	root types.Object
	path string
}

// A scanner turns a function's syntax into events.
type scanner struct {
	pass   *analysis.Pass
	ranged map[ast.Expr]bool // operands of range loops, and whether those read elements
	kept   map[place]bool    // launches use the device's copy of these, and not the host's
	events []event
}

func (s *scanner) placeOf(e ast.Expr) (place, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := s.pass.TypesInfo.ObjectOf(e).(*types.Var)
		return place{v, e.Name}, ok
	case *ast.SelectorExpr:
		p, ok := s.placeOf(e.X)
		return place{p.root, p.path + "." + e.Sel.Name}, ok
	}
	return place{}, false
}

func (s *scanner) add(action action, e ast.Expr, writes bool) {
	if p, ok := s.placeOf(e); ok {
		s.events = append(s.events, event{action: action, node: e, place: p, writes: writes})
	}
}

func (s *scanner) isSlice(e ast.Expr) bool {
	t := s.pass.TypesInfo.TypeOf(e)
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// scan adds a node's events, in the order in which they happen.
func (s *scanner) scan(node ast.Node) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.DeferStmt:
		case *ast.GoStmt, *ast.SendStmt:
			s.events = append(s.events, event{action: settle})
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				s.events = append(s.events, event{action: settle})
			}
			return n.Op != token.AND
		case *ast.AssignStmt:
			s.assign(n.Lhs, n.Rhs, n.Tok == token.DEFINE)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				s.assign([]ast.Expr{name}, n.Values, true)
			}
		case *ast.IncDecStmt:
			s.store(n.X)
		case *ast.CallExpr:
			s.call(n)
		case *ast.IndexExpr:
			s.scan(n.Index)
			s.elements(n.X, false)
		case *ast.SliceExpr:
			if _, named := s.placeOf(n.X); !named { // slicing an array does not read it
				s.scan(n.X)
			}
			for _, bound := range []ast.Expr{n.Low, n.High, n.Max} {
				if bound != nil {
					s.scan(bound)
				}
			}
		case *ast.Ident, *ast.SelectorExpr:
			e := n.(ast.Expr)
			if reads, ranged := s.ranged[e]; reads || !ranged && !s.isSlice(e) {
				s.add(touch, e, false)
			}
			if selector, ok := n.(*ast.SelectorExpr); ok {
				s.scan(selector.X)
			}
		default:
			return true
		}
		return false
	})
}

// elements adds a touch of what e holds.
func (s *scanner) elements(e ast.Expr, writes bool) {
	if _, named := s.placeOf(e); named {
		s.add(touch, e, writes)
	} else {
		s.scan(e)
	}
}

func (s *scanner) assign(left, right []ast.Expr, defines bool) {
	for _, e := range right {
		s.scan(e)
	}
	for _, e := range left {
		if !defines {
			s.store(e)
		}
		if defines || directive.HoldsPointers(s.typeOf(e)) {
			s.add(rebind, e, false)
		}
	}
}

func (s *scanner) typeOf(e ast.Expr) types.Type {
	if t := s.pass.TypesInfo.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid] // of the blank identifier
}

// store adds the touches of an assignment to e.
func (s *scanner) store(e ast.Expr) {
	if !directive.HoldsPointers(s.typeOf(e)) {
		s.add(touch, e, true)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		s.scan(e.Index)
		if s.isSlice(e.X) {
			s.elements(e.X, true)
		} else {
			s.store(e.X)
		}
	case *ast.SelectorExpr:
		s.store(e.X)
	}
}

func (s *scanner) call(call *ast.CallExpr) {
	switch callee := typeutil.Callee(s.pass.TypesInfo, call).(type) {
	case *types.Builtin:
		name := callee.Name()
		for i, arg := range call.Args {
			switch {
			case name == "copy" || name == "clear":
				s.elements(arg, i == 0)
			case name == "append" && i == 1 && call.Ellipsis.IsValid():
				s.elements(arg, false)
			case name != "len" && name != "cap" && name != "Sizeof":
				s.scan(arg)
			}
		}
	case *types.Func:
		if a := accessOf(s.pass, callee); a != nil {
			s.launch(call, callee, a)
			return
		}
		s.other(call, callee)
	default:
		s.other(call, nil)
	}
}

// readers are packages whose functions look at the elements of the slices that they are given.
var readers = []string{"bytes", "encoding/binary", "encoding/json", "fmt", "log", "sort", "testing"}

func (s *scanner) other(call *ast.CallExpr, callee *types.Func) {
	reads := callee != nil && callee.Pkg() != nil && (slices.Contains(readers, callee.Pkg().Path()) ||
		callee.Pkg().Path() == "slices" && !slices.Contains([]string{"Chunk", "Clip", "All", "Values", "Backward"}, callee.Name()))
	operands := call.Args
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && s.pass.TypesInfo.Selections[selector] != nil {
		operands = append([]ast.Expr{selector.X}, operands...)
	}
	for _, e := range operands {
		if reads && s.isSlice(e) {
			s.elements(e, strings.HasPrefix(callee.Name(), "Sort") && !strings.HasPrefix(callee.Name(), "Sorted"))
		} else {
			s.scan(e)
		}
	}
	callsBack := slices.ContainsFunc(operands, func(e ast.Expr) bool {
		_, ok := s.typeOf(e).Underlying().(*types.Signature)
		return ok
	})
	if !s.pass.TypesInfo.Types[call.Fun].IsType() && (!reads || callsBack) && s.mayWait(callee, operands) {
		s.events = append(s.events, event{action: settle})
	}
}

// mayWait errs towards yes, which keeps the analyzer quiet.
func (s *scanner) mayWait(callee *types.Func, operands []ast.Expr) bool {
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() == "sync" {
		return true
	}
	if callee.Pkg().Path() == runtimePath && !slices.Contains([]string{"Wait", "Close", "Release"}, callee.Name()) {
		return false
	}
	scope := s.pass.Pkg.Scope()
	if callee.Pkg() == s.pass.Pkg && slices.ContainsFunc(scope.Names(), func(name string) bool {
		v, ok := scope.Lookup(name).(*types.Var)
		return ok && !strings.HasPrefix(name, "_") && leadsToQueue(v.Type(), false, map[types.Type]bool{})
	}) {
		return true
	}
	return slices.ContainsFunc(operands, func(e ast.Expr) bool { return leadsToQueue(s.typeOf(e), true, map[types.Type]bool{}) })
}

// leadsToQueue reports whether a value can hold a queue. Dynamic is the answer for functions and interfaces.
func leadsToQueue(t types.Type, dynamic bool, seen map[types.Type]bool) bool {
	if seen[t] || directive.IsNamed(t, "runtime", "Queue") {
		return !seen[t]
	}
	seen[t] = true
	switch t := t.Underlying().(type) {
	case *types.Signature, *types.Interface:
		return dynamic
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return leadsToQueue(v.Type(), dynamic, seen) })
	case interface{ Elem() types.Type }:
		return leadsToQueue(t.Elem(), dynamic, seen)
	}
	return false
}

// launch follows whole slices and addressed variables. Parts of a slice may be apart from what is touched later.
func (s *scanner) launch(call *ast.CallExpr, callee *types.Func, a *access) {
	for _, arg := range call.Args {
		s.scan(arg)
	}
	params := callee.Signature().Params()
	if len(call.Args) != params.Len() || callee.Signature().Variadic() && !call.Ellipsis.IsValid() {
		return
	}
	for i, arg := range call.Args {
		name := params.At(i).Name()
		writes := slices.Contains(a.Writes, name)
		held := s.typeOf(arg)
		if address, ok := ast.Unparen(arg).(*ast.UnaryExpr); ok && address.Op == token.AND {
			arg, held = address.X, s.typeOf(address.X)
		} else if slice, ok := held.Underlying().(*types.Slice); ok {
			held = slice.Elem()
		}
		p, ok := s.placeOf(arg)
		if !ok || !writes && !slices.Contains(a.Reads, name) || directive.HoldsPointers(held) ||
			s.kept[p] && callee.Pkg().Path() != runtimePath {
			continue
		}
		s.events = append(s.events, event{action: launch, node: call, place: p, writes: writes, by: callee.Name()})
	}
}
