package standin

// CloneMap stands in for maps.Clone, which is a part of Go's runtime.
func CloneMap[M ~map[K]V, K comparable, V any](m M) M {
	if m == nil {
		return nil
	}
	clone := make(M, len(m))
	for key, value := range m {
		clone[key] = value
	}
	return clone
}
