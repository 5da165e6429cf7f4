package kernel

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"github.com/eigenbook/eigenbook/kernel/internal/fake"
)

const (
	testKey  = "a secret"
	patience = 30 * time.Second
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// client drives a kernel that runs a fake interpreter. It shares no code with
// the kernel's own encoding.
type client struct {
	*testing.T
	fake                         *fake.Interpreter
	ports                        connection
	served                       chan bool // receives Serve's result once the kernel has closed
	shell, control, iopub, stdin *zmq4.Conn
}

func writeConnection(t *testing.T, c connection) string {
	path := filepath.Join(t.TempDir(), "kernel.json")
	if err := os.WriteFile(path, must(json.Marshal(c)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// ipcPorts needs no free TCP ports, which other tests could take meanwhile.
func ipcPorts(t *testing.T) connection {
	dir := must(os.MkdirTemp("", "k")) // A socket's path must be short.
	t.Cleanup(func() { os.RemoveAll(dir) })
	return connection{
		Transport: "ipc", IP: filepath.Join(dir, "k"), Scheme: "hmac-sha256", Key: testKey,
		Shell: 1, Control: 2, Stdin: 3, IOPub: 4, Heartbeat: 5,
	}
}

// startBare starts a kernel and connects to shell and control alone.
func startBare(t *testing.T) *client {
	c := &client{T: t, fake: &fake.Interpreter{}, ports: ipcPorts(t), served: make(chan bool, 1)}
	k := must(Listen(writeConnection(t, c.ports), "1.2.3", io.Discard))
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	go func() {
		idle := k.Serve(ctx, c.fake)
		k.Close()
		c.served <- idle
	}()
	c.shell, c.control = c.dial(c.ports.Shell, zmq4.Dealer, "me"), c.dial(c.ports.Control, zmq4.Dealer, "")
	return c
}

func start(t *testing.T) *client {
	c := startBare(t)
	c.iopub, c.stdin = c.subscribe(), c.dial(c.ports.Stdin, zmq4.Dealer, "me")
	return c
}

func (c *client) dial(port int, kind zmq4.SocketType, identity string) *zmq4.Conn {
	network, address := c.ports.endpoint(port)
	conn := must(net.Dial(network, address))
	c.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return must(zmq4.Open(conn, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil))
}

func (c *client) subscribe() *zmq4.Conn {
	iopub := c.dial(c.ports.IOPub, zmq4.Sub, "")
	c.sendFrames(iopub, []string{"\x01"})
	c.expect(iopub, "", `iopub_welcome {"subscription":""}`)
	return iopub
}

func signature(key string, parts []string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(strings.Join(parts, "")))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func signedFrames(key, parent, kind, content string) (frames []string, id string) {
	id = rand.Text()
	parts := []string{fmt.Sprintf(`{"msg_id":%q,"msg_type":%q}`, id, kind), parent, "{}", content}
	return append([]string{"<IDS|MSG>", signature(key, parts)}, parts...), id
}

func (c *client) sendFrames(to *zmq4.Conn, frames []string) {
	if err := to.SendMsg(zmq4.NewMsgFromString(frames)); err != nil {
		c.Fatal(err)
	}
}

func (c *client) send(to *zmq4.Conn, kind, content string) (id string) {
	frames, id := signedFrames(testKey, "{}", kind, content)
	c.sendFrames(to, frames)
	return id
}

// execute sends a cell; options are further fields, such as `"silent":true`.
func (c *client) execute(code string, options ...string) (id string) {
	fields := append(options, `"code":`+string(must(json.Marshal(code))))
	return c.send(c.shell, "execute_request", "{"+strings.Join(fields, ",")+"}")
}

type received struct {
	id, parent, kind, content string
	size                      int
	metadata                  string
	buffers                   []string
}

func (r received) String() string { return r.kind + " " + r.content }

func (c *client) receive(from *zmq4.Conn) received {
	c.Helper()
	msg, err := from.RecvMsg()
	if err != nil {
		c.Fatal(err)
	}
	var frames []string
	for _, frame := range msg.Frames {
		frames = append(frames, string(frame))
	}
	frames = frames[slices.Index(frames, "<IDS|MSG>")+1:]
	if frames[0] != signature(testKey, frames[1:5]) {
		c.Fatalf("wrongly signed: %q", frames)
	}
	var own, parent map[string]string
	if json.Unmarshal([]byte(frames[1]), &own) != nil || json.Unmarshal([]byte(frames[2]), &parent) != nil {
		c.Fatalf("malformed headers: %q", frames)
	}
	must(time.Parse(time.RFC3339, own["date"]))
	return received{own["msg_id"], parent["msg_id"], own["msg_type"], frames[4], len(strings.Join(frames, "")), frames[3], frames[5:]}
}

// expect checks the next messages. A trailing … in a wanted one stands for anything.
func (c *client) expect(from *zmq4.Conn, parent string, want ...string) {
	c.Helper()
	for _, line := range want {
		got := c.receive(from)
		start, open := strings.CutSuffix(line, "…")
		if got.parent != parent || got.String() != line && (!open || !strings.HasPrefix(got.String(), start)) {
			c.Fatalf("\ngot  %s (for %q)\nwant %s (for %q)", got, got.parent, line, parent)
		}
	}
}

const (
	busy  = `status {"execution_state":"busy"}`
	idle  = `status {"execution_state":"idle"}`
	input = `execute_input …`
	ok    = `execute_reply {"status":"ok"…`
)

// transcript checks a request's reply, and all that it published.
func (c *client) transcript(from *zmq4.Conn, id, reply string, published ...string) {
	c.Helper()
	c.expect(c.iopub, id, slices.Concat([]string{busy}, published, []string{idle})...)
	c.expect(from, id, reply)
}

// ask checks the reply to a shell request that publishes nothing.
func (c *client) ask(kind, content, reply string) {
	c.Helper()
	c.transcript(c.shell, c.send(c.shell, kind+"_request", content), kind+"_reply "+reply)
}

// untilIdle returns what is published for a request up to its idle status.
func (c *client) untilIdle(id string) (published []received) {
	c.Helper()
	for {
		if got := c.receive(c.iopub); got.parent == id && got.String() == idle {
			return published
		} else if got.parent == id {
			published = append(published, got)
		}
	}
}

func streamText(published []received, name string) string {
	var all strings.Builder
	for _, msg := range published {
		var content struct{ Name, Text string }
		if json.Unmarshal([]byte(msg.content), &content) == nil && content.Name == name {
			all.WriteString(content.Text)
		}
	}
	return all.String()
}

func (c *client) expectExit(wantIdle bool) {
	c.Helper()
	select {
	case idle := <-c.served:
		if idle != wantIdle {
			c.Errorf("Serve returned %v", idle)
		}
	case <-time.After(patience):
		c.Fatal("the kernel is still running")
	}
}
