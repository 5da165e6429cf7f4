package kernel

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-zeromq/zmq4"
)

const aborted = `execute_reply {"status":"aborted"}`

func TestExecute(t *testing.T) {
	c := start(t)
	c.transcript(c.shell, c.execute("out a\nout b\nerr c\nshow x 1\nupdate x 2\npng P\nclear wait\nclear\nvalue 7"),
		`execute_reply {"status":"ok","execution_count":1,"payload":[],"user_expressions":{}}`,
		input,
		`stream {"name":"stdout","text":"a\nb\n"}`,
		`stream {"name":"stderr","text":"c\n"}`,
		`display_data {"data":{"text/plain":"1"},"metadata":{},"transient":{"display_id":"x"}}`,
		`update_display_data {"data":{"text/plain":"2"},"metadata":{},"transient":{"display_id":"x"}}`,
		`display_data {"data":{"image/png":"UA=="},"metadata":{"image/png":{"height":3,"width":4}},"transient":{}}`,
		`clear_output {"wait":true}`,
		`clear_output {"wait":false}`,
		`execute_result {"data":{"text/plain":"7"},"metadata":{},"execution_count":1}`)
	c.transcript(c.shell, c.execute("out a\nfail no"),
		`execute_reply {"status":"error","ename":"Failed","evalue":"no","traceback":["Failed: no"],"execution_count":2,"payload":[],"user_expressions":{}}`,
		`execute_input {"code":"out a\nfail no","execution_count":2}`,
		`stream {"name":"stdout","text":"a\n"}`,
		`error {"ename":"Failed","evalue":"no","traceback":["Failed: no"]}`)
}

func TestSilentAndUnstoredCellsKeepTheCount(t *testing.T) {
	c := start(t)
	const zero = `execute_reply {"status":"ok","execution_count":0,…`
	c.transcript(c.shell, c.execute("out a\nvalue 1", `"silent":true,"store_history":true`), zero)
	c.transcript(c.shell, c.execute("", `"store_history":false`), zero, input)
	c.ask("history", `{"hist_access_type":"tail","n":5}`, `{"status":"ok","history":[]}`)
}

func TestUserExpressions(t *testing.T) {
	c := start(t)
	c.transcript(c.shell, c.execute("", `"user_expressions":{"a":"out x\nvalue 1","b":"fail no"}`),
		`execute_reply {"status":"ok","execution_count":1,"payload":[],"user_expressions":{`+
			`"a":{"status":"ok","data":{"text/plain":"1"},"metadata":{}},`+
			`"b":{"status":"error","ename":"Failed","evalue":"no","traceback":["Failed: no"]}}}`,
		input)
}

func TestErrorAbortsOnlyQueuedCells(t *testing.T) {
	c := start(t)
	failing, queued := c.execute("input ?\nfail no", `"allow_stdin":true`), c.execute("out never")
	question := c.send(c.shell, "is_complete_request", `{"code":""}`)
	c.expect(c.stdin, failing, "input_request …")
	c.send(c.stdin, "input_reply", `{"value":""}`)
	c.transcript(c.shell, failing, `execute_reply {"status":"error"…`, input, "stream …", "error …")
	c.transcript(c.shell, queued, aborted)
	c.transcript(c.shell, question, `is_complete_reply {"status":"complete"}`)
	c.transcript(c.shell, c.execute(""), ok, input)
}

func TestErrorAbortsCellsThatAreStillOnTheirWay(t *testing.T) {
	const ms, editor, program = time.Millisecond, `{"cellId":"a"}`, "{}"
	type cell struct {
		sent, arrives time.Duration // after the cell that fails
		aborted       bool
	}
	for name, c := range map[string]struct {
		metadata string
		cells    []cell
	}{
		"a program's burst": {program, []cell{{30 * ms, 30 * ms, true}, {60 * ms, 60 * ms, true}, {120 * ms, 120 * ms, false}}},
		"a slow browser":    {editor, []cell{{150 * ms, 150 * ms, true}, {300 * ms, 300 * ms, true}, {510 * ms, 510 * ms, false}}},
		"a slow server": {editor, []cell{
			{150 * ms, 5000 * ms, true}, {300 * ms, 9000 * ms, true}, {9000 * ms, 9001 * ms, false}, {9010 * ms, 9011 * ms, false},
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			q, start := newQueue(), time.Now()
			push := func(sent time.Duration) *request {
				header := fmt.Appendf(nil, `{"date":%q}`, start.Add(sent-time.Hour).Format(time.RFC3339Nano)) // The client's clock is wrong.
				r := &request{message: &message{kind: "execute_request", header: header, metadata: []byte(c.metadata)}, ctx: t.Context()}
				q.push(r)
				return r
			}
			push(0)
			q.pop()
			go q.finish(true, true)
			for _, cell := range c.cells {
				time.Sleep(time.Until(start.Add(cell.arrives)))
				push(cell.sent)
			}
			time.Sleep(burstMax)
			for _, cell := range c.cells {
				if got := q.pop().aborted; got != cell.aborted {
					t.Errorf("%s: the cell sent at %v has aborted = %v", name, cell.sent, got)
				}
			}
		})
	}
}

func TestWithoutStopOnErrorTheQueueGoesOn(t *testing.T) {
	c := start(t)
	failing, queued := c.execute("fail no", `"stop_on_error":false`), c.execute("")
	c.transcript(c.shell, failing, `execute_reply {"status":"error"…`, input, "error …")
	c.transcript(c.shell, queued, ok, input)
}

func TestInterpreterPanicIsACellError(t *testing.T) {
	c := start(t)
	c.transcript(c.shell, c.execute("panic oops"), `execute_reply {"status":"error","ename":"InternalError","evalue":"oops"…`, input, "error …")
	c.transcript(c.shell, c.execute(""), ok, input)
}

func TestOutputWaitsForTheFirstSubscriber(t *testing.T) {
	c := startBare(t)
	id := c.execute("out a")
	time.Sleep(50 * time.Millisecond)
	c.iopub = c.subscribe()
	c.transcript(c.shell, id, ok, input, "stream …")
}

func TestShellWorksWithNoSubscriber(t *testing.T) {
	t.Parallel()
	c := startBare(t)
	c.expect(c.shell, c.execute("out a"), ok)
}

func TestInput(t *testing.T) {
	c := start(t)
	other := c.dial(c.ports.Stdin, zmq4.Dealer, "another client")
	id := c.execute("out before\ninput name?", `"allow_stdin":true`)
	prompt := c.receive(c.stdin)
	if want := `input_request {"prompt":"name?","password":false}`; prompt.String() != want || prompt.parent != id {
		t.Fatalf("got %s, want %s", prompt, want)
	}
	c.send(other, "input_reply", `{"value":"not asked"}`)
	for _, reply := range [][2]string{{"an earlier prompt", "stale"}, {prompt.id, "王"}} {
		frames, _ := signedFrames(testKey, `{"msg_id":"`+reply[0]+`"}`, "input_reply", `{"value":"`+reply[1]+`"}`)
		c.sendFrames(c.stdin, frames)
	}
	c.transcript(c.shell, id, ok, input, `stream {"name":"stdout","text":"before\n"}`, `stream {"name":"stdout","text":"王\n"}`)

	id = c.execute("input", `"allow_stdin":true`)
	c.expect(c.stdin, id, "input_request …")
	c.send(c.stdin, "input_reply", `{"value":"\u0004"}`)
	c.transcript(c.shell, id, `execute_reply {"status":"error","ename":"Error","evalue":"EOF"…`, input, "error …")
}

func TestInputNeedsPermission(t *testing.T) {
	c := start(t)
	c.transcript(c.shell, c.execute("input"), `execute_reply {"status":"error","ename":"Error","evalue":"this client cannot answer…`, input, "error …")
}

func TestInputWaitsForALateSocket(t *testing.T) {
	t.Parallel()
	c := startBare(t)
	c.iopub = c.subscribe()
	c.transcript(c.shell, c.execute("input", `"allow_stdin":true`),
		`execute_reply {"status":"error","ename":"Error","evalue":"cannot ask for input…`, input, "error …")

	id := c.execute("input", `"allow_stdin":true`)
	c.expect(c.iopub, id, busy, input)
	c.expect(c.dial(c.ports.Stdin, zmq4.Dealer, "me"), id, "input_request …")
}
