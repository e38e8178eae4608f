// Package runtime runs generated kernels on GPUs and other OpenCL devices, and on the Go device, which is goroutines.
//
// [Open] returns a [Queue] on the best device present. A generated launcher enqueues a kernel over a [Range] of items,
// and [Queue.Wait] completes the work:
//
//	q, err := runtime.Open()
//	if err != nil {
//		return err
//	}
//	defer q.Close()
//	launchSaxpy(q, runtime.Range(len(y)), 2, x, y)
//	return q.Wait(ctx)
//
// Launching is like starting a goroutine: until Wait returns, nobody else may write what a launch reads, or touch
// what it writes. Memory goes to the device once for each Wait, and only what kernels may have written comes back,
// unless [Keep] or [Make] has made it stay there.
//
// Importing this package, or a package of kernels, loads no driver.
//
// # Variants
//
// A kernel has several forms in OpenCL. A launch takes the best that is right for its arguments, and that pays on its
// device. All compute the same, but for what the fastmath option allows. "gokernel explain" lists a kernel's.
//
//	general   serves any launch
//	fast      drops the checks that the launch's own numbers prove, as all below do too
//	fused     runs several items in each thread
//
// In the rest, which are for GPUs, a team of threads shares its items:
//
//	tensor    multiplies bytes or 16-bit floats on tensor cores
//	tiled     shares the operands of a loop
//	spread    shares the long loops of a few items
//	split     shares each item's row
//	staged    moves its items' rows together
//	combined  combines its atomic operations
//	packed    moves its items' records together
//
// # Environment
//
// Open reads these variables:
//
//	GOKERNEL_DEVICE   gpu, cpu, opencl, go, an index in Devices, or part of a device's name
//	GOKERNEL_CHECK    1: launching on a kept slice that the host has changed without Put is an error
//	GOKERNEL_SERIAL   1: the Go device runs one item at a time, in the launcher's goroutine, for a debugger
//	GOKERNEL_PROFILE  1: Close prints a table of times; a file name that ends in .json: a trace for Perfetto
//	GOKERNEL_VARIANT  the name of a variant: prefer it wherever it is right, even where it does not pay
package runtime
