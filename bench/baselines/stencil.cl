kernel void stencil(global float *restrict next, global const float *restrict heat, int w, int h) {
	int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
	if (x == 0 || y == 0 || x == w - 1 || y == h - 1)
		next[i] = heat[i];
	else
		next[i] = 0.2f * (heat[i] + heat[i - 1] + heat[i + 1] + heat[i - w] + heat[i + w]);
}
