package mapping

import "slices"

// reflectRows covers the reflection that takes values apart and sets them, and what the standard library does with it.
func reflectRows() []Row {
	const reflects = "uses reflection, so it cannot run on a device; call it on the host, or use a JSON library that has none"
	row := func(name, signature string) Row { return Row{Name: name, Signature: signature, Primitive: Reflect} }
	common := func(pkg string) []Row {
		return []Row{
			row("Swapper", "func(any) func(i int, j int)"),
			row("ValueOf", "func(any) "+pkg+".Value"),
			row("Value.Len", "func() int"),
		}
	}
	return slices.Concat(
		in("internal/reflectlite", common("reflectlite")...),
		in("reflect", append(common("reflect"),
			standIn("DeepEqual", "func(any, any) bool", "DeepEqual"),
			standIn("Indirect", "func(reflect.Value) reflect.Value", "Indirect"),
			row("New", "func(reflect.Type) reflect.Value"),
			row("TypeFor", "func() reflect.Type"),
			row("TypeOf", "func(any) reflect.Type"),
			row("Zero", "func(reflect.Type) reflect.Value"),
			row("Value.Addr", "func() reflect.Value"),
			row("Value.Bool", "func() bool"),
			row("Value.Bytes", "func() []byte"),
			row("Value.CanAddr", "func() bool"),
			row("Value.CanInterface", "func() bool"),
			row("Value.CanSet", "func() bool"),
			row("Value.Complex", "func() complex128"),
			row("Value.Elem", "func() reflect.Value"),
			row("Value.Field", "func(int) reflect.Value"),
			row("Value.Float", "func() float64"),
			row("Value.Index", "func(int) reflect.Value"),
			row("Value.Int", "func() int64"),
			row("Value.Interface", "func() any"),
			row("Value.IsNil", "func() bool"),
			row("Value.IsValid", "func() bool"),
			row("Value.IsZero", "func() bool"),
			row("Value.Kind", "func() reflect.Kind"),
			row("Value.MapIndex", "func(reflect.Value) reflect.Value"),
			row("Value.MapKeys", "func() []reflect.Value"),
			row("Value.NumField", "func() int"),
			row("Value.Pointer", "func() uintptr"),
			row("Value.Set", "func(reflect.Value)"),
			row("Value.SetBool", "func(bool)"),
			row("Value.SetComplex", "func(complex128)"),
			row("Value.SetFloat", "func(float64)"),
			row("Value.SetInt", "func(int64)"),
			row("Value.SetString", "func(string)"),
			row("Value.SetUint", "func(uint64)"),
			row("Value.SetZero", "func()"),
			row("Value.String", "func() string"),
			row("Value.Type", "func() reflect.Type"),
			row("Value.Uint", "func() uint64"),
			row("rtype.AssignableTo", "func(reflect.Type) bool"),
			row("rtype.Bits", "func() int"),
			row("rtype.Comparable", "func() bool"),
			row("rtype.Elem", "func() reflect.Type"),
			row("rtype.Field", "func(int) reflect.StructField"),
			row("rtype.Implements", "func(reflect.Type) bool"),
			row("rtype.Key", "func() reflect.Type"),
			row("rtype.Kind", "func() reflect.Kind"),
			row("rtype.Len", "func() int"),
			row("rtype.Name", "func() string"),
			row("rtype.NumField", "func() int"),
			row("rtype.Size", "func() uintptr"),
			row("rtype.String", "func() string"),
		)...),
		in("encoding/binary", row("dataSize", "func(reflect.Value) int")), // it keeps its results in a sync.Map
		// Most of their code comes after the reflection, and would be lowered only to be refused.
		in("encoding/json",
			Row{Name: "Marshal", Signature: "func(any) ([]byte, error)", Refused: reflects},
			Row{Name: "MarshalIndent", Signature: "func(any, string, string) ([]byte, error)", Refused: reflects},
			Row{Name: "Unmarshal", Signature: "func([]byte, any) error", Refused: reflects},
			Row{Name: "Decoder.Decode", Signature: "func(any) error", Refused: reflects},
			Row{Name: "Encoder.Encode", Signature: "func(any) error", Refused: reflects},
		),
		in("errors", standIn("Is", "func(error, error) bool", "Is"), standIn("As", "func(error, any) bool", "As")),
		in(StandInPath,
			Row{Name: "canCompare", Signature: "func(error) bool", Primitive: Comparable},
			row("assign", "func(any, error) bool"),
		),
	)
}
