package load

import (
	"go/ast"
	"go/token"
	"go/types"
)

// amend rewrites the checked syntax where go/ssa would give it another meaning than Go's compiler does.
func (p *Package) amend() {
	p.operands = map[*ast.RangeStmt]ast.Expr{}
	for _, f := range p.files {
		called := map[ast.Expr]bool{}
		deferred := map[*ast.CallExpr]bool{}
		ast.Inspect(f.Syntax, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.RangeStmt:
				p.dropOperand(n)
			case *ast.DeferStmt:
				deferred[n.Call] = true
			case *ast.CallExpr:
				if s, ok := ast.Unparen(n.Fun).(*ast.SelectorExpr); ok && !deferred[n] {
					called[s] = true
				}
			case *ast.SelectorExpr:
				if !called[n] {
					p.keepReceiver(n)
				}
			}
			return true
		})
	}
}

// dropOperand makes a loop over an array's indexes range over a nil pointer. Go does not evaluate the operand if its
// length is a constant, so the operand cannot panic.
func (p *Package) dropOperand(loop *ast.RangeStmt) {
	t := p.Info.TypeOf(loop.X)
	if loop.Value != nil || t == nil {
		return
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, array := t.Underlying().(*types.Array); !array || p.callsOrReceives(loop.X) {
		return
	}
	null := &ast.Ident{NamePos: loop.X.Pos(), Name: "nil"}
	p.Info.Uses[null], p.Info.Types[null] = types.Universe.Lookup("nil"), types.TypeAndValue{Type: types.NewPointer(t)}
	p.operands[loop], loop.X = loop.X, null
}

// callsOrReceives reports whether e holds what keeps the length of an array from being a constant.
func (p *Package) callsOrReceives(e ast.Expr) (found bool) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.CallExpr:
			if p.Info.Types[n].Value != nil {
				return false
			}
			found = found || !p.Info.Types[n.Fun].IsType()
		}
		return !found
	})
	return found
}

// keepReceiver takes a type parameter's method value through an interface. Go's compiler keeps the operand as it is
// until the call, where go/ssa would at once follow its pointers to the receiver, and copy that.
func (p *Package) keepReceiver(s *ast.SelectorExpr) {
	selection := p.Info.Selections[s]
	if selection == nil || selection.Kind() != types.MethodVal {
		return
	}
	if _, generic := types.Unalias(selection.Recv()).(*types.TypeParam); !generic {
		return
	}
	method, _ := selection.Obj().(*types.Func)
	old := method.Signature()
	signature := types.NewSignatureType(nil, nil, nil, old.Params(), old.Results(), old.Variadic())
	iface := types.NewInterfaceType([]*types.Func{types.NewFunc(method.Pos(), method.Pkg(), method.Name(), signature)}, nil).Complete()

	// Only the checker can say that an expression is a type.
	asType, _ := types.Eval(token.NewFileSet(), nil, token.NoPos, "interface{}")
	asType.Type = iface
	name := &ast.Ident{NamePos: s.X.Pos(), Name: "_"}
	conversion := &ast.CallExpr{Fun: name, Lparen: s.X.Pos(), Args: []ast.Expr{s.X}, Rparen: s.X.End() - 1}
	p.Info.Types[name], p.Info.Types[conversion] = asType, types.TypeAndValue{Type: iface}
	p.Info.Selections[s], s.X = types.NewMethodSet(iface).At(0), conversion
}
