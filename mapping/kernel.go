package mapping

import "slices"

func itemRows() []Row {
	const place = "func() kernel.Dim"
	return in(kernelPath,
		Row{Name: "Item.X", Signature: "func() int", Primitive: ItemX},
		Row{Name: "Item.Y", Signature: "func() int", Primitive: ItemY},
		Row{Name: "Item.Z", Signature: "func() int", Primitive: ItemZ},
		Row{Name: "Item.Size", Signature: place, Primitive: ItemSize},
		Row{Name: "Item.Local", Signature: place, Primitive: ItemLocal},
		Row{Name: "Item.Group", Signature: place, Primitive: ItemGroup},
		Row{Name: "Item.GroupSize", Signature: place, Primitive: ItemGroupSize},
		Row{Name: "Item.Groups", Signature: place, Primitive: ItemGroups},
		Row{Name: "Item.Barrier", Signature: "func()", Primitive: Barrier},
		Row{Name: "Local", Signature: "func(kernel.Item) *T", Primitive: Local},
		Row{Name: "LocalSlice", Signature: "func(kernel.Item, int) []T", Primitive: LocalSlice},
		Row{Name: "AtomicAdd", Signature: "func(*T, T) T", Primitive: AtomicAdd},
		Row{Name: "AtomicMax", Signature: "func(*T, T) T", Primitive: AtomicMax},
		Row{Name: "AtomicMin", Signature: "func(*T, T) T", Primitive: AtomicMin},
		Row{Name: "AtomicXor", Signature: "func(*T, T) T", Primitive: AtomicXor},
	)
}

// kernelOnly are the built-ins that package math lacks, and those whose digits would differ too visibly from its own.
// Go's Acos and Asin lose some near 1. Its Cbrt, Log2 and Pow are exact for whole results, where NVIDIA's pow(2, 11)
// is just under 2048. So in package math these are not built-ins.
var kernelOnly = []builtin{
	{name: "Acos", c: "acos($0)"},
	{name: "Asin", c: "asin($0)"},
	{name: "Cbrt", c: "cbrt($0)"},
	{name: "Log10", c: "log10($0)", native: "native_log10"},
	{name: "Log2", c: "log2($0)", native: "native_log2"},
	{name: "Pow", c: "($1 == 2 ? $0 * $0 : $1 == 1 ? $0 : pow($0, $1))"}, // a constant exponent folds

	{name: "AcosPi", c: "acospi($0)"},
	{name: "AsinPi", c: "asinpi($0)"},
	{name: "Atan2Pi", c: "atan2pi($0, $1)"},
	{name: "AtanPi", c: "atanpi($0)"},
	{name: "CosPi", c: "cospi($0)"},
	{name: "Exp10", c: "exp10($0)", native: "native_exp10"},
	{name: "FMax", c: "fmax($0, $1)"},
	{name: "FMin", c: "fmin($0, $1)"},
	{name: "Mad", c: "mad($0, $1, $2)"},
	{name: "Remainder", c: "remainder($0, $1)"},
	{name: "Rsqrt", c: "rsqrt($0)", native: "native_rsqrt"},
	{name: "SinPi", c: "sinpi($0)"},
	{name: "TanPi", c: "tanpi($0)"},
}

// kernelMathRows covers generic functions, whose width OpenCL's overloading picks.
func kernelMathRows() []Row {
	var rows []Row
	for _, b := range slices.Concat(builtins, kernelOnly) {
		rows = append(rows, b.row("T"))
	}
	return in(kernelPath, rows...)
}

// Generic returns the row of package kernel's function for either float type, if it has one of that name.
func Generic(name string) (Row, bool) {
	r, ok := index()[key{kernelPath, name}]
	return r, ok && r.C != ""
}
