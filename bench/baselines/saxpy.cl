kernel void saxpy(global float *restrict y, global const float *restrict x, float a) {
	int i = get_global_id(0);
	y[i] += a * x[i];
}
