kernel void transpose(global float *restrict dst, global const float *restrict src, int w, int h) {
	int x = get_global_id(0), y = get_global_id(1);
	dst[x * h + y] = src[y * w + x];
}
