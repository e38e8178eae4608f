kernel void clamped(global float *restrict next, global const float *restrict heat, int w, int h) {
	int x = get_global_id(0), y = get_global_id(1), row = y * w;
	next[row + x] = 0.2f * (heat[row + x] + heat[row + max(x - 1, 0)] + heat[row + min(x + 1, w - 1)] +
		heat[max(y - 1, 0) * w + x] + heat[min(y + 1, h - 1) * w + x]);
}
