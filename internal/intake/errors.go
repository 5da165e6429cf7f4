package intake

import (
	"context"
	"errors"
	"fmt"
)

var (
	// ErrNilContext is the error for a context that is nil.
	ErrNilContext = errors.New("the context is nil; pass context.Background()")
	// ErrNotFitted is what the methods of a nil or hand-made result return.
	ErrNotFitted = errors.New("the result is nil or empty; check the error of the call that made it")
	// ErrChanged is what they return once a user has put a list or matrix of the
	// wrong size into the result.
	ErrChanged = errors.New("the sizes of the result's fields no longer fit together; undo the change to them, or fit again")
)

// Named puts the name of a public function before the error that it returns:
//
//	defer intake.Named("PCA", &err)
//
// A cancelled context's error is left as it is.
func Named(function string, err *error) {
	if *err != nil && !errors.Is(*err, context.Canceled) && !errors.Is(*err, context.DeadlineExceeded) {
		*err = fmt.Errorf("%s: %w", function, *err)
	}
}
