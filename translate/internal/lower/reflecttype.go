package lower

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// describesType reports whether t is the dynamic type of every reflect.Type.
func describesType(t types.Type) bool {
	p, ok := types.Unalias(t).(*types.Pointer)
	return ok && isReflects(p.Elem(), "rtype")
}

func (l *Lowering) reflected(name string) types.Type {
	return l.config.Func.Prog.ImportedPackage("reflect").Type(name).Type()
}

func (l *Lowering) typeOfTag(tag val) val {
	return l.makeInterface(types.NewPointer(l.reflected("rtype")), tag[:2])
}

func (l *Lowering) reflectType(t types.Type) val {
	return l.typeOfTag(val{l.Ref(l.typeTag(t)), l.Int(0)})
}

// tagIn returns the tag that a reflect.Type points to.
func (l *Lowering) tagIn(t val) val {
	own := l.Binary(ir.Eq, t[0], l.Ref(l.typeTag(types.NewPointer(l.reflected("rtype")))))
	l.check(own, "reflection", "reflect: a Type is nil, or not package reflect's own")
	return l.only(t[2:], isTypeTag)
}

// describe lowers a method of reflect.Type.
func (r reflection) describe() val {
	switch method := strings.TrimPrefix(r.name, "rtype."); method {
	case "Kind":
		return val{r.Const(ir.U64, int64(r.kind))}
	case "Size":
		return val{r.Const(ir.U64, r.layout(r.t).Size)}
	case "Comparable":
		return val{r.Bool(types.Comparable(r.t))}
	case "Name", "String":
		return r.nameOfType(method == "String")
	case "Implements", "AssignableTo":
		return r.relate(method == "Implements")
	}
	switch u := r.t.Underlying().(type) {
	case *types.Basic:
		if r.name == "rtype.Bits" && is(u, types.IsNumeric) {
			return val{r.Int(8 * r.layout(u).Size)}
		}
	case *types.Struct:
		return r.describeStruct(u)
	case *types.Array:
		if r.name == "rtype.Len" {
			return val{r.Int(u.Len())}
		}
	case *types.Map:
		if r.name == "rtype.Key" {
			return r.reflectType(u.Key())
		}
	}
	if u, ok := r.t.Underlying().(interface{ Elem() types.Type }); ok && r.name == "rtype.Elem" {
		return r.reflectType(u.Elem())
	}
	return nil
}

func (r reflection) nameOfType(withPackage bool) val {
	_, basic := types.Unalias(r.t).(*types.Basic)
	if _, named := types.Unalias(r.t).(*types.Named); !withPackage && !named && !basic {
		return r.literal("")
	}
	name, why := spell(r.t)
	if why != "" {
		return r.cannot(why)
	} else if !withPackage {
		name = name[strings.LastIndex(name, ".")+1:]
	}
	return r.literal(name)
}

// relate returns whether the receiver is assignable to the operand, which may have to be an interface.
func (r reflection) relate(toInterface bool) val {
	l, t := r.Lowering, r.t
	return l.dispatch([]val{l.tagIn(r.args[1])}, []ir.Type{ir.Bool}, isTypeTag, func(to *ir.Object, _ []val) val {
		if toInterface && !types.IsInterface(to.Go) {
			l.fail("reflection", "reflect: non-interface type passed to Type.Implements")
		}
		return val{l.Bool(types.AssignableTo(t, to.Go))}
	})
}

func (r reflection) describeStruct(s *types.Struct) val {
	switch r.name {
	case "rtype.NumField":
		return val{r.Int(int64(s.NumFields()))}
	case "rtype.Field":
		i, integer := r.args[1][0], types.Typ[types.Int]
		index := r.reserve(integer, r.Int(1), "index")
		r.store(index, integer, val{i})
		return r.byField(s, i, "reflect: Field index out of bounds", func(n int) val {
			f := s.Field(n)
			return slices.Concat(r.literal(f.Name()), r.literal(pathOfField(f)), r.reflectType(f.Type()), r.literal(s.Tag(n)),
				val{r.Const(ir.U64, r.layout(s).Fields[n])}, index, val{r.Int(1), r.Int(1), r.Bool(f.Embedded())})
		})
	}
	return nil
}

// pathOfField returns a StructField's PkgPath.
func pathOfField(f *types.Var) string {
	switch {
	case f.Exported():
		return ""
	case f.Pkg().Name() == "main":
		return "main"
	}
	return f.Pkg().Path()
}

// byField lowers a choice among a struct's fields, by number.
func (r reflection) byField(s *types.Struct, i *ir.Value, beyond string, lower func(int) val) val {
	if s.NumFields() == 0 {
		return r.panics(beyond)
	}
	r.require(r.Binary(ir.Lt, r.Convert(ir.U64, i), r.Const(ir.U64, int64(s.NumFields()))), beyond)
	var among func(from, to int) val
	among = func(from, to int) val {
		middle := (from + to) / 2
		if middle == from {
			return lower(from)
		}
		return r.choose(r.Binary(ir.Lt, i, r.Int(int64(middle))), func() val { return among(from, middle) }, func() val { return among(middle, to) })
	}
	return among(0, s.NumFields())
}

// encodedSize returns how many bytes encoding/binary makes of a t, or -1 if it takes none.
func (l *Lowering) encodedSize(t types.Type) (size int64) {
	switch u := t.Underlying().(type) {
	case *types.Array:
		if size = l.encodedSize(u.Elem()); size < 0 {
			return -1
		}
		return size * u.Len()
	case *types.Struct:
		for f := range u.Fields() {
			part := l.encodedSize(f.Type())
			if part < 0 {
				return -1
			}
			size += part
		}
		return size
	}
	if k := kindOf(t); k > reflect.Complex128 || k == reflect.Int || k == reflect.Uint || k == reflect.Uintptr {
		return -1
	}
	return l.layout(t).Size
}
