kernel void mandelbrot(global int *restrict steps, int n, int limit, float scale) {
	int column = get_global_id(0), row = get_global_id(1), step = 0;
	float cx = column * scale - 2, cy = row * scale - 1.5f, x = 0, y = 0;
	for (; step < limit && x * x + y * y <= 4; step++) {
		float next = x * x - y * y + cx;
		y = 2 * x * y + cy;
		x = next;
	}
	steps[row * n + column] = step;
}
