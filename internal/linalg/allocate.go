package linalg

import "context"

// NewLarge is New for a matrix so large that clearing its memory can take
// seconds. If ctx is cancelled it returns at once, and the memory is dropped.
func NewLarge(ctx context.Context, rows, cols int) (Dense, error) {
	made := make(chan Dense, 1)
	go func() { made <- New[float64](rows, cols) }()
	select {
	case m := <-made:
		return m, nil
	case <-ctx.Done():
		return Dense{}, ctx.Err()
	}
}
