kernel void gray(global uchar *restrict dst, global const uchar4 *restrict src, int w) {
	int i = get_global_id(1) * w + get_global_id(0);
	uint4 c = convert_uint4(src[i]) * 0x101;
	dst[i] = (19595 * c.x + 38470 * c.y + 7471 * c.z + (1 << 15)) >> 24;
}
