package clc

import (
	"fmt"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
)

// A thread takes the heap in chunks, which double up to the largest, and hands out each chunk by itself.
const (
	leastChunk   = 256
	largestChunk = 64 << 10
)

var chunkCode = expand(`// go_chunk takes units of the heap that all threads share. It returns the first, or -1.
// A large request changes the count only if it fits, so that the count cannot wrap.
__attribute__((noinline)) long go_chunk(volatile global uint* used, uint units, long n)
{
	if (n <= $0) {
		long first = atomic_add(used, (uint)n);
		return first + n <= units ? first : -1;
	}
	for (;;) {
		uint first = atomic_add(used, 0);
		if (first + n > units) return -1;
		if (atomic_cmpxchg(used, first, (uint)(first + n)) == first) return first;
	}
}
`, fmt.Sprint(largestChunk/format.HeapUnit))

var takeCode = expand(`typedef struct { long top, end, next; } go_arena;

// go_take returns the offset of fresh bytes in the heap, or -1.
long go_take(go_arena* own, global uchar* heap, long start, uint units, long bytes)
{
	if (bytes > own->end - own->top) {
		long size = max(bytes, own->next), first = go_chunk((volatile global uint*)heap, units, size / $0);
		if (first < 0) return -1;
		own->top = start + first * $0, own->end = own->top + size, own->next = min(2 * own->next, $1L);
	}
	own->top += bytes;
	return own->top - bytes;
}
`, fmt.Sprint(format.HeapUnit), fmt.Sprint(largestChunk))

var resultCode = expand(`// go_result returns the offset of fresh bytes among the launch's results, or -1.
// The count outlasts a command, so a request that fails takes it back to the end before it can wrap.
long go_result(global uchar* heap, long start, uint units, long bytes)
{
	volatile global uint* used = (volatile global uint*)(heap + $1);
	long first = go_chunk(used, units, (bytes + $2) / $0);
	if (first < 0) {
		atomic_min(used, units);
		return -1;
	}
	*(global long*)(heap + start + first * $0) = bytes;
	return start + first * $0 + $2;
}
`, fmt.Sprint(format.HeapUnit), fmt.Sprint(format.ResultCount), fmt.Sprint(format.ResultHeader))

// heapMemory returns the memory of every Heap object. Its bytes take one type after another.
func (p *printer) heapMemory() *memory {
	return &memory{name: p.buffer(format.Param{Kind: format.Heap}, "heap", true, p.Results == nil || !p.ordered), space: "global ", elem: ir.U8, view: true}
}

// stackTop returns the variable for the offset of the thread's next claim.
func (p *printer) stackTop() string {
	if !p.places["stack_end"] {
		p.places["stack_end"] = true
		p.constant("long", "stack_end", fmt.Sprintf(
			"%d + (1 + (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0)) * %s",
			format.HeapHeader, p.param(format.Param{Kind: format.StackBytes, Size: 8}, "long", "stack_bytes")))
	}
	return p.state("long", "stack_top", "stack_end - stack_bytes")
}

func (p *printer) claimMemory(v *ir.Value) string {
	bytes := p.operand(v.Args[0])
	if v.Int == ir.OnStack {
		return expand("$1 <= stack_end - $0 ? ($0 += $1) - $1 : -1", p.stackTop(), bytes)
	}
	if v.Int == ir.InResults {
		p.use("go_result", resultCode, p.use("go_chunk", chunkCode))
		return expand("go_result($0, $1, $2, $3)", p.heapMemory().name, p.param(format.Param{Kind: format.ResultsStart, Size: 8}, "long", "results_start"),
			p.param(format.Param{Kind: format.ResultUnits, Size: 4}, "uint", "result_units"), bytes)
	}
	p.use("go_take", takeCode, p.use("go_chunk", chunkCode))
	return expand("go_take(&$0, $1, $2, $3, $4)", p.state("go_arena", "arena_left", fmt.Sprintf("(go_arena){0, 0, %d}", leastChunk)), p.heapMemory().name,
		p.param(format.Param{Kind: format.HeapStart, Size: 8}, "long", "heap_start"), p.param(format.Param{Kind: format.HeapUnits, Size: 4}, "uint", "heap_units"), bytes)
}
