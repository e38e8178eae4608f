kernel void product(global float *restrict c, global const float *restrict a, global const float *restrict b, int n) {
	int x = get_global_id(0), y = get_global_id(1);
	float sum = 0;
	for (int k = 0; k < n; k++)
		sum += a[y * n + k] * b[k * n + x];
	c[y * n + x] = sum;
}
