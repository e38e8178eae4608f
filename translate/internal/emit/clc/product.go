package clc

import (
	"fmt"
	"strings"

	"github.com/gokernel/gokernel/translate/internal/ir"
)

// This file prints an [ir.TileProduct]: as PTX where the runtime says that the device has tensor cores, and otherwise
// as the loops that define it.
//
// In PTX, a warp multiplies 64 places by 64, in four steps of 32 bytes of iterations. A fragment is a slab's elements
// for one step, in four registers of each lane: one for each half of the slab and each half of the step. In the first
// factor the slab's half varies faster, and in the second the step's.

func (p *printer) tileProduct(v *ir.Value) {
	factors, _ := v.Aux.(ir.Factors)
	p.printf("$0($1, (local const uchar*)$2, $3);", p.productHelper(factors),
		p.pointer(p.memory(v.Args[0].Obj), v.Args[1], factors.Sum()), p.memory(v.Args[2].Obj).name, p.expression(v.Args[3]))
}

func (p *printer) productHelper(factors ir.Factors) string {
	instruction, register, wrapping := "m16n8k16.row.col.f32.%s.%s.f32", "f", "float"
	if factors.Sum().IsInt() {
		instruction, register, wrapping = "m16n8k32.row.col.s32.%s.%s.s32", "r", "uint"
	}
	name, first, second := "go_product_"+factors.String(), p.fragmentHelper(factors[0], 0), p.fragmentHelper(factors[1], 1)
	return p.use(name, strings.NewReplacer(
		"$name", name, "$type", p.ctype(factors.Sum()), "$register", register, "$wrapping", wrapping, "$second", fmt.Sprint(ir.FactorBytes),
		"$instruction", fmt.Sprintf(instruction, factors[0].Encoding, factors[1].Encoding), "$iterations", fmt.Sprint(factors[0].Iterations()),
		"$fragment0", first, "$fragment1", second,
		"$element0", tileElement(factors, 0, "tiles", "n % 8"), "$element1", tileElement(factors, 1, "other", "n / 8"),
	).Replace(`// Adds the product of two tiles to a team's sums, of which each thread has 8 by 16.
__attribute__((always_inline)) void $name($type* sums, local const uchar* tiles, int thread)
{
	local const uchar* other = tiles + $second;
#ifdef GO_TENSOR_CORES
#pragma unroll 1
	for (int step = 0; step < 4; step++) {
		uint4 a[4], b[4];
#pragma unroll
		for (int i = 0; i < 4; i++) {
			a[i] = $fragment0((uint)(size_t)tiles, thread & 31, (thread & 32) * 2 + i * 16, step);
			b[i] = $fragment1((uint)(size_t)other, thread & 31, (thread & 64) + i * 16, step);
		}
#pragma unroll
		for (int n = 0; n < 32; n++) {
			int i = n % 4, j = n / 4;
			$type* s = sums + j * 16 + i * 2;
			uint2 y = j % 2 ? b[j / 2].hi : b[j / 2].lo;
			asm volatile("mma.sync.aligned.$instruction {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
				: "+$register"(s[0]), "+$register"(s[8]), "+$register"(s[1]), "+$register"(s[9])
				: "r"(a[i].x), "r"(a[i].y), "r"(a[i].z), "r"(a[i].w), "r"(y.x), "r"(y.y));
		}
	}
#else
	for (int n = 0; n < 128; n++)
		for (int i = 0; i < $iterations; i++) {
			$type x = $element0;
			$type y = $element1;
			sums[n] = ($wrapping)sums[n] + x * y;
		}
#endif
}
`), first, second)
}

// tileElement returns the value in iteration i of the thread's place number n.
func tileElement(factors ir.Factors, side int, tile, n string) string {
	var terms []string
	ofThread, ofN := factors.Digits(side)
	for i, digits := range [][]ir.Digit{ofThread, ofN} {
		for _, d := range digits {
			terms = append(terms, fmt.Sprintf("%s / %d %% %d * %d", []string{"thread", n}[i], d.Unit, d.Base, d.Weight))
		}
	}
	placeStep, iterationStep := factors[side].Steps()
	at := fmt.Sprintf("%s + (%s) * %d + i * %d", tile, strings.Join(terms, " + "), placeStep, iterationStep)
	return expand(map[ir.Encoding]string{
		ir.SignedByte: "(char)*($0)", ir.UnsignedByte: "*($0)", ir.Float16: "vload_half(0, (local const half*)($0))",
		ir.BFloat16: "as_float((uint)as_ushort(vload2(0, $0)) << 16)",
	}[factors[side].Encoding], at)
}

// fragmentHelper declares the function that loads a fragment. Each lane names a row of 16 bytes, by a place in the slab
// and an iteration in the step, and each eight lanes name the rows of one register.
func (p *printer) fragmentHelper(f ir.Factor, side int) string {
	perStep, halves := f.Iterations()/4, []string{"(lane >> 3 & 1)", "(lane >> 4)"}
	place, iteration, transposed, result := halves[side]+" * 8", fmt.Sprint(halves[1-side], " * ", perStep/2), ".trans", "(uint4)(x, y, z, w)"
	var uses []string
	switch {
	case !f.Across:
		place, transposed = place+" + (lane & 7)", ""
	case f.Type().Size() == 2:
		iteration += " + (lane & 7)"
	default:
		// A lane gets two places' bytes for two of its four iterations in one register, and for the others in the next.
		// Half of the lanes get the later two first, which keeps the rows of a register in different banks.
		place, iteration = "0", "(lane & 16) + (lane & 6) * 2 + (lane & 1) + ((lane >> 1 ^ lane >> 2) & 2)"
		result = "(uint4)(go_unzip(x, y, lane & 2), go_unzip(z, w, lane & 2))" + []string{"", ".xzyw"}[side]
		uses = append(uses, p.use("go_unzip", `#ifdef GO_TENSOR_CORES
// The even bytes of two words, and then the odd ones.
uint2 go_unzip(uint x, uint y, bool swapped)
{
	uint even, odd, order = swapped ? 0x2064 : 0x6420;
	asm("prmt.b32 %0, %1, %2, %3;" : "=r"(even) : "r"(x), "r"(y), "r"(order));
	asm("prmt.b32 %0, %1, %2, %3;" : "=r"(odd) : "r"(x), "r"(y), "r"(order + 0x1111));
	return (uint2)(even, odd);
}
#endif
`))
	}
	name := fmt.Sprint("go_fragment", side, "_", f)
	placeStep, iterationStep := f.Steps()
	row := fmt.Sprintf("(slab + (%s)) * %d + (step * %d + %s) * %d", place, placeStep, perStep, iteration, iterationStep)
	return p.use(name, expand(`#ifdef GO_TENSOR_CORES
uint4 $0(uint tile, int lane, int slab, int step)
{
	uint x, y, z, w, row = tile + $1;
	asm volatile("ldmatrix.sync.aligned.m8n8.x4$2.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(row) : "memory");
	return $3;
}
#endif
`, name, row, transposed, result), uses...)
}
