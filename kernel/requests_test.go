package kernel

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-zeromq/zmq4"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
)

func TestKernelInfo(t *testing.T) {
	c := start(t)
	for _, channel := range []*zmq4.Conn{c.shell, c.control} {
		id := c.send(channel, "kernel_info_request", "{}")
		c.expect(c.iopub, id, busy, idle)
		reply := c.receive(channel).String()
		for _, want := range []string{
			`kernel_info_reply {"status":"ok","protocol_version":"5.4","implementation":"eigenbook","implementation_version":"1.2.3"`,
			`"language_info":{"file_extension":".go","mimetype":"text/x-go","name":"go","version":"` + format.Go.Version,
			`"debugger":false`, `"supported_features":[]`,
		} {
			if !strings.Contains(reply, want) {
				t.Errorf("%s lacks %s", reply, want)
			}
		}
	}
}

func TestOffsetsCountCodePoints(t *testing.T) {
	c := start(t)
	c.ask("complete", `{"code":"/* 主成分 😀 */ dimred.P + 1","cursor_pos":20}`,
		`{"status":"ok","matches":["PCA"],"cursor_start":19,"cursor_end":20,"metadata":{"_jupyter_types_experimental":`+
			`[{"start":19,"end":20,"text":"PCA","type":"function","signature":"func()"}]}}`)
	c.ask("complete", `{"code":"主","cursor_pos":99}`,
		`{"status":"ok","matches":[],"cursor_start":1,"cursor_end":1,"metadata":{"_jupyter_types_experimental":[]}}`)
	c.ask("inspect", `{"code":"😀主x","cursor_pos":2}`, `{"status":"ok","found":true,"data":{"text/plain":"😀主"},"metadata":{}}`)
	c.ask("inspect", `{"code":"x","cursor_pos":-1}`, `{"status":"ok","found":false,"data":{},"metadata":{}}`)
}

func TestIsComplete(t *testing.T) {
	c := start(t)
	c.ask("is_complete", `{"code":"for {"}`, `{"status":"incomplete","indent":"\t"}`)
	c.ask("is_complete", `{"code":"1"}`, `{"status":"complete"}`)
}

func TestHistory(t *testing.T) {
	c := start(t)
	for _, code := range []string{"value 1", "a.b", "value 1", "a\nb"} {
		c.untilIdle(c.execute(code))
		c.receive(c.shell)
	}
	for query, rows := range map[string]string{
		`"tail","n":2`:                              `[1,3,"value 1"],[1,4,"a\nb"]`,
		`"tail","n":2,"output":true`:                `[1,3,["value 1","1"]],[1,4,["a\nb",null]]`,
		`"tail","n":0`:                              ``,
		`"range","session":0,"start":2,"stop":4`:    `[1,2,"a.b"],[1,3,"value 1"]`,
		`"range","session":1,"start":4,"stop":null`: `[1,4,"a\nb"]`,
		`"range","session":-1`:                      ``,
		`"search","pattern":"val*"`:                 `[1,1,"value 1"],[1,3,"value 1"]`,
		`"search","pattern":"val*","unique":true`:   `[1,3,"value 1"]`,
		`"search","pattern":"a?b","n":1`:            `[1,4,"a\nb"]`,
		`"search","pattern":"a.b"`:                  `[1,2,"a.b"]`,
		`"search","pattern":"(\\*"`:                 ``,
	} {
		c.ask("history", `{"hist_access_type":`+query+`}`, `{"status":"ok","history":[`+rows+`]}`)
	}
}

func TestComms(t *testing.T) {
	c := start(t)
	id := c.send(c.shell, "comm_open", `{"comm_id":"7","target_name":"jupyter.widget"}`)
	c.expect(c.iopub, id, busy, `comm_close {"comm_id":"7","data":{}}`, idle)
	c.ask("comm_info", "{}", `{"status":"ok","comms":{}}`)
}

func TestRequestsThatCannotBeServedGetAnError(t *testing.T) {
	c := start(t)
	const refused = `{"status":"error","ename":"ProtocolError"…`
	c.ask("create_subshell", "{}", refused)
	c.ask("execute", `{"code":7}`, refused)
	c.ask("complete", `[`, refused)
	c.transcript(c.control, c.send(c.control, "execute_request", `{"code":"out a"}`), "execute_reply "+refused)
	if ran := c.fake.Ran(); len(ran) > 0 {
		t.Errorf("ran %q", ran)
	}
}

func TestOnlyFreshSignedMessagesRun(t *testing.T) {
	c := start(t)
	good, id := signedFrames(testKey, "{}", "execute_request", `{"code":"once"}`)
	c.sendFrames(c.shell, good)
	c.transcript(c.shell, id, ok, input)

	forged, _ := signedFrames("another key", "{}", "execute_request", `{"code":"forged"}`)
	unsigned, altered, recased := slices.Clone(forged), slices.Clone(good), slices.Clone(good)
	unsigned[1], altered[5], recased[1] = "", `{"code":"altered"}`, strings.ToUpper(good[1])
	for _, frames := range [][]string{good, forged, unsigned, altered, recased, good[:4], good[1:], {""}} {
		c.sendFrames(c.shell, frames)
	}
	c.transcript(c.shell, c.execute("last"), ok, input)
	if ran := c.fake.Ran(); !slices.Equal(ran, []string{"once", "last"}) {
		t.Errorf("ran %q", ran)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"msg_type":"execute_request"}`, "{}")
	f.Add(`{"msg_type":1}`, "null")
	f.Fuzz(func(t *testing.T, header, parent string) {
		parts := []string{header, parent, "{}", "{}"}
		frames := zmq4.NewMsgFromString(append([]string{"<IDS|MSG>", signature(testKey, parts)}, parts...)).Frames
		if _, err := newWire(connection{Scheme: "hmac-sha256", Key: "other"}).decode(frames); err == nil {
			t.Error("accepted another key's signature")
		}
		if msg, err := newWire(connection{Scheme: "hmac-sha256", Key: testKey}).decode(frames); err == nil && msg.kind == "" {
			t.Error("accepted a message of no type")
		}
	})
}
