// Package zmtp serves ZeroMQ sockets to untrusted peers.
//
// zmq4 encodes and decodes the protocol, but its ready-made sockets let one
// silent, stalled or malformed peer block or kill the process. So this package
// accepts connections itself, checks lengths before zmq4 reads them, and gives
// each peer a queue of its own.
package zmtp

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// Limits bound what one peer can cost.
type Limits struct {
	Peers     int           // connections to one socket
	Message   int           // bytes in a message from a peer
	Queue     int           // bytes waiting for a peer, beyond which there is no room
	Handshake time.Duration // time to finish the handshake
	Stall     time.Duration // time that a peer with a full queue may read nothing
	Linger    time.Duration // time for queues to drain on Close
}

// DefaultLimits lie well above what Jupyter's clients need.
var DefaultLimits = Limits{
	Peers:     256,
	Message:   64 << 20,
	Queue:     8 << 20,
	Handshake: 5 * time.Second,
	Stall:     5 * time.Second,
	Linger:    time.Second,
}

// ErrNoPeer means that no connected peer has the identity.
var ErrNoPeer = errors.New("the client is not connected")

// A Handler is given each message of a peer in turn, on that peer's goroutine.
type Handler func(from *Peer, frames [][]byte)

// Socket is a listening ZeroMQ socket. Sending never blocks and never drops a
// message for a peer that keeps reading; bulk senders call WaitForRoom first.
type Socket struct {
	listener net.Listener
	kind     zmq4.SocketType
	limits   Limits
	handle   Handler

	mu     sync.Mutex
	peers  []*Peer // oldest first; replaced on change, so readers need no copy
	closed bool
}

// Listen binds a "tcp" or "unix" address and starts accepting peers.
func Listen(network, address string, kind zmq4.SocketType, limits Limits, handle Handler) (*Socket, error) {
	if network == "unix" {
		removeStale(address)
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	s := &Socket{listener: listener, kind: kind, limits: limits, handle: handle}
	go s.accept()
	return s, nil
}

// removeStale unlinks a socket file that a killed process left behind.
func removeStale(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		conn.Close()
		return
	}
	os.Remove(path)
}

// Addr returns the bound address.
func (s *Socket) Addr() net.Addr { return s.listener.Addr() }

func (s *Socket) accept() {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // Out of file descriptors, most likely: that passes.
			time.Sleep(50 * time.Millisecond)
			continue
		}
		p := newPeer(conn, s.limits)
		if !s.admit(p) {
			conn.Close()
			continue
		}
		go func() {
			defer s.remove(p)
			p.serve(s.kind, s.handle)
		}()
	}
}

// admit adds a peer. On a full socket it takes the place of the oldest
// unfinished handshake, so that silent connections cannot lock clients out.
func (s *Socket) admit(p *Peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	peers := slices.Clone(s.peers)
	if len(peers) >= s.limits.Peers {
		i := slices.IndexFunc(peers, func(p *Peer) bool { return !p.ready.Load() })
		if i < 0 {
			return false
		}
		peers[i].close()
		peers = slices.Delete(peers, i, i+1)
	}
	s.peers = append(peers, p)
	return true
}

func (s *Socket) remove(gone *Peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = slices.DeleteFunc(slices.Clone(s.peers), func(p *Peer) bool { return p == gone })
}

func (s *Socket) snapshot() []*Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peers
}

// SendTo queues a message for the newest peer with the identity, since a
// client that reconnects may leave its old connection half open.
func (s *Socket) SendTo(identity string, frames [][]byte) error {
	for _, p := range slices.Backward(s.snapshot()) {
		if p.ready.Load() && p.identity == identity && p.Send(frames) {
			return nil
		}
	}
	return ErrNoPeer
}

// Publish queues a message for each peer that subscribes to its first frame.
func (s *Socket) Publish(frames [][]byte) {
	for _, p := range s.snapshot() {
		if p.subscribes(frames[0]) {
			p.Send(frames)
		}
	}
}

// WaitForRoom returns once every peer has room or has been evicted for
// stalling, or with the context's error if it would have to wait longer.
func (s *Socket) WaitForRoom(ctx context.Context) error {
	for _, p := range s.snapshot() {
		if err := p.WaitForRoom(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Close stops listening, lets the queues drain, and disconnects every peer.
func (s *Socket) Close() {
	s.listener.Close()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), s.limits.Linger)
	defer cancel()
	for _, p := range s.snapshot() {
		_ = p.waitUntilBelow(ctx, 1) // What has not left by then is given up.
		p.close()
	}
}
