package zmtp

import (
	"bytes"
	"context"
	"crypto/rand"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	maxTopics  = 64
	writeChunk = 256 << 10 // small enough that a slow reader shows progress
	roomPoll   = time.Millisecond
)

// Peer is one connection to a Socket.
type Peer struct {
	conn   net.Conn
	in     *guard
	limits Limits

	ready    atomic.Bool // the handshake is over, and the next two are set
	codec    *zmq4.Conn
	identity string

	mu       sync.Mutex // held around each use of codec, which writes to queue
	queue    []byte
	unsent   int       // bytes in queue and in the writer's hands
	progress time.Time // when the peer last read something, or had nothing to read
	topics   [][]byte

	wake      chan struct{}
	closed    chan struct{}
	closeOnce sync.Once
}

func newPeer(conn net.Conn, limits Limits) *Peer {
	return &Peer{
		conn:   conn,
		in:     newGuard(conn),
		limits: limits,
		wake:   make(chan struct{}, 1),
		closed: make(chan struct{}),
	}
}

// Identity returns the name that SendTo knows this peer by.
func (p *Peer) Identity() string { return p.identity }

func (p *Peer) close() {
	p.closeOnce.Do(func() {
		close(p.closed)
		p.conn.Close()
	})
}

// serve reads from the peer until it leaves or breaks the protocol.
func (p *Peer) serve(kind zmq4.SocketType, handle Handler) {
	defer p.close()
	if !p.handshake(kind) {
		return
	}
	go p.writeQueued()
	for p.in.bufferMessage(p.limits.Message) == nil {
		p.mu.Lock() // RecvMsg answers a PING. It does not block: the message is buffered.
		msg, err := p.codec.RecvMsg()
		p.mu.Unlock()
		switch {
		case err != nil:
			return
		case msg.Type == zmq4.CmdMsg:
			_ = p.WaitForRoom(context.Background()) // PONGs must not pile up.
		default:
			handle(p, msg.Frames)
		}
	}
}

func (p *Peer) handshake(kind zmq4.SocketType) (ok bool) {
	// zmq4 panics on a truncated READY command and on an unknown socket type.
	defer func() { _ = recover() }()
	if p.conn.SetDeadline(time.Now().Add(p.limits.Handshake)) != nil {
		return false
	}
	codec, err := zmq4.Open(codecConn{p.conn, p}, null.Security(), kind, nil, true, nil)
	if err != nil || p.conn.SetDeadline(time.Time{}) != nil {
		return false
	}
	p.codec = codec
	if p.identity = codec.Peer.Meta["Identity"]; p.identity == "" {
		p.identity = "\x00" + rand.Text() // ZeroMQ reserves a leading zero for this.
	}
	p.ready.Store(true)
	return true
}

// codecConn is the connection as zmq4 sees it: it reads through the guard, and
// once the handshake is over it writes to the queue.
type codecConn struct {
	net.Conn
	peer *Peer
}

func (c codecConn) Read(b []byte) (int, error) { return c.peer.in.Read(b) }

func (c codecConn) Write(b []byte) (int, error) {
	p := c.peer
	if !p.ready.Load() {
		return c.Conn.Write(b)
	}
	if p.unsent == 0 {
		p.progress = time.Now()
	}
	p.queue = append(p.queue, b...)
	p.unsent += len(b)
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return len(b), nil
}

// Send queues a message, and reports false if the peer is gone.
func (p *Peer) Send(frames [][]byte) bool {
	if _, connected := p.backlog(); !connected {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.codec.SendMsg(zmq4.NewMsgFrom(frames...)) == nil
}

// writeQueued sends all that has been queued in as few system calls as it can.
func (p *Peer) writeQueued() {
	defer p.close()
	for {
		select {
		case <-p.wake:
		case <-p.closed:
			return
		}
		p.mu.Lock()
		batch := p.queue
		p.queue = nil
		p.mu.Unlock()
		for chunk := range slices.Chunk(batch, writeChunk) {
			if _, err := p.conn.Write(chunk); err != nil {
				return
			}
			p.mu.Lock()
			p.unsent -= len(chunk)
			p.progress = time.Now()
			p.mu.Unlock()
		}
	}
}

// backlog returns the bytes that wait for the peer, evicting it if it has
// stalled. Only a full queue counts: a client that merely pauses loses nothing.
func (p *Peer) backlog() (unsent int, connected bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsent >= p.limits.Queue && time.Since(p.progress) > p.limits.Stall {
		p.close()
	}
	select {
	case <-p.closed:
		return 0, false
	default:
		return p.unsent, true
	}
}

// WaitForRoom is Socket.WaitForRoom for one peer.
func (p *Peer) WaitForRoom(ctx context.Context) error {
	return p.waitUntilBelow(ctx, p.limits.Queue)
}

func (p *Peer) waitUntilBelow(ctx context.Context, limit int) error {
	for {
		if unsent, _ := p.backlog(); unsent < limit {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		time.Sleep(roomPoll)
	}
}

// Subscription applies a message from a subscriber, which is 1 to subscribe or
// 0 to cancel, followed by a topic. It reports a topic that has been added.
func (p *Peer) Subscription(frames [][]byte) (topic []byte, added bool) {
	if len(frames) != 1 || len(frames[0]) == 0 {
		return nil, false
	}
	verb, topic := frames[0][0], frames[0][1:]
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.topics, func(t []byte) bool { return bytes.Equal(t, topic) })
	switch {
	case verb == 1 && len(p.topics) < maxTopics:
		p.topics = append(p.topics, topic)
		return topic, true
	case verb == 0 && i >= 0:
		p.topics = slices.Delete(p.topics, i, i+1)
	}
	return nil, false
}

func (p *Peer) subscribes(topic []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.topics, func(prefix []byte) bool { return bytes.HasPrefix(topic, prefix) })
}
