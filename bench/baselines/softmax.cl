kernel void softmax(global float *restrict out, global const float *restrict scores, int n) {
	int start = get_global_id(0) * n;
	float top = scores[start], sum = 0;
	for (int j = 1; j < n; j++)
		top = fmax(top, scores[start + j]);
	for (int j = 0; j < n; j++)
		sum += out[start + j] = exp(scores[start + j] - top);
	for (int j = 0; j < n; j++)
		out[start + j] /= sum;
}
