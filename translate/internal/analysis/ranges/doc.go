// Package ranges finds the range of each integer of a function. It changes nothing: package bounds acts on its results.
//
// A range is a [Term]: an expression, in package guard's interval arithmetic, over the launch's inputs. A term is read
// in three ways.
//
//   - With each input at its full range, it holds for every launch. That is [Term.Always].
//   - With one launch's inputs, it holds for that launch. The runtime does this, from a [Program].
//   - With the inputs of a sample launch, it suggests whether real launches would pass a requirement. Sample launches
//     decide which checks a guard tries to prove. They cannot make it unsound.
//
// The default is "unknown": the full range of the value's type. An operation without a rule gives it, and so does
// arithmetic that may wrap, and running into any limit on depth or work. A uint64 is read as the int64 of the same bits.
//
// An empty range means that the code does not run, so it meets every requirement. It may only come from a
// contradiction among the facts at a place, or from a division by zero before that place.
package ranges
