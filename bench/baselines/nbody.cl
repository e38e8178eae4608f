kernel void nbody(global float *restrict accelerations, global const float4 *restrict bodies, int n) {
	int i = get_global_id(0);
	float3 p = bodies[i].xyz, a = 0;
	for (int j = 0; j < n; j++) {
		float4 o = bodies[j];
		float3 d = o.xyz - p;
		float r = 1 / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
		a += d * (o.w * r * r * r);
	}
	vstore3(a, i, accelerations);
}
