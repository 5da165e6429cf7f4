package kernel

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-zeromq/zmq4"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

const interrupted = `execute_reply {"status":"error","ename":"Interrupted"…`

func TestInterrupt(t *testing.T) {
	for _, name := range []string{"control", "shell"} {
		t.Run(name, func(t *testing.T) {
			c := start(t)
			channel := map[string]*zmq4.Conn{"control": c.control, "shell": c.shell}[name]
			c.transcript(channel, c.send(channel, "interrupt_request", "{}"), `interrupt_reply {"status":"ok"}`)

			running, queued := c.execute("out started\nwait"), c.execute("out never")
			c.expect(c.iopub, running, busy, input, "stream …") // so the first interrupt did nothing
			c.send(channel, "interrupt_request", "{}")
			for _, want := range [][2]string{{running, interrupted}, {queued, aborted}} {
				got := c.receive(c.shell)
				if got.kind == "interrupt_reply" {
					got = c.receive(c.shell)
				}
				if got.parent != want[0] || !strings.HasPrefix(got.String(), strings.TrimSuffix(want[1], "…")) {
					t.Fatalf("got %s, want %s", got, want[1])
				}
			}
		})
	}
}

func TestInterruptReachesACellThatHasNotStarted(t *testing.T) {
	c := startBare(t) // With no subscriber, the cell is held back.
	id := c.execute("wait")
	c.expect(c.shell, c.send(c.shell, "interrupt_request", "{}"), "interrupt_reply …")
	c.subscribe()
	c.expect(c.shell, id, interrupted)
}

func TestInterruptEndsAPrompt(t *testing.T) {
	c := start(t)
	id := c.execute("input", `"allow_stdin":true`)
	c.expect(c.stdin, id, "input_request …")
	c.send(c.control, "interrupt_request", "{}")
	c.expect(c.shell, id, `execute_reply {"status":"error"…`)
}

func TestSIGINTInterrupts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot send itself SIGINT")
	}
	c := start(t)
	id := c.execute("wait")
	c.expect(c.iopub, id, busy, input)
	if err := must(os.FindProcess(os.Getpid())).Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	c.expect(c.shell, id, interrupted)
}

func TestControlAndHeartbeatAnswerWhileACellRuns(t *testing.T) {
	c := start(t)
	c.expect(c.iopub, c.execute("wait"), busy, input)
	c.transcript(c.control, c.send(c.control, "kernel_info_request", "{}"), "kernel_info_reply …")
	heart := c.dial(c.ports.Heartbeat, zmq4.Req, "")
	c.sendFrames(heart, []string{"", "ping"})
	if got := must(heart.RecvMsg()).Frames; len(got) != 2 || string(got[1]) != "ping" {
		t.Errorf("the heartbeat answered %q", got)
	}
}

func TestShutdown(t *testing.T) {
	const reply = `shutdown_reply {"status":"ok","restart":true}`
	for _, onShell := range []bool{false, true} {
		c := start(t)
		channel := map[bool]*zmq4.Conn{false: c.control, true: c.shell}[onShell]
		id := c.send(channel, "shutdown_request", `{"restart":true}`)
		c.expectExit(true)
		c.transcript(channel, id, reply, reply)
	}
}

func TestShutdownStopsOrLeavesARunningCell(t *testing.T) {
	t.Parallel()
	for code, stops := range map[string]bool{"wait": true, "custom": false} {
		c := start(t)
		c.fake.Custom = func(context.Context, lang.Frontend) { <-t.Context().Done() }
		c.expect(c.iopub, c.execute(code), busy, input)
		c.execute("never")
		c.send(c.control, "shutdown_request", "{}")
		c.expectExit(stops)
		if slices.Contains(c.fake.Ran(), "never") {
			t.Error("a queued cell ran after the shutdown")
		}
	}
}

func TestKernelExitsWithItsParent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Jupyter passes a handle there")
	}
	parent := exec.Command("sleep", "60")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	t.Setenv("JPY_PARENT_PID", strconv.Itoa(parent.Process.Pid))
	c := start(t)
	c.transcript(c.shell, c.execute(""), ok, input)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	c.expectExit(true)
}

func TestBadConnectionFiles(t *testing.T) {
	taken := must(net.Listen("tcp", "127.0.0.1:0"))
	defer taken.Close()
	for want, spoil := range map[string]func(*connection){
		"CURVE":                        func(c *connection) { c.CurveKey = "x" },
		"no key":                       func(c *connection) { c.Key = "" },
		"hmac-sha256":                  func(c *connection) { c.Scheme = "rot13" },
		"tcp or ipc":                   func(c *connection) { c.Transport = "udp" },
		"ip is empty":                  func(c *connection) { c.IP = "" },
		"hb_port":                      func(c *connection) { c.Heartbeat = 0 },
		"shell_port":                   func(c *connection) { c.Shell = 70000 },
		"cannot open the control port": func(c *connection) { c.Control = c.Shell },
		"cannot open the iopub port": func(c *connection) {
			c.Transport, c.IP, c.IOPub = "tcp", "127.0.0.1", taken.Addr().(*net.TCPAddr).Port
		},
	} {
		ports := ipcPorts(t)
		spoil(&ports)
		if _, err := Listen(writeConnection(t, ports), "", io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	for path, want := range map[string]string{"no-such-file": "cannot read", "kernel.go": "not a Jupyter connection file"} {
		if _, err := Listen(path, "", io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
