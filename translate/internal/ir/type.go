package ir

// A Type is the type of a value.
type Type uint8

// The types. Ref names an object, or is nil. Ptr is a Ref and an offset in one word, as memory holds them.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F32
	F64
	Ref
	Ptr
)

func (t Type) String() string {
	return [...]string{"void", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "ref", "ptr"}[t]
}

// Size returns the bytes that t takes in memory.
func (t Type) Size() int64 { return [...]int64{0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 4, 8}[t] }

// Bits returns t's width.
func (t Type) Bits() int64 { return 8 * t.Size() }

// IsInt reports whether t is an integer type.
func (t Type) IsInt() bool { return I8 <= t && t <= U64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// Unsigned returns the unsigned integer type of t's width.
func (t Type) Unsigned() Type { return [...]Type{1: U8, 2: U16, 4: U32, 8: U64}[t.Size()] }

// Holds reports whether t has every value of the integer type u.
func (t Type) Holds(u Type) bool {
	return t.IsInt() && u.IsInt() && (t == u || t.Size() > u.Size() && (t.IsSigned() || !u.IsSigned()))
}

// Wrap returns n cut to t's width, and extended by t's sign.
func (t Type) Wrap(n int64) int64 {
	spare := 64 - t.Bits()
	if t.IsSigned() {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}
