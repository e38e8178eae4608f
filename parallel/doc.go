// Package parallel has reductions, scans, sorts, totals by key and other primitives for any device.
//
// Each call enqueues, as a launcher does: its result, or its error, is there once the queue's Wait returns, and until
// then its arguments belong to the queue. Slices may be kept or plain. A call whose lengths do not match changes nothing.
//
// Integers wrap. Floats are combined in an order that depends only on the length and the device, so a call gives the
// same bits each time on one device, though not those of a serial loop.
//
// The primitives are Go kernels, generated like any other. A call builds only those for the types that it uses.
package parallel

//go:generate go tool gokernel generate
