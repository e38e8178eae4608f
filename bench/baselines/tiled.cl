kernel void tiled(global float *restrict c, global const float *restrict a, global const float *restrict b, int n) {
	local float left[16][16], right[16][16];
	int x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = get_local_id(1);
	float sum = 0;
	for (int t = 0; t < n; t += 16) {
		left[v][u] = a[y * n + t + u];
		right[v][u] = b[(t + v) * n + x];
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int k = 0; k < 16; k++)
			sum += left[v][k] * right[k][u];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	c[y * n + x] = sum;
}
