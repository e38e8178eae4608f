package schedule

// Rewrites are the steps of normalise, by name. Each reports whether it has changed the kernel.
var Rewrites = map[string]func(Kernel) bool{
	"cancel": cancel, "forward": forward, "keepInRegisters": keepInRegisters, "speculate": speculate, "loadFlags": loadFlags,
	"carry": rewriteLoop, "collapse": rewriteLoop, "loadWords": loadWords, "separateSums": separateSums,
}
