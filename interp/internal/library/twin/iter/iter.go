// Package iter is the twin of the standard package.
package iter

import (
	"iter"
	"runtime"
)

// Pull turns a sequence into a function that returns its next value.
func Pull[V any](seq iter.Seq[V]) (next func() (V, bool), stop func()) {
	var value, none V
	c := &coroutine{name: "iter.Pull"}
	c.body = func() {
		seq(func(v V) bool {
			value = v
			return c.yield()
		})
	}
	return func() (V, bool) {
		if !c.next() {
			return none, false
		}
		return value, true
	}, c.stop
}

// Pull2 is Pull for a sequence of pairs.
func Pull2[K, V any](seq iter.Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	var key, noKey K
	var value, noValue V
	c := &coroutine{name: "iter.Pull2"}
	c.body = func() {
		seq(func(k K, v V) bool {
			key, value = k, v
			return c.yield()
		})
	}
	return func() (K, V, bool) {
		if !c.next() {
			return noKey, noValue, false
		}
		return key, value, true
	}, c.stop
}

// A coroutine runs body on a goroutine, in strict turns with its caller.
type coroutine struct {
	name          string
	body          func()
	resume, pause chan struct{} // nil until body starts
	running, done bool
	exited        bool // body called runtime.Goexit
	panicked      any
}

func (c *coroutine) next() bool {
	if c.done {
		return false
	}
	if c.running {
		panic(c.name + ": next called again before yield")
	}
	c.running = true
	if c.resume == nil {
		c.resume, c.pause = make(chan struct{}), make(chan struct{})
		go c.run()
	}
	c.takeTurn()
	return !c.done
}

func (c *coroutine) stop() {
	waiting := !c.done && c.resume != nil
	c.done = true
	if waiting {
		c.takeTurn()
	}
}

// takeTurn lets body run until it yields or ends, and repeats its failure.
func (c *coroutine) takeTurn() {
	c.resume <- struct{}{}
	<-c.pause
	if c.panicked != nil {
		panic(c.panicked)
	}
	if c.exited {
		runtime.Goexit()
	}
}

func (c *coroutine) run() {
	<-c.resume
	returned := false
	defer func() {
		c.panicked = recover()
		c.exited = !returned
		c.done = true
		close(c.pause)
	}()
	c.body()
	returned = true
}

func (c *coroutine) yield() bool {
	if c.done {
		return false
	}
	if !c.running {
		panic(c.name + ": yield called again before next")
	}
	c.running = false
	c.pause <- struct{}{}
	<-c.resume
	return !c.done
}
