// The generated kernel has this too. It gives the bits of 1 / sqrt(x), sooner than NVIDIA's own two exact operations.
float inverse_root(float x) {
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
	return 1 / sqrt(x);
}

kernel void nbody(global float *restrict accelerations, global const float4 *restrict bodies, int n) {
	int i = get_global_id(0);
	float3 p = bodies[i].xyz, a = 0;
	for (int j = 0; j < n; j++) {
		float4 o = bodies[j];
		float3 d = o.xyz - p;
		float r = inverse_root(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
		a += d * (o.w * r * r * r);
	}
	vstore3(a, i, accelerations);
}
