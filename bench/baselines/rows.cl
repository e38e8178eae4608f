kernel void rows(global float *restrict y, global const float *restrict m, global const float *restrict x, int n) {
	int row = get_global_id(0);
	float sum = 0;
	for (int j = 0; j < n; j++)
		sum += m[row * n + j] * x[j];
	y[row] = sum;
}
