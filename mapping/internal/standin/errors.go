package standin

import "reflect"

// search reports whether an error in err's tree matches. It recurses only where an error wraps several.
func search[T any, M matcher[T]](err error, target T, m M) bool {
	for err != nil {
		if m.matches(err, target) {
			return true
		}
		switch x := err.(type) {
		case interface{ Unwrap() error }:
			err = x.Unwrap()
		case interface{ Unwrap() []error }:
			for _, wrapped := range x.Unwrap() {
				if search(wrapped, target, m) {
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

// A matcher is a type and not a function value, so that its call is static even where search is a routine.
type matcher[T any] interface {
	matches(err error, target T) bool
}

// Is stands in for errors.Is, which uses reflection.
func Is(err, target error) bool {
	if err == nil || target == nil {
		return err == target
	}
	return search(err, target, equal{})
}

type equal struct{}

func (equal) matches(err, target error) bool {
	if canCompare(target) && err == target {
		return true
	}
	x, ok := err.(interface{ Is(error) bool })
	return ok && x.Is(target)
}

// canCompare is a primitive on a device, where every dynamic type is known.
func canCompare(err error) (ok bool) {
	defer func() { ok = recover() == nil }()
	_ = map[error]bool{err: true}
	return true
}

// As stands in for errors.As.
func As(err error, target any) bool { return search(err, target, assignable{}) }

type assignable struct{}

func (assignable) matches(err error, target any) bool {
	if assign(target, err) {
		return true
	}
	x, ok := err.(interface{ As(any) bool })
	return ok && x.As(target)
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
