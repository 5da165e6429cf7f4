package rt

import (
	"errors"

	"gonum.org/v1/gonum/optimize"
)

// minimize is optimize.Minimize, which runs its method on a goroutine of its
// own. A panic there would end the process, so it is moved to the caller.
func minimize(p optimize.Problem, start []float64, settings *optimize.Settings, method optimize.Method) (*optimize.Result, error) {
	switch {
	case method != nil:
	case p.Grad != nil:
		method = new(optimize.LBFGS)
	default:
		method = new(optimize.NelderMead)
	}
	guard := &guardedMethod{Method: method}
	result, err := optimize.Minimize(p, start, settings, guard)
	if guard.panicked != nil {
		panic(guard.panicked)
	}
	return result, err
}

type guardedMethod struct {
	optimize.Method
	panicked any
}

func (g *guardedMethod) Run(operations chan<- optimize.Task, results <-chan optimize.Task, tasks []optimize.Task) {
	defer func() {
		problem := recover()
		if problem == nil {
			return
		}
		// Minimize returns once its method has said that it is done, read every result, and closed.
		g.panicked = problem
		said := make(chan struct{})
		go func() {
			defer close(said)
			operations <- optimize.Task{Op: optimize.MethodDone, Location: tasks[0].Location}
		}()
		for range results {
		}
		<-said
		close(operations)
	}()
	g.Method.Run(operations, results, tasks)
}

func (g *guardedMethod) Status() (optimize.Status, error) {
	if method, ok := g.Method.(optimize.Statuser); ok && g.panicked == nil {
		return method.Status()
	}
	return optimize.Failure, errors.New("optimize: the method ended with no Status")
}
