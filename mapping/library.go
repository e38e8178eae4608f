package mapping

import "slices"

// libraryRows covers what the rest of the standard library does in assembly, by reflection or recursion, or
// according to the processor.
func libraryRows() []Row {
	return slices.Concat(
		in("internal/bytealg",
			standIn("Compare", "func([]byte, []byte) int", "Compare"),
			standIn("CompareString", "func(string, string) int", "CompareString"),
			standIn("Count", "func([]byte, byte) int", "Count"),
			standIn("CountString", "func(string, byte) int", "CountString"),
			standIn("Index", "func([]byte, []byte) int", "Index"),
			standIn("IndexByte", "func([]byte, byte) int", "IndexByte"),
			standIn("IndexByteString", "func(string, byte) int", "IndexByteString"),
			standIn("IndexString", "func(string, string) int", "IndexString"),
			standIn("MakeNoZero", "func(int) []byte", "MakeBytes"),
		),
		in("internal/stringslite", standIn("Index", "func(string, string) int", "IndexString")),
		in("bytes",
			standIn("Equal", "func([]byte, []byte) bool", "Equal"),
			standIn("Index", "func([]byte, []byte) int", "Index"),
			standIn("IndexAny", "func([]byte, string) int", "IndexAny"),
			standIn("growSlice", "func([]byte, int) []byte", "GrowBytes"),
			standIn("LastIndexAny", "func([]byte, string) int", "LastIndexAny"),
		),
		in("slices",
			standIn("Delete", "func(S, int, int) S", "Delete"),
			standIn("Sort", "func(S)", "Sort"),
			standIn("SortFunc", "func(S, func(a E, b E) int)", "SortFunc"),
			standIn("SortStableFunc", "func(S, func(a E, b E) int)", "SortStableFunc"),
		),
		in("runtime",
			Row{Name: "Callers", Signature: "func(int, []uintptr) int", Primitive: Nothing}, // errors that carry a trace call it
			Row{Name: "GOMAXPROCS", Signature: "func(int) int", Primitive: MaxProcs},
			Row{Name: "NumCPU", Signature: "func() int", Primitive: NumCPU},
			Row{Name: "KeepAlive", Signature: "func(any)", Primitive: Nothing},
			Row{Name: "noescape", Signature: "func(unsafe.Pointer) unsafe.Pointer", Primitive: Identity},
			standIn("memmove", "func(unsafe.Pointer, unsafe.Pointer, uintptr)", "Move"),
			standIn("memclrNoHeapPointers", "func(unsafe.Pointer, uintptr)", "Clear"),
			standIn("memequal", "func(unsafe.Pointer, unsafe.Pointer, uintptr) bool", "Same"),
		),
		in("crypto",
			Row{Name: "Hash.Available", Signature: "func() bool", Primitive: HasHash},
			Row{Name: "Hash.New", Signature: "func() hash.Hash", Primitive: NewHash},
		),
		in("crypto/internal/constanttime", standIn("boolToUint8", "func(bool) uint8", "Bit")),
		in("crypto/internal/fips140hash", // the result is the argument's only field
			Row{Name: "sha3Unwrap", Signature: "func(*sha3.SHA3) *sha3.Digest", Primitive: Identity},
		),
		in("log",
			Row{Name: "Panic", Signature: "func(...any)", Primitive: PanicFormatted},
			Row{Name: "Panicln", Signature: "func(...any)", Primitive: PanicFormatted},
			Row{Name: "Panicf", Signature: "func(string, ...any)", Primitive: PanicFormatted},
		),
		in("maps", standIn("Clone", "func(M) M", "CloneMap")),
		in("internal/chacha8rand", standIn("block", "func(*[4]uint64, *[32]uint64, uint32)", "ChaCha8Block")),
		in("internal/abi",
			Row{Name: "NoEscape", Signature: "func(unsafe.Pointer) unsafe.Pointer", Primitive: Identity},
			Row{Name: "EscapeNonString", Signature: "func(T)", Primitive: Nothing}, // Go's compiler replaces its body, a panic
		),
		in("crypto/internal/boring/sig", Row{Name: "StandardCrypto", Signature: "func()", Primitive: Nothing}), // a mark for the linker
		// Without its table of divisors, which it keeps under a lock, a long number takes more steps to give the same digits.
		in("math/big", Row{Name: "divisors", Signature: "func(*big.stack, int, big.Word, int, big.Word) []big.divisor", Primitive: Nothing}),
		in("internal/godebug",
			Row{Name: "Setting.Value", Signature: "func() string", Primitive: Unset},
			Row{Name: "Setting.IncNonDefault", Signature: "func()", Primitive: Nothing},
		),
		in("crypto/internal/fips140",
			Row{Name: "RecordApproved", Signature: "func()", Primitive: Nothing},
			Row{Name: "RecordNonApproved", Signature: "func()", Primitive: Nothing},
		),
		in(StandInPath,
			Row{Name: "mulHigh", Signature: "func(uint64, uint64) uint64", C: "mul_hi((ulong)$0, (ulong)$1)"},
			Row{Name: "roughPow", Signature: "func(float64, float64) float64", C: "pow($0, $1)"},
		),
	)
}
