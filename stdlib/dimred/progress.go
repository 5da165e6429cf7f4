package dimred

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/progress"
)

// WithProgress returns a context under which long calls, such as [PCAContext],
// tell report that done of total steps of the named stage have finished.
// A cell needs none of this: it shows a progress bar by itself.
func WithProgress(ctx context.Context, report func(stage string, done, total int)) context.Context {
	if ctx == nil || report == nil {
		return ctx
	}
	return progress.With(ctx, report)
}
