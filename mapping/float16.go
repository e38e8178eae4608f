package mapping

// float16Rows convert in hardware. That loses a NaN's payload in one way or another, so NaNs are moved as bits. A
// BFloat16 widens by a shift, which needs no row.
func float16Rows() []Row {
	return in(kernelPath,
		Row{
			Name: "Float16.Float32", Signature: "func() float32",
			C:    "($0 & 0x7fff) > 0x7c00 ? as_float((uint)(short)$0 << 13 | 0x7f800000) : go_from_half($0)",
			Fast: "go_from_half($0)",
			Helper: Helper{"go_from_half", `float go_from_half(ushort h)
{
#ifdef __NV_CL_C_VERSION
	float x;
	asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h));
	return x;
#else
	return vload_half(0, (const half*)&h);
#endif
}
`},
		},
		Row{
			Name: "ToFloat16", Signature: "func(float32) kernel.Float16",
			C:    keepingNaN("(as_uint($0) >> 16 & 0x8000 | as_uint($0) >> 13 & 0x7fff | (as_uint($0) & 0x7fe000 ? 0 : 0x200))", "go_to_half($0)"),
			Fast: "go_to_half($0)",
			Helper: Helper{"go_to_half", `ushort go_to_half(float x)
{
	ushort h;
#ifdef __NV_CL_C_VERSION
	asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x));
#else
	vstore_half_rte(x, 0, (half*)&h);
#endif
	return h;
}
`},
		},
		Row{
			Name: "ToBFloat16", Signature: "func(float32) kernel.BFloat16",
			C: keepingNaN("(as_uint($0) >> 16 | (as_uint($0) & 0x7f0000 ? 0 : 0x40))", "go_to_bfloat($0)"),
			Helper: Helper{"go_to_bfloat", `// X is not a NaN.
ushort go_to_bfloat(float x)
{
#ifdef GO_TENSOR_CORES
	ushort h;
	asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(x));
	return h;
#else
	return (as_uint(x) + 0x7fff + (as_uint(x) >> 16 & 1)) >> 16;
#endif
}
`},
		},
	)
}

func keepingNaN(nan, number string) string {
	return "(as_uint($0) & 0x7fffffff) > 0x7f800000 ? " + nan + " : " + number
}
