package directives

import "github.com/gokernel/gokernel/kernel"

// A comment may speak of gokernel:kernel, and show one:
//
//	//gokernel:kernel
//
//gokernel:kernel fastmath
func right(it kernel.Item, s []int) {}

// gokernel:kernel // want `write it exactly as //gokernel:kernel`
func spaced(it kernel.Item) {}

//gokernel:kernel // want `marks nothing here`

func adrift(it kernel.Item) {}

//gokernel:kernel fastmat // want `unknown option "fastmat"`
func option(it kernel.Item) {}

//gokernel:kernel
func noItem(i int) {} // want `first parameter must be a kernel.Item`

//gokernel:scan
func mixed(a int, b uint) int { return a } // want `two values of one type`

//gokernel:replace github.com/gokernel/gokernel/kernel.Item.X
func noReceiver() int { return 0 } // want `it must be func\(it kernel.Item\) int`

//gokernel:replace github.com/gokernel/gokernel/kernel.Item.Y
func zeroY(kernel.Item) int { return 0 }

//gokernel:intrinsic sin
func unfit(x int) int { return x } // want `the built-in sin is`
