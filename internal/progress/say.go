package progress

import "context"

type listenerKey struct{}

// WithListener returns a context on which what [Say] is told goes to listen.
func WithListener(ctx context.Context, listen func(remark string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// Say tells the context's listener, if it has one, what the user should know at
// once, such as that a row was left out.
func Say(ctx context.Context, remark string) {
	if listen, ok := ctx.Value(listenerKey{}).(func(string)); ok && remark != "" && ctx.Err() == nil {
		listen(remark)
	}
}
