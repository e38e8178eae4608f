kernel void life(global uchar *restrict next, global const uchar *restrict cells, int w, int h) {
	int x = get_global_id(0), y = get_global_id(1);
	int left = x == 0 ? w - 1 : x - 1, right = x == w - 1 ? 0 : x + 1;
	int up = (y == 0 ? h - 1 : y - 1) * w, row = y * w, down = (y == h - 1 ? 0 : y + 1) * w;
	int neighbours = cells[up + left] + cells[up + x] + cells[up + right] + cells[row + left] + cells[row + right] +
		cells[down + left] + cells[down + x] + cells[down + right];
	next[row + x] = neighbours == 3 || (neighbours == 2 && cells[row + x] == 1);
}
