kernel void filter(global float *restrict out, global const float *restrict signal, global const float *restrict taps, int n) {
	int i = get_global_id(0);
	float sum = 0;
	for (int j = 0; j < n; j++)
		sum += taps[j] * signal[i + j];
	out[i] = sum;
}
