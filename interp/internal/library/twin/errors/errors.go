// Package errors is the twin of the standard package.
package errors

// AsType finds the first error in err's tree that is an E.
//
//nolint:errorlint // this is the unwrapping
func AsType[E error](err error) (E, bool) {
	if match, ok := err.(E); ok {
		return match, true
	}
	if custom, ok := err.(interface{ As(any) bool }); ok {
		var target E
		if custom.As(&target) {
			return target, true
		}
	}
	switch wrapper := err.(type) {
	case interface{ Unwrap() error }:
		return AsType[E](wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			if match, ok := AsType[E](inner); ok {
				return match, true
			}
		}
	}
	var none E
	return none, false
}
