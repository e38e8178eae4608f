package standin

import "reflect"

// Is stands in for errors.Is, which uses reflection. It recurses only where an error wraps several.
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	for err != nil {
		if canCompare(target) && err == target {
			return true
		}
		if x, ok := err.(interface{ Is(error) bool }); ok && x.Is(target) {
			return true
		}
		switch x := err.(type) {
		case interface{ Unwrap() error }:
			err = x.Unwrap()
		case interface{ Unwrap() []error }:
			for _, wrapped := range x.Unwrap() {
				if Is(wrapped, target) {
					return true
				}
			}
			return false
		default:
			return false
		}
	}
	return false
}

// canCompare is a primitive on a device, where every dynamic type is known.
func canCompare(err error) (ok bool) {
	defer func() { ok = recover() == nil }()
	_ = map[error]bool{err: true}
	return true
}

// As stands in for errors.As, in the manner of [Is].
func As(err error, target any) bool {
	for err != nil {
		if assign(target, err) {
			return true
		}
		if x, ok := err.(interface{ As(any) bool }); ok && x.As(target) {
			return true
		}
		switch x := err.(type) {
		case interface{ Unwrap() error }:
			err = x.Unwrap()
		case interface{ Unwrap() []error }:
			for _, wrapped := range x.Unwrap() {
				if As(wrapped, target) {
					return true
				}
			}
			return false
		default:
			return false
		}
	}
	return false
}

// assign is a primitive on a device.
func assign(target any, err error) bool {
	to, from := reflect.ValueOf(target).Elem(), reflect.ValueOf(err)
	if !from.Type().AssignableTo(to.Type()) {
		return false
	}
	to.Set(from)
	return true
}
