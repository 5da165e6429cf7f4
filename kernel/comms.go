package kernel

import (
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
)

// idleDelay is how long a comm's message may keep the kernel busy. A widget
// sends no newer value until it has seen the idle status. So a quick function
// finishes every run that it starts, and a slow one is overtaken and cancelled.
const idleDelay = 80 * time.Millisecond

func (r *request) isComm() bool {
	return r.kind == "comm_open" || r.kind == "comm_msg" || r.kind == "comm_close"
}

func (k *Kernel) serveComm(r *request) any {
	if r.task != nil {
		defer k.queue.finish(false, false)
		defer time.AfterFunc(idleDelay, r.idle).Stop()
		k.commParent.Store(r)
		r.task(r.ctx)
	}
	return nil
}

// publishComm is called in the turn of a cell or of a comm's message.
func (k *Kernel) publishComm(out comm.Outgoing) {
	var parent *message
	ctx := k.stopped
	if r := k.commParent.Load(); r != nil {
		parent, ctx = r.message, r.ctx
	}
	frames, _ := k.wire.encodeWith([][]byte{[]byte(out.Kind)}, parent, out.Kind, out.Metadata, out.Content)
	_ = k.iopub.WaitForRoom(ctx) // After an interrupt there is no waiting.
	k.iopub.Publish(append(frames, out.Buffers...))
}

type commInfoRequest struct {
	Target string `json:"target_name"`
}

type commInfoReply struct {
	status
	Comms map[string]comm.Info `json:"comms"`
}

func (k *Kernel) commInfo(_ *request, asked commInfoRequest) commInfoReply {
	return commInfoReply{succeeded, k.comms.List(asked.Target)}
}
