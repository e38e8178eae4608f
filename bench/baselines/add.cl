kernel void add(global float *restrict c, global const float *restrict a, global const float *restrict b) {
	int i = get_global_id(0);
	c[i] = a[i] + b[i];
}
