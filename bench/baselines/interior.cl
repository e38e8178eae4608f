kernel void interior(global float *restrict next, global const float *restrict heat, int w) {
	int x = get_global_id(0) + 1, y = get_global_id(1) + 1, i = y * w + x;
	next[i] = 0.2f * (heat[i] + heat[i - 1] + heat[i + 1] + heat[i - w] + heat[i + w]);
}
