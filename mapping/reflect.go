package mapping

import "slices"

// reflectRows covers the reflection that needs no more than a value's type, and what the standard library does with it.
func reflectRows() []Row {
	const reflects = "uses reflection, so it cannot run on a device; call it on the host, or use a JSON library that has none"
	common := func(pkg string) []Row {
		return []Row{
			{Name: "ValueOf", Signature: "func(any) " + pkg + ".Value", Primitive: ValueOf},
			{Name: "Value.Len", Signature: "func() int", Primitive: Length},
			{Name: "Swapper", Signature: "func(any) func(i int, j int)", Primitive: Swapper},
		}
	}
	return slices.Concat(
		in("internal/reflectlite", common("reflectlite")...),
		in("reflect", append(common("reflect"),
			Row{Name: "Value.Kind", Signature: "func() reflect.Kind", Primitive: Kind},
			Row{Name: "Value.Pointer", Signature: "func() uintptr", Primitive: Address},
			Row{Name: "Value.Bool", Signature: "func() bool", Primitive: Content},
			Row{Name: "Value.Int", Signature: "func() int64", Primitive: Content},
			Row{Name: "Value.Uint", Signature: "func() uint64", Primitive: Content},
			Row{Name: "Value.Float", Signature: "func() float64", Primitive: Content},
			Row{Name: "Value.String", Signature: "func() string", Primitive: Content},
			Row{Name: "TypeOf", Signature: "func(any) reflect.Type", Primitive: TypeOf},
			Row{Name: "TypeFor", Signature: "func() reflect.Type", Primitive: TypeFor},
			Row{Name: "rtype.Kind", Signature: "func() reflect.Kind", Primitive: Kind},
			Row{Name: "rtype.Size", Signature: "func() uintptr", Primitive: Size},
			Row{Name: "rtype.Name", Signature: "func() string", Primitive: OwnName},
			Row{Name: "rtype.String", Signature: "func() string", Primitive: TypeName},
		)...),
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
			Row{Name: "assign", Signature: "func(any, error) bool", Primitive: Assign},
		),
	)
}
