package clc

// inverseRoot returns 1/sqrt(x), rounded twice, as Go does.
func (p *printer) inverseRoot(x string) string {
	return p.use("go_inverse_root", `// An exact root and an exact reciprocal are each an estimate, one Newton step and a test of the range. One test does.
float go_inverse_root(float x)
{
#ifdef __NV_CL_C_VERSION
	if (as_uint(x) - 0x0d800000U < 0x72000000U) { // from 0x1p-100 to the largest float
		float y, r;
		asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
		float root = x * y;
		root = fma(fma(-root, root, x), 0.5f * y, root);
		asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(root));
		return fma(fma(-root, r, 1.0f), r, r);
	}
#endif
	return `+p.exactQuotient("1.0f", p.exactRoot("x"))+`;
}
`) + "(" + x + ")"
}
