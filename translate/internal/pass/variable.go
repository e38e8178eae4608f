package pass

import "github.com/gokernel/gokernel/translate/internal/ir"

// A variable finds its value at any block from its definitions, and makes the phis that this takes. It follows
// Braun and others, "Simple and Efficient Construction of Static Single Assignment Form".
type variable struct {
	f       *ir.Func
	like    ir.Value // the type, name and targets of its phis
	ends    map[*ir.Block]*ir.Value
	entries map[*ir.Block]*ir.Value
}

func newVariable(f *ir.Func, like ir.Value) *variable {
	return &variable{f, like, map[*ir.Block]*ir.Value{}, map[*ir.Block]*ir.Value{}}
}

func (x *variable) atEnd(b *ir.Block) *ir.Value {
	if v := x.ends[b]; v != nil {
		return v
	}
	return x.atStart(b)
}

func (x *variable) atStart(b *ir.Block) *ir.Value {
	if v := x.entries[b]; v != nil {
		return v.Current()
	}
	switch len(b.Preds) {
	case 0:
		x.entries[b] = x.f.Const(x.like.Type, 0)
	case 1:
		x.entries[b] = x.atEnd(b.Preds[0])
	default:
		phi := x.f.NewPhi(b, x.like.Type)
		phi.Name, phi.Targets, x.entries[b] = x.like.Name, x.like.Targets, phi
		for _, p := range b.Preds {
			phi.Args = append(phi.Args, x.atEnd(p))
		}
		if sole := soleInput(phi); sole != nil {
			phi.Replace(sole)
		}
	}
	return x.entries[b].Current()
}

// A repair restores SSA form after values have gained other definitions, or blocks other ways in.
type repair struct {
	f         *ir.Func
	variables map[*ir.Value]*variable
}

func newRepair(f *ir.Func) repair { return repair{f, map[*ir.Value]*variable{}} }

// define says that w stands for v at the end of b.
func (r repair) define(v *ir.Value, b *ir.Block, w *ir.Value) {
	if r.variables[v] == nil {
		r.variables[v] = newVariable(r.f, *v)
		r.variables[v].ends[v.Block] = v
	}
	r.variables[v].ends[b] = w
}

// finish rewrites the uses outside each value's own block.
func (r repair) finish() {
	r.f.Order()
	var users []*ir.Value
	for v := range r.f.Values() {
		users = append(users, v)
	}
	for _, v := range users {
		for i, a := range v.Args {
			switch x := r.variables[a]; {
			case x == nil:
			case v.Op == ir.Phi:
				v.Args[i] = x.atEnd(v.Block.Preds[i])
			case v.Block != a.Block:
				v.Args[i] = x.atStart(v.Block)
			}
		}
	}
	for _, b := range r.f.Blocks {
		if x := r.variables[b.Cond]; x != nil && b != b.Cond.Block {
			b.Cond = x.atStart(b)
		}
	}
	r.f.Resolve()
}
