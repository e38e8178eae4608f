package refused

import "github.com/gokernel/gokernel/kernel"

//gokernel:kernel
func hugeFrame(it kernel.Item, out []int) {
	var table [1 << 24]int // want `256 KiB of private memory`
	table[out[0]] = 1
	out[it.X()] = table[out[1]]
}

//gokernel:kernel
func explodes(it kernel.Item, out []int) { out[it.X()] = twice40(out[0]) } // want `inlin`

func twice0(x int) int  { return x*x + 1 }
func twice1(x int) int  { return twice0(twice0(x)) }
func twice2(x int) int  { return twice1(twice1(x)) }
func twice3(x int) int  { return twice2(twice2(x)) }
func twice4(x int) int  { return twice3(twice3(x)) }
func twice5(x int) int  { return twice4(twice4(x)) }
func twice6(x int) int  { return twice5(twice5(x)) }
func twice7(x int) int  { return twice6(twice6(x)) }
func twice8(x int) int  { return twice7(twice7(x)) }
func twice9(x int) int  { return twice8(twice8(x)) }
func twice10(x int) int { return twice9(twice9(x)) }
func twice11(x int) int { return twice10(twice10(x)) }
func twice12(x int) int { return twice11(twice11(x)) }
func twice13(x int) int { return twice12(twice12(x)) }
func twice14(x int) int { return twice13(twice13(x)) }
func twice15(x int) int { return twice14(twice14(x)) }
func twice16(x int) int { return twice15(twice15(x)) }
func twice17(x int) int { return twice16(twice16(x)) }
func twice18(x int) int { return twice17(twice17(x)) }
func twice19(x int) int { return twice18(twice18(x)) }
func twice20(x int) int { return twice19(twice19(x)) }
func twice21(x int) int { return twice20(twice20(x)) }
func twice22(x int) int { return twice21(twice21(x)) }
func twice23(x int) int { return twice22(twice22(x)) }
func twice24(x int) int { return twice23(twice23(x)) }
func twice25(x int) int { return twice24(twice24(x)) }
func twice26(x int) int { return twice25(twice25(x)) }
func twice27(x int) int { return twice26(twice26(x)) }
func twice28(x int) int { return twice27(twice27(x)) }
func twice29(x int) int { return twice28(twice28(x)) }
func twice30(x int) int { return twice29(twice29(x)) }
func twice31(x int) int { return twice30(twice30(x)) }
func twice32(x int) int { return twice31(twice31(x)) }
func twice33(x int) int { return twice32(twice32(x)) }
func twice34(x int) int { return twice33(twice33(x)) }
func twice35(x int) int { return twice34(twice34(x)) }
func twice36(x int) int { return twice35(twice35(x)) }
func twice37(x int) int { return twice36(twice36(x)) }
func twice38(x int) int { return twice37(twice37(x)) }
func twice39(x int) int { return twice38(twice38(x)) }
func twice40(x int) int { return twice39(twice39(x)) }

//gokernel:kernel
func growingScratch(it kernel.Item, out []int) {
	for k := range 3 {
		out[k] = len(kernel.LocalSlice[int](it, 8+k)) // want `same each time`
	}
}

//gokernel:kernel
func growingScratchOfLaunch(it kernel.Item, out []int, n int) {
	for k := range 2 {
		out[k] = len(kernel.LocalSlice[int](it, n<<k)) // want `same each time`
	}
}

//gokernel:kernel
func scratchOfItem(it kernel.Item, out []int) {
	n := 4
	defer func() { out[it.X()] = len(kernel.LocalSlice[int](it, n)) }() // want `same each time`
	if it.X() == 0 {
		n = 8
		return
	}
}

func bump(it kernel.Item, out []int) {
	out[it.X()] += *kernel.Local[int](it) // want `cannot tell this local memory`
}

//gokernel:kernel
func defersAndCalls(it kernel.Item, out []int) {
	defer bump(it, out)
	if out[0] == 0 {
		return
	}
	bump(it, out)
}
