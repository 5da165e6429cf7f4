package zmtp

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const patience = 20 * time.Second

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func echo(from *Peer, frames [][]byte) { from.Send(frames) }

func listen(t *testing.T, kind zmq4.SocketType, limits Limits, handle Handler) *Socket {
	s := must(Listen("tcp", "127.0.0.1:0", kind, limits, handle))
	t.Cleanup(s.Close)
	return s
}

func dialRaw(t *testing.T, s *Socket) net.Conn {
	conn := must(net.Dial(s.Addr().Network(), s.Addr().String()))
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return conn
}

func dial(t *testing.T, s *Socket, kind zmq4.SocketType, identity string) *zmq4.Conn {
	return must(zmq4.Open(dialRaw(t, s), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil))
}

func send(t *testing.T, c *zmq4.Conn, text string) {
	t.Helper()
	if err := c.SendMsg(zmq4.NewMsgString(text)); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, c *zmq4.Conn, want string) {
	t.Helper()
	msg, err := c.RecvMsg()
	if err != nil || string(msg.Frames[0]) != want {
		t.Fatalf("got %.80q, %v; want %.80q", msg.Frames, err, want)
	}
}

func roundTrip(t *testing.T, c *zmq4.Conn) {
	t.Helper()
	send(t, c, "ping")
	expect(t, c, "ping")
}

func expectHangUp(t *testing.T, conn io.Reader) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the socket kept the connection open")
	}
}

// publisher returns a socket that echoes each new subscription, and a way to subscribe.
func publisher(t *testing.T, limits Limits) (*Socket, func(topic string) *zmq4.Conn) {
	s := listen(t, zmq4.XPub, limits, func(from *Peer, frames [][]byte) {
		from.Subscription(frames)
		from.Send(frames)
	})
	return s, func(topic string) *zmq4.Conn {
		c := dial(t, s, zmq4.Sub, "")
		send(t, c, "\x01"+topic)
		expect(t, c, "\x01"+topic)
		return c
	}
}

func TestSilentConnectionsDoNotLockClientsOut(t *testing.T) {
	limits := DefaultLimits
	limits.Peers, limits.Handshake = 4, time.Hour
	s := listen(t, zmq4.Router, limits, echo)
	for range 3 * limits.Peers {
		dialRaw(t, s)
	}
	for range limits.Peers {
		roundTrip(t, dial(t, s, zmq4.Dealer, ""))
	}
	expectHangUp(t, dialRaw(t, s)) // The socket is now full of real peers.
}

func TestHandshakeHasADeadline(t *testing.T) {
	limits := DefaultLimits
	limits.Handshake = 50 * time.Millisecond
	expectHangUp(t, dialRaw(t, listen(t, zmq4.Router, limits, echo)))
}

var greeting = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)

func command(body string) string { return "\x04" + string([]byte{byte(len(body))}) + body }

func longHeader(flags byte, size uint64) string {
	return string(binary.BigEndian.AppendUint64([]byte{flags | flagLong}, size))
}

var ready = command("\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER")

var malformed = map[string]string{
	"HTTP":                   "GET / HTTP/1.1\r\nHost: localhost\r\nUser-Agent: a browser\r\nAccept: */*\r\n\r\n",
	"1 TiB in the handshake": greeting + longHeader(4, 1<<40),
	"5 KiB in the handshake": greeting + longHeader(4, 5<<10),
	"truncated READY":        greeting + command("\x05READY\x0bSocket-Type\x00"),
	"unknown socket type":    greeting + command("\x05READY\x0bSocket-Type\x00\x00\x00\x03XYZ"),
	"1 TiB frame":            greeting + ready + longHeader(0, 1<<40),
	"negative length":        greeting + ready + longHeader(0, 1<<63+1),
	"too large in sum":       greeting + ready + "\x01\x01x" + longHeader(0, 64<<20),
	"endless empty frames":   greeting + ready + strings.Repeat("\x01\x00", 2*maxFrames),
	"empty command":          greeting + ready + command(""),
}

func TestMalformedPeersAreDisconnected(t *testing.T) {
	limits := DefaultLimits
	limits.Handshake = time.Hour // so that only the fault can end a connection
	s := listen(t, zmq4.Router, limits, echo)
	healthy := dial(t, s, zmq4.Dealer, "")
	for name, data := range malformed {
		t.Run(name, func(t *testing.T) {
			conn := dialRaw(t, s)
			must(io.WriteString(conn, data))
			expectHangUp(t, conn)
			roundTrip(t, healthy)
		})
	}
}

// FuzzGuard holds the guard to passing on an unchanged prefix of bounded size.
func FuzzGuard(f *testing.F) {
	for _, data := range malformed {
		f.Add([]byte(data[greetingSize:]))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 100
		g := newGuard(bytes.NewReader(data))
		for g.bufferMessage(limit) == nil {
			message := g.checked.Next(g.checked.Len())
			if len(message) > limit+9*maxFrames || !bytes.HasPrefix(data, message) {
				t.Fatalf("passed on %q of %q", message, data)
			}
			data = data[len(message):]
		}
	})
}

func TestStalledSubscriberCostsOthersNothing(t *testing.T) {
	limits := DefaultLimits
	limits.Stall = time.Second
	s, subscribe := publisher(t, limits)
	stalled, healthy := subscribe(""), subscribe("")
	const messages = 9000
	payload := make([]byte, 10_000)
	go func() {
		for i := range messages {
			_ = s.WaitForRoom(context.Background())
			s.Publish([][]byte{[]byte(strconv.Itoa(i)), payload})
		}
	}()
	for i := range messages {
		expect(t, healthy, strconv.Itoa(i))
	}
	for received := 0; ; received++ {
		if _, err := stalled.RecvMsg(); errors.Is(err, os.ErrDeadlineExceeded) || received == messages {
			t.Fatal("the stalled subscriber was not evicted")
		} else if err != nil {
			break
		}
	}
}

func TestPausedSubscriberLosesNothing(t *testing.T) {
	limits := DefaultLimits
	limits.Stall = time.Nanosecond
	s, subscribe := publisher(t, limits)
	c := subscribe("")
	const messages = 50_000
	for i := range messages {
		s.Publish([][]byte{[]byte(strconv.Itoa(i)), make([]byte, 120)})
	}
	for i := range messages {
		expect(t, c, strconv.Itoa(i))
	}
}

func TestWaitForRoomCanBeCancelled(t *testing.T) {
	limits := DefaultLimits
	limits.Stall, limits.Linger = time.Hour, 0
	s, subscribe := publisher(t, limits)
	subscribe("")
	s.Publish([][]byte{make([]byte, 64<<20)})
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	if err := s.WaitForRoom(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want the context's error", err)
	}
}

func TestCloseDrains(t *testing.T) {
	for range 20 {
		s, subscribe := publisher(t, DefaultLimits)
		c := subscribe("")
		s.Publish([][]byte{[]byte("idle")})
		s.Close()
		expect(t, c, "idle")
	}
}

func TestTopics(t *testing.T) {
	s, subscribe := publisher(t, DefaultLimits)
	c := subscribe("st")
	s.Publish([][]byte{[]byte("error")})
	s.Publish([][]byte{[]byte("status")})
	expect(t, c, "status")
	send(t, c, "\x00st")
	expect(t, c, "\x00st")
	s.Publish([][]byte{[]byte("status")})
	roundTrip(t, c)
}

func TestNewestPeerWithAnIdentityWins(t *testing.T) {
	s := listen(t, zmq4.Router, DefaultLimits, echo)
	if err := s.SendTo("ann", [][]byte{nil}); !errors.Is(err, ErrNoPeer) {
		t.Fatalf("sending to nobody: %v", err)
	}
	old := dial(t, s, zmq4.Dealer, "ann")
	roundTrip(t, old)
	newest := dial(t, s, zmq4.Dealer, "ann")
	roundTrip(t, newest)
	if err := s.SendTo("ann", [][]byte{[]byte("reply")}); err != nil {
		t.Fatal(err)
	}
	expect(t, newest, "reply")
	roundTrip(t, old) // It would read the reply first, had it been sent one.
}

func TestPongsDoNotSplitMessages(t *testing.T) {
	s, subscribe := publisher(t, DefaultLimits)
	c := subscribe("")
	const rounds = 2000
	go func() {
		for range rounds {
			s.Publish([][]byte{[]byte("a"), []byte("b")})
		}
	}()
	go func() {
		for range rounds {
			_ = c.SendCmd(zmq4.CmdPing, []byte{0, 0})
		}
	}()
	for range 2 * rounds {
		if msg := must(c.RecvMsg()); msg.Type != zmq4.CmdMsg && string(slices.Concat(msg.Frames...)) != "ab" {
			t.Fatalf("got %q", msg.Frames)
		}
	}
}

func TestUnixSocketLeftByAKilledKernel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k")
	killed := must(net.ListenUnix("unix", &net.UnixAddr{Name: path}))
	killed.SetUnlinkOnClose(false)
	if _, err := Listen("unix", path, zmq4.Router, DefaultLimits, echo); err == nil {
		t.Fatal("took over a socket that is in use")
	}
	killed.Close()
	s := must(Listen("unix", path, zmq4.Router, DefaultLimits, echo))
	defer s.Close()
	roundTrip(t, dial(t, s, zmq4.Dealer, ""))
}

type countingConn struct {
	net.Conn
	writes *atomic.Int32
}

func (c countingConn) Write(b []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(b)
}

func TestAMessageTakesOneWrite(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	conn := must(net.Dial("tcp", listener.Addr().String()))
	defer conn.Close()
	var writes atomic.Int32
	go newPeer(countingConn{must(listener.Accept()), &writes}, DefaultLimits).serve(zmq4.Router, echo)
	c := must(zmq4.Open(conn, null.Security(), zmq4.Dealer, nil, false, nil))
	before := writes.Load()
	if err := c.SendMsg(zmq4.NewMsgFromString(strings.Fields("a b c d e f g"))); err != nil {
		t.Fatal(err)
	}
	expect(t, c, "a")
	if n := writes.Load() - before; n != 1 {
		t.Errorf("seven frames took %d writes", n)
	}
}
