kernel void histogram(global uint *restrict bins, global const uchar *restrict data) {
	int i = get_global_id(0);
	atomic_inc(&bins[data[i]]);
}
