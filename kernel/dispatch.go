package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/internal/zmtp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// request is a message with its sender and, for a cell, its fate.
type request struct {
	*message
	client string // the identity that answers and prompts go to

	ctx       context.Context // ends on an interrupt or a shutdown
	interrupt context.CancelFunc
	aborted   bool      // a cell before it failed
	origin    origin    // of a cell
	task      comm.Task // what a comm's message leaves to do in its turn
	idle      func()    // publishes the idle status, once
}

// A handler returns the content of a request's reply, or nil if it has none.
type handler func(*Kernel, *request) (reply any)

// anytime holds the handlers that may run while a cell does.
var anytime = map[string]handler{
	"kernel_info_request": typed((*Kernel).kernelInfo),
	"comm_info_request":   typed((*Kernel).commInfo),
	"interrupt_request":   typed((*Kernel).acknowledgeInterrupt),
	"shutdown_request":    typed((*Kernel).acknowledgeShutdown),
}

// inTurn holds the handlers that need the shell's goroutine.
var inTurn = map[string]handler{
	"execute_request":     (*Kernel).execute,
	"complete_request":    typed((*Kernel).complete),
	"inspect_request":     typed((*Kernel).inspect),
	"is_complete_request": typed((*Kernel).isComplete),
	"history_request":     typed((*Kernel).recall),
	"comm_open":           (*Kernel).serveComm,
	"comm_msg":            (*Kernel).serveComm,
	"comm_close":          (*Kernel).serveComm,
}

// typed decodes a request's content for a handler.
func typed[Content, Reply any](handle func(*Kernel, *request, Content) Reply) handler {
	return func(k *Kernel, r *request) any {
		var content Content
		if err := r.decode(&content); err != nil {
			return failed(err)
		}
		return handle(k, r, content)
	}
}

func (r *request) decode(content any) error {
	if err := json.Unmarshal(r.content, content); err != nil {
		return &lang.Error{Name: "ProtocolError", Message: fmt.Sprintf("malformed %s: %v", r.kind, err)}
	}
	return nil
}

// status begins every reply.
type status struct {
	Status string `json:"status"`
	*format.Failure
}

var succeeded = status{Status: "ok"}

func failed(err error) status {
	failure := format.NewFailure(err)
	return status{"error", &failure}
}

func (k *Kernel) onShell(r *request) {
	if r.kind == "interrupt_request" { // VS Code sends it here.
		k.answerNow(k.shell, r)
		return
	}
	r.ctx, r.interrupt = context.WithCancel(k.stopped)
	switch {
	case r.isComm():
		r.task = k.comms.Receive(r.kind, r.content, r.buffers)
	case r.kind == "execute_request":
		r.origin = originOf(r.message)
		k.page.stage.Abandon(r.origin.cell)
	}
	k.queue.push(r)
}

func (k *Kernel) onControl(r *request) { k.answerNow(k.control, r) }

func (k *Kernel) answerNow(socket *zmtp.Socket, r *request) {
	if r.kind == "interrupt_request" {
		k.queue.interrupt()
	}
	k.answer(socket, r, anytime[r.kind])
}

func (k *Kernel) serveShell() {
	r := k.queue.next(k.stopped)
	// A client's sockets connect in any order, and output that is published
	// before it has subscribed is lost.
	select {
	case <-k.subscribed:
	case <-k.stopped.Done():
	case <-time.After(subscriberWait):
	}
	for ; r != nil; r = k.queue.next(k.stopped) {
		handle := inTurn[r.kind]
		if handle == nil {
			handle = anytime[r.kind]
		}
		k.answer(k.shell, r, handle)
		r.interrupt() // releases the context
	}
}

// answer serves one request between a busy and an idle status.
func (k *Kernel) answer(socket *zmtp.Socket, r *request, handle handler) {
	type state struct {
		State string `json:"execution_state"`
	}
	k.publish(r, "status", state{"busy"})
	r.idle = sync.OnceFunc(func() { k.publish(r, "status", state{"idle"}) })
	var reply any
	var err error
	if handle == nil {
		err = &lang.Error{Name: "ProtocolError", Message: "this kernel does not answer " + r.kind + " on this channel"}
	} else {
		err = contain(func() { reply = handle(k, r) })
	}
	if err != nil {
		reply = failed(err)
	}
	if name, wantsReply := strings.CutSuffix(r.kind, "_request"); wantsReply {
		frames, _ := k.wire.encode(r.route, r.message, name+"_reply", reply)
		_ = socket.SendTo(r.client, frames) // A client that has left needs no reply.
	}
	r.idle()
	if r.kind == "shutdown_request" && err == nil {
		k.stop()
	}
}

// contain turns a panic into an error, so that a fault in the interpreter does
// not cost the user their variables.
func contain(f func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			report := fmt.Sprintf("InternalError: %v\nThis is a fault in eigenbook, not in the cell.\n%s", cause, debug.Stack())
			err = &lang.Error{Name: "InternalError", Message: fmt.Sprint(cause), Traceback: strings.Split(report, "\n")}
		}
	}()
	f()
	return nil
}
