constant uint K[64] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
	0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
	0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
	0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
	0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

#define ROR(x, n) rotate(x, 32u - n)

uint4 swap_bytes(uint4 v) {
	return rotate(v & 0x00ff00ffu, (uint4)24) | rotate(v & 0xff00ff00u, (uint4)8);
}

static inline __attribute__((always_inline)) uint8 block(uint8 state, uint *w) {
	uint a = state.s0, b = state.s1, c = state.s2, d = state.s3, e = state.s4, f = state.s5, g = state.s6, h = state.s7;
#pragma unroll
	for (int i = 0; i < 64; i++) {
		if (i >= 16) {
			uint u = w[(i - 15) & 15], v = w[(i - 2) & 15];
			w[i & 15] += (ROR(u, 7) ^ ROR(u, 18) ^ u >> 3) + w[(i - 7) & 15] + (ROR(v, 17) ^ ROR(v, 19) ^ v >> 10);
		}
		uint t1 = h + (ROR(e, 6) ^ ROR(e, 11) ^ ROR(e, 25)) + ((e & f) ^ (~e & g)) + K[i] + w[i & 15];
		uint t2 = (ROR(a, 2) ^ ROR(a, 13) ^ ROR(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
		h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
	}
	return state + (uint8)(a, b, c, d, e, f, g, h);
}

// A message of 64 bytes is one block, and its padding another.
kernel void sha256(global uint4 *restrict sums, global const uint4 *restrict messages) {
	int i = get_global_id(0);
	uint w[16], padding[16] = {0x80000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 512};
#pragma unroll
	for (int k = 0; k < 4; k++) {
		uint4 v = swap_bytes(messages[4 * i + k]);
		w[4 * k] = v.x, w[4 * k + 1] = v.y, w[4 * k + 2] = v.z, w[4 * k + 3] = v.w;
	}
	uint8 state = (uint8)(0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19);
	state = block(block(state, w), padding);
	sums[2 * i] = swap_bytes(state.lo);
	sums[2 * i + 1] = swap_bytes(state.hi);
}
