kernel void sparse(global float *restrict y, global const int *restrict starts, global const int *restrict columns,
		global const float *restrict values, global const float *restrict x) {
	int row = get_global_id(0), end = starts[row + 1];
	float sum = 0;
	for (int j = starts[row]; j < end; j++)
		sum += values[j] * x[columns[j]];
	y[row] = sum;
}
