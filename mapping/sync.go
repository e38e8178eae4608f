package mapping

import "slices"

// syncRows covers what packages sync, sync/atomic and unique do with Go's run time, as far as one item can do it alone.
func syncRows() []Row {
	return slices.Concat(
		in("sync",
			standIn("Mutex.Lock", "func()", "MutexLock"),
			standIn("Mutex.TryLock", "func() bool", "MutexTryLock"),
			standIn("Mutex.Unlock", "func()", "MutexUnlock"),
			standIn("RWMutex.Lock", "func()", "WriterLock"),
			standIn("RWMutex.TryLock", "func() bool", "WriterTryLock"),
			standIn("RWMutex.Unlock", "func()", "WriterUnlock"),
			standIn("RWMutex.RLock", "func()", "ReaderLock"),
			standIn("RWMutex.TryRLock", "func() bool", "ReaderTryLock"),
			standIn("RWMutex.RUnlock", "func()", "ReaderUnlock"),
			standIn("Once.Do", "func(func())", "OnceDo"),
			standIn("OnceFunc", "func(func()) func()", "OnceFunc"),
			standIn("OnceValue", "func(func() T) func() T", "OnceValue"),
			standIn("OnceValues", "func(func() (T1, T2)) func() (T1, T2)", "OnceValues"),
			standIn("Pool.Get", "func() any", "PoolGet"),
			Row{Name: "Pool.Put", Signature: "func(any)", Primitive: Nothing},
		),
		in("sync/atomic",
			standIn("Pointer.CompareAndSwap", "func(*T, *T) bool", "PointerCompareAndSwap"),
			standIn("Pointer.Load", "func() *T", "PointerLoad"),
			standIn("Pointer.Store", "func(*T)", "PointerStore"),
			standIn("Pointer.Swap", "func(*T) *T", "PointerSwap"),
			standIn("Value.CompareAndSwap", "func(any, any) bool", "ValueCompareAndSwap"),
			standIn("Value.Load", "func() any", "ValueLoad"),
			standIn("Value.Store", "func(any)", "ValueStore"),
			standIn("Value.Swap", "func(any) any", "ValueSwap"),
		),
		in("unique",
			standIn("Handle.Value", "func() T", "HandleValue"),
			standIn("Make", "func(T) unique.Handle[T]", "MakeHandle"),
		),
		in(StandInPath,
			Row{Name: "first", Signature: "func(*U) *T", Primitive: Identity},
			Row{Name: "own", Signature: "func(*T) *T", Primitive: Own},
			Row{Name: "ownUnlessConstant", Signature: "func(*T) *T", Primitive: OwnUnlessConstant},
			Row{Name: "sameType", Signature: "func(any, any) bool", Primitive: SameType},
		),
	)
}
