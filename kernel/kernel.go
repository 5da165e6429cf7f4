// Package kernel speaks Jupyter's messaging protocol for a lang.Interpreter.
//
// Shell requests wait in a queue that one goroutine serves, and only that
// goroutine calls the interpreter. Control requests, and an interrupt on any
// channel, are answered on the goroutine that read them. Sending never blocks:
// only a cell's own output waits for slow clients, and an interrupt ends that.
package kernel

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
	"github.com/eigenbook/eigenbook/kernel/internal/widget"
	"github.com/eigenbook/eigenbook/kernel/internal/zmtp"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	subscriberWait = time.Second // for the first subscriber, before the first request is served
	shutdownWait   = time.Second // for the running cell; Jupyter sends SIGTERM after 2.5 s
	maxLoggedDrops = 20
	smallMessage   = 64 << 10 // the most that the unsigned ports accept
)

// Kernel is a kernel whose ports are bound.
type Kernel struct {
	version string
	log     *log.Logger
	wire    *wire

	shell, control, stdin, iopub, heartbeat *zmtp.Socket
	bound                                   chan struct{} // closed once the sockets above are set

	subscribed     chan struct{} // closed by the first subscriber to iopub
	subscribedOnce sync.Once
	stopped        context.Context
	stop           context.CancelFunc
	dropped        atomic.Int64

	queue      *queue
	prompts    prompts
	comms      *comm.Hub
	commParent atomic.Pointer[request] // on whose behalf comms publish; may be nil

	// The shell's goroutine owns these.
	interpreter lang.Interpreter
	count       int
	history     history
	page        *page
}

// Listen binds the ports of a connection file. Requests wait until Serve is
// called. version is shown to clients, and logs receives the kernel's own notes.
func Listen(connectionFile, version string, logs io.Writer) (*Kernel, error) {
	c, err := readConnection(connectionFile)
	if err != nil {
		return nil, err
	}
	k := &Kernel{
		version:    version,
		log:        log.New(logs, "eigenbook: ", 0),
		wire:       newWire(c),
		bound:      make(chan struct{}),
		subscribed: make(chan struct{}),
		queue:      newQueue(),
	}
	k.comms = comm.NewHub(k.publishComm)
	k.page = newPage(widget.NewStage(k.comms, os.Getenv("JPY_SESSION_NAME")))
	k.stopped, k.stop = context.WithCancel(context.Background())
	small := zmtp.DefaultLimits
	small.Message = smallMessage
	for _, channel := range []struct {
		name   string
		socket **zmtp.Socket
		port   int
		kind   zmq4.SocketType
		limits zmtp.Limits
		handle zmtp.Handler
	}{
		{"iopub", &k.iopub, c.IOPub, zmq4.XPub, small, k.onSubscription},
		{"shell", &k.shell, c.Shell, zmq4.Router, zmtp.DefaultLimits, k.verified(k.onShell)},
		{"control", &k.control, c.Control, zmq4.Router, zmtp.DefaultLimits, k.verified(k.onControl)},
		{"stdin", &k.stdin, c.Stdin, zmq4.Router, zmtp.DefaultLimits, k.verified(k.prompts.deliver)},
		{"heartbeat", &k.heartbeat, c.Heartbeat, zmq4.Rep, small, k.onHeartbeat},
	} {
		network, address := c.endpoint(channel.port)
		*channel.socket, err = zmtp.Listen(network, address, channel.kind, channel.limits, channel.handle)
		if err != nil {
			k.Close()
			return nil, fmt.Errorf("cannot open the %s port (starting the kernel again picks new ports): %w", channel.name, err)
		}
	}
	close(k.bound)
	return k, nil
}

// Serve answers requests until a client asks for a shutdown, ctx ends, or the
// process that Jupyter names in JPY_PARENT_PID is gone. SIGINT interrupts the
// running cell. Serve reports whether the interpreter is idle: a cell that
// ignores its interrupt is left running.
func (k *Kernel) Serve(ctx context.Context, interpreter lang.Interpreter) (idle bool) {
	k.interpreter = interpreter
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	defer context.AfterFunc(ctx, k.stop)()
	go k.stopWithParent()

	finished := make(chan struct{})
	go func() {
		defer close(finished)
		k.serveShell()
	}()
	for k.stopped.Err() == nil {
		select {
		case <-interrupts:
			k.queue.interrupt()
		case <-k.stopped.Done():
		}
	}
	select {
	case <-finished:
		return true
	case <-time.After(shutdownWait):
		return false
	}
}

// Close delivers the messages that are still queued, and frees the ports.
func (k *Kernel) Close() {
	k.stop()
	var closing sync.WaitGroup
	for _, socket := range []*zmtp.Socket{k.shell, k.control, k.stdin, k.iopub, k.heartbeat} {
		if socket != nil {
			closing.Go(socket.Close)
		}
	}
	closing.Wait()
}

// verified passes on the messages that are properly signed.
func (k *Kernel) verified(handle func(*request)) zmtp.Handler {
	return func(from *zmtp.Peer, frames [][]byte) {
		msg, err := k.wire.decode(frames)
		if err != nil {
			if k.dropped.Add(1) <= maxLoggedDrops {
				k.log.Printf("dropped a message: %v", err)
			}
			return
		}
		select {
		case <-k.bound:
			handle(&request{message: msg, client: from.Identity()})
		case <-k.stopped.Done():
		}
	}
}

func (k *Kernel) onSubscription(from *zmtp.Peer, frames [][]byte) {
	topic, added := from.Subscription(frames)
	if !added {
		return
	}
	welcome, _ := k.wire.encode([][]byte{topic}, nil, "iopub_welcome", struct {
		Subscription string `json:"subscription"`
	}{string(topic)})
	from.Send(welcome)
	k.subscribedOnce.Do(func() { close(k.subscribed) })
	_ = from.WaitForRoom(k.stopped) // It fails only on shutdown.
}

func (k *Kernel) onHeartbeat(from *zmtp.Peer, frames [][]byte) {
	if from.WaitForRoom(k.stopped) == nil {
		from.Send(frames)
	}
}

// publication returns the frames of an iopub message.
func (k *Kernel) publication(parent *request, kind string, content any) [][]byte {
	frames, _ := k.wire.encode([][]byte{[]byte(kind)}, parent.message, kind, content)
	return frames
}

func (k *Kernel) publish(parent *request, kind string, content any) {
	k.iopub.Publish(k.publication(parent, kind, content))
}
