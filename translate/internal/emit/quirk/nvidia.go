package quirk

import "github.com/gokernel/gokernel/translate/internal/ir"

// Narrow returns a function that converts a uint to a type of 8 or 16 bits. All of those need it: the driver makes
// negations of its own, as of `a + b != 0`, and negates a byte in a short's upper half.
func Narrow(ctype string) Helper {
	return helper("go_"+ctype, `// NVIDIA's assembler takes a 16-bit negation of -32768 for 32768. This keeps the arithmetic in 32 bits.
$type $name(uint x) { return ($type)go_opaque_uint(x); }
`, "$type", ctype).using(Opaque("uint"))
}

// NarrowWide is [Narrow] for an integer of 64 bits, which it converts in one step.
func NarrowWide(ctype string) Helper {
	return helper("go_"+ctype+"_of_wide", `// By way of a uint, NVIDIA's assembler may pack the result with a neighbour in the register that still holds x.
$type $name(ulong x) { return ($type)go_opaque_ulong(x); }
`, "$type", ctype).using(Opaque("ulong"))
}

// NarrowExtreme returns a function for "min" or "max" of integers of 8 or 16 bits, as ints.
func NarrowExtreme(operation string) Helper {
	return helper("go_"+operation+"_narrow", `// NVIDIA's assembler does 16 bits of this on both halves of a register, and may then test both. This keeps it in 32 bits.
int $name(int a, int b) { return $operation(go_opaque_int(a), b); }
`, "$operation", operation).using(Opaque("int"))
}

// UnfoldsRemainder reports whether v is a 64-bit remainder by a constant, which must be [Opaque]. In a loop's address,
// NVIDIA's compiler takes i + (m-b)%5 for i + m - b - 5*q, and if i and b are ints, subtracts those in 32 bits.
func UnfoldsRemainder(v *ir.Value) bool {
	if v.Op != ir.Rem || v.Type.Size() != 8 || v.Args[1].Op != ir.Const {
		return false
	}
	by := v.Args[1].Int
	return by > 0 && by&(by-1) != 0 // one by a power of two becomes a mask
}

var registers = map[string]string{"int": "r", "uint": "r", "long": "l", "ulong": "l", "float": "f", "double": "d"}

// Opaque returns an optimisation barrier for a C type of 32 or 64 bits: a function that gives its operand back.
func Opaque(ctype string) Helper {
	return helper("go_opaque_"+ctype, `// An optimisation barrier: NVIDIA's compiler, which gets some comparisons and negations wrong, learns nothing of x.
$type $name($type x)
{
#ifdef __NV_CL_C_VERSION
	asm("" : "+$register"(x));
#endif
	return x;
}
`, "$type", ctype, "$register", registers[ctype])
}

// UnknownCounter returns a macro that gives an integer back, where neither NVIDIA's compiler nor its assembler can follow
// it. The assembler sees through [Opaque], so this mixes in the top bit of the parameter called launch, which is zero.
func UnknownCounter(ctype, launch string) Helper {
	return launchMacro(launch, "go_unknown_"+ctype, `// NVIDIA's driver takes a counter to approach its bound, and miscounts a loop in which it does not.
#ifdef __NV_CL_C_VERSION
#define $name(x) ((x) ^ -($type)($launch >> 31))
#else
#define $name(x) (x)
#endif
`, "$type", ctype)
}

// UnknownCount returns a macro that gives back a shift's count, where NVIDIA's assembler cannot know it.
func UnknownCount(launch string) Helper {
	return launchMacro(launch, "go_count", `// NVIDIA's assembler takes (x >> 20) + (x << 44) for a rotation, also if x is signed or the sum a difference.
#ifdef __NV_CL_C_VERSION
#define $name(n) ((n) ^ ($launch >> 31))
#else
#define $name(n) (n)
#endif
`)
}

// WideLocalAtomic returns a function for a 64-bit atomic operation, such as "add", on local memory.
func WideLocalAtomic(operation, ctype string) Helper {
	return helper("go_"+operation+"_local_"+ctype, `// NVIDIA's assembler makes this a loop, and merges it with one that it begins. Items then fall out of step.
$type $name(volatile local $type* p, $type v)
{
#ifdef __NV_CL_C_VERSION
	uint together;
	asm volatile("activemask.b32 %0;" : "=r"(together) : : "memory");
	$type old = atom_$operation(p, v);
	asm volatile("bar.warp.sync %0;" : : "r"(together) : "memory");
	return old;
#else
	return atom_$operation(p, v);
#endif
}
`, "$type", ctype, "$operation", operation)
}

// DeviceFence is a statement that orders an item's accesses for all other items of the launch.
var DeviceFence = helper("go_fence", `// NVIDIA's mem_fence orders accesses only for the item's own group.
#ifdef __NV_CL_C_VERSION
#define $name asm volatile("membar.gl;" : : : "memory")
#else
#define $name mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
`)

// UnknownZero returns a macro that gives zero in an integer type, where NVIDIA's assembler cannot know it. It is the top
// bit of the parameter called launch.
func UnknownZero(launch string) Helper {
	return launchMacro(launch, "go_zero", `// NVIDIA's assembler may read a 64-bit register before it has been cleared, if a write between the two is skipped.
#ifdef __NV_CL_C_VERSION
#define $name(type) ((type)($launch >> 31))
#else
#define $name(type) ((type)0)
#endif
`)
}
