// Package comm keeps Jupyter's comms: named channels on which the kernel and
// its clients exchange JSON and binary buffers.
package comm

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
)

// Message is what a client has sent on a comm.
type Message struct {
	Data    json.RawMessage
	Buffers [][]byte
}

// Handler is called as soon as a message arrives, even during a cell. It
// returns the part of its work that must wait for the message's turn, or nil.
type Handler func(Message) Task

// Task runs between cells. An interrupt cancels ctx.
type Task func(ctx context.Context)

// Outgoing is a message for all clients.
type Outgoing struct {
	Kind              string
	Metadata, Content any
	Buffers           [][]byte
}

type content[Data any] struct {
	ID     string `json:"comm_id"`
	Target string `json:"target_name,omitempty"`
	Data   Data   `json:"data"`
}

// Hub holds the open comms. It is safe for concurrent use.
type Hub struct {
	publish func(Outgoing)

	mu      sync.Mutex
	open    map[string]*Comm
	targets map[string]func(*Comm) Handler
}

// Comm is one channel.
type Comm struct {
	ID     string
	target string
	handle Handler
	hub    *Hub
}

// NewHub returns a hub with no comms and no targets.
func NewHub(publish func(Outgoing)) *Hub {
	return &Hub{publish: publish, open: map[string]*Comm{}, targets: map[string]func(*Comm) Handler{}}
}

// Accept lets clients open comms to a target.
func (h *Hub) Accept(target string, opened func(*Comm) Handler) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.targets[target] = opened
}

// Open opens a comm to a target of the clients.
func (h *Hub) Open(target string, metadata, data any, buffers [][]byte, handle Handler) *Comm {
	c := &Comm{ID: rand.Text(), target: target, handle: handle, hub: h}
	h.mu.Lock()
	h.open[c.ID] = c
	h.mu.Unlock()
	h.publish(Outgoing{"comm_open", metadata, content[any]{c.ID, target, data}, buffers})
	return c
}

// Receive takes a client's comm_open, comm_msg or comm_close. One that is
// malformed, or for no open comm, is dropped.
func (h *Hub) Receive(kind string, body []byte, buffers [][]byte) Task {
	var got content[json.RawMessage]
	if json.Unmarshal(body, &got) != nil || got.ID == "" {
		return nil
	}
	if kind == "comm_open" {
		return h.accept(&Comm{ID: got.ID, target: got.Target, hub: h})
	}
	if kind == "comm_close" {
		h.remove(got.ID)
	} else if c := h.find(got.ID); c != nil {
		return c.handle(Message{got.Data, buffers})
	}
	return nil
}

func (h *Hub) accept(c *Comm) Task {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch opened := h.targets[c.target]; {
	case h.open[c.ID] != nil:
	case opened == nil: // The protocol asks for an unknown target's comm to be closed.
		return func(context.Context) { c.announceClose() }
	default:
		c.handle, h.open[c.ID] = opened(c), c
	}
	return nil
}

func (h *Hub) find(id string) *Comm {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.open[id]
}

func (h *Hub) remove(id string) (wasOpen bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	wasOpen = h.open[id] != nil
	delete(h.open, id)
	return wasOpen
}

// Info describes a comm in a comm_info_reply.
type Info struct {
	Target string `json:"target_name"`
}

// List returns the open comms of a target, or all if it is empty, by id.
func (h *Hub) List(target string) map[string]Info {
	h.mu.Lock()
	defer h.mu.Unlock()
	list := map[string]Info{}
	for id, c := range h.open {
		if target == "" || c.target == target {
			list[id] = Info{c.target}
		}
	}
	return list
}

// Send does nothing once either side has closed the comm.
func (c *Comm) Send(data any, buffers [][]byte) {
	if c.hub.find(c.ID) == c {
		c.hub.publish(Outgoing{Kind: "comm_msg", Content: content[any]{ID: c.ID, Data: data}, Buffers: buffers})
	}
}

// Close closes the comm, if it is open.
func (c *Comm) Close() {
	if c.hub.remove(c.ID) {
		c.announceClose()
	}
}

func (c *Comm) announceClose() {
	c.hub.publish(Outgoing{Kind: "comm_close", Content: content[struct{}]{ID: c.ID}})
}
