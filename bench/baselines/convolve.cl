kernel void convolve(global uchar4 *restrict dst, global const uchar4 *restrict src, constant float *weights, int w, int h) {
	int x = get_global_id(0), y = get_global_id(1);
	float4 sum = 0;
	for (int dy = 0; dy < 5; dy++)
		for (int dx = 0; dx < 5; dx++)
			sum += weights[dy * 5 + dx] * convert_float4(src[clamp(y + dy - 2, 0, h - 1) * w + clamp(x + dx - 2, 0, w - 1)]);
	dst[y * w + x] = convert_uchar4(sum);
}
