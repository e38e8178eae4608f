package standin

import "math/bits"

// ChaCha8Block stands in for the block function under math/rand/v2's ChaCha8, which is assembly.
// It makes four blocks, interleaved word by word, with only the key added back.
func ChaCha8Block(seed *[4]uint64, out *[32]uint64, counter uint32) {
	*out = [32]uint64{}
	for block := range uint32(4) {
		start := [16]uint32{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 12: counter + block}
		for i, word := range seed {
			start[4+2*i], start[5+2*i] = uint32(word), uint32(word>>32)
		}
		x := start
		for range 4 {
			for i := range 4 {
				quarterRound(&x[i], &x[4+i], &x[8+i], &x[12+i])
			}
			for i := range 4 {
				quarterRound(&x[i], &x[4+(i+1)&3], &x[8+(i+2)&3], &x[12+(i+3)&3])
			}
		}
		for i := 4; i < 12; i++ {
			x[i] += start[i]
		}
		for i, word := range x {
			out[2*i+int(block/2)] |= uint64(word) << (block % 2 * 32)
		}
	}
}

func quarterRound(a, b, c, d *uint32) {
	*a += *b
	*d = bits.RotateLeft32(*d^*a, 16)
	*c += *d
	*b = bits.RotateLeft32(*b^*c, 12)
	*a += *b
	*d = bits.RotateLeft32(*d^*a, 8)
	*c += *d
	*b = bits.RotateLeft32(*b^*c, 7)
}
